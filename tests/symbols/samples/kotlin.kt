import dep.X

fun String.shout() = this
class Cart {
    val size = 0
    /** a NOTE */
    @Test
    fun total(): Int {
        val local = HIT
    }
}
