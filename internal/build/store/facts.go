package store

import "github.com/packrat-build/packrat/internal/spec"

// maxFacts is how many a memory holds before it starts afresh.
const maxFacts = 1 << 16

// Fact returns a few bytes that a key decides, and that take long to find. It calls find unless the memory
// or the cache has them, and keeps nothing after an error. The bytes must not be changed.
func (s *Store) Fact(k spec.Key, find func() ([]byte, error)) (fact []byte, err error) {
	s.mu.Lock()
	fact, isKnown := s.facts[k]
	s.mu.Unlock()
	if isKnown {
		return fact, nil
	}
	if fact, err = s.linked(k); err != nil {
		if fact, err = find(); err != nil {
			return nil, err
		}
		if h := spec.Sum(fact); s.Save(h, fact) {
			s.succeeded(s.cache.Link(k, h))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.facts) == maxFacts {
		clear(s.facts)
	}
	s.facts[k] = fact
	return fact, nil
}

// linked returns the blob that the cache has for a key, or ErrLost.
func (s *Store) linked(k spec.Key) ([]byte, error) {
	if s.cache == nil {
		return nil, ErrLost
	}
	h, err := s.cache.Lookup(k)
	if !s.succeeded(err) {
		return nil, ErrLost
	}
	return s.Cached(h)
}
