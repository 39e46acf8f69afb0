package encode

import (
	"bytes"
	"sync"
)

// board is a piece of a Shelf. It holds several bands of a usual page.
type board = [512 << 10]byte

var boards = sync.Pool{New: func() any { return new(board) }}

// Shelf holds the bands of a page until they are joined, in memory that then serves the next page.
// The zero value is ready, and it is safe for concurrent use.
type Shelf struct {
	mu     sync.Mutex
	boards []*board
	free   []byte // the rest of the last board
}

// keep returns a copy of a chunk. With no shelf, that is the collector's.
func (s *Shelf) keep(chunk []byte) []byte {
	if s == nil || len(chunk) > len(board{})/2 {
		return bytes.Clone(chunk)
	}
	return append(s.reserve(len(chunk)), chunk...)
}

func (s *Shelf) reserve(size int) (room []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size > len(s.free) {
		b := boards.Get().(*board)
		s.boards, s.free = append(s.boards, b), b[:]
	}
	room, s.free = s.free[:0:size], s.free[size:]
	return room
}

// Clear ends the life of every band that the shelf has made.
func (s *Shelf) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.boards {
		boards.Put(b)
	}
	s.boards, s.free = nil, nil
}
