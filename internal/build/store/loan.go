package store

import (
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// loan is one copy of a blob, shared by all who are reading it at the moment.
type loan struct {
	read    func() ([]byte, error)
	readers int
}

// Borrow is Get for a reader that may hold the bytes for long, as a slow download does. However
// many borrow one blob, it is in memory once. giveBack must be called, even after an error.
func (s *Store) Borrow(h spec.Hash) (data []byte, giveBack func(), err error) {
	s.mu.Lock()
	l := s.loans[h]
	if l == nil {
		l = &loan{read: sync.OnceValues(func() ([]byte, error) { return s.Get(h) })}
		s.loans[h] = l
	}
	l.readers++
	s.mu.Unlock()

	data, err = l.read()
	return data, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		l.readers--
		if l.readers == 0 {
			delete(s.loans, h)
		}
	}, err
}
