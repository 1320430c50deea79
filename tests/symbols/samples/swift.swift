import dep
struct Cart {
    var size = 0
}
extension Cart {
    /// a NOTE
    @objc func total() -> Int {
        let local = HIT
    }
}
