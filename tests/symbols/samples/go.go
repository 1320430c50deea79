package a
import (
	"dep"
)
const (
	First = iota
	Second
)
type List[T any] struct {
	size int
}
// a NOTE
func (l *List[T]) Push(v T) {
	var local = HIT
}
