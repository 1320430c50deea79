record Point(int x, @Min(0) int y) {
}
