class Seat(val row: Int, plain: Int)

class SeatTest : FunSpec({
    test("has a row") {
    }
})
