package vp8l

import "sync"

// pool keeps working memory from one piece, and one picture, to the next.
type pool[T any] struct{ idle sync.Pool }

func (p *pool[T]) get() *T {
	if value, ok := p.idle.Get().(*T); ok {
		return value
	}
	return new(T)
}

func (p *pool[T]) put(value *T) { p.idle.Put(value) }

var buffers pool[[]byte]

// sized returns a slice of length n, in the memory of s if that is enough, and then with its contents.
func sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/32)
	}
	return s[:n]
}
