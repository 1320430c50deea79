let spec = suite {
    it("adds tax") {
    }
}
