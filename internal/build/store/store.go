// Package store finds bytes by their hash: in memory, in an output folder, in the cache or on a
// server. Builds and the daemon's HTTP side both read it. Whatever comes from outside is checked.
package store

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// ErrLost says that bytes which were once made are nowhere to be found.
var ErrLost = errors.New("a finished file vanished from the cache before it could be published; build again")

// Store is a memory and a cache behind it. It is safe for concurrent use.
type Store struct {
	*Memory
	cache *cache.Cache // nil if there is none
	warn  func(string)

	wrote atomic.Bool // to the cache, since it was last tidied
	// suspect says that damage was seen, so a blob's presence no longer vouches for its bytes.
	suspect                    atomic.Bool
	warnOfDamage, warnOfOthers sync.Once
}

// New returns a store. c may be nil, and warn hears of trouble with it on any goroutine.
func New(memory *Memory, c *cache.Cache, warn func(string)) *Store {
	return &Store{Memory: memory, cache: c, warn: warn}
}

// Get returns the bytes whose hash is h, or ErrLost.
func (s *Store) Get(h spec.Hash) ([]byte, error) {
	if data, ok := s.recall(h); ok {
		return data, nil
	}
	for _, f := range s.locate(h) {
		data, _, err := disk.Read(f.path(), 2*f.size)
		if err != nil {
			continue
		}
		// The stamp is taken after reading, so that it also shows a write that came in between.
		if int64(len(data)) == f.size && f.untouched() {
			return data, nil
		}
		if int64(len(data)) > f.size {
			data = disk.WithPlainLineEnds(data)
		}
		if spec.Sum(data) == h {
			return data, nil
		}
	}
	return s.Cached(h)
}

// HasCache reports whether anything that is saved can be kept.
func (s *Store) HasCache() bool { return s.cache != nil }

// Cached is Get for a blob that only the cache can have.
func (s *Store) Cached(h spec.Hash) ([]byte, error) {
	if s.cache == nil {
		return nil, ErrLost
	}
	data, err := s.cache.Get(h)
	if !s.succeeded(err) {
		return nil, ErrLost
	}
	return data, nil
}

// Reread is Get for bytes that the caller saved itself, and whose receipt it kept.
func (s *Store) Reread(h spec.Hash, receipt cache.Receipt) ([]byte, error) {
	data, err := s.cache.GetKnown(h, receipt)
	if !s.succeeded(err) {
		return s.Get(h)
	}
	return data, nil
}

// Copy is Get for bytes that are only to be written to w, which is good for nothing after an error. Those that
// only the cache has are never whole in memory. The receipt may be zero.
func (s *Store) Copy(w io.Writer, h spec.Hash, receipt cache.Receipt) error {
	if s.cache != nil && s.Held(h) == 0 && len(s.locate(h)) == 0 {
		err, writeErr := s.cache.Copy(w, h, receipt)
		if !s.succeeded(err) {
			return ErrLost
		}
		return writeErr
	}
	data, err := s.Get(h)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// Save writes data to the cache, and reports whether it is there.
func (s *Store) Save(h spec.Hash, data []byte) bool {
	s.wrote.Store(true)
	return s.cache != nil && (s.Has(h, int64(len(data))) || s.succeeded(s.cache.Put(h, data)))
}

// Has reports whether the cache seems to hold a blob, and counts that as a use.
func (s *Store) Has(h spec.Hash, size int64) bool {
	if s.cache == nil || !s.cache.Has(h, size) {
		return false
	}
	if s.suspect.Load() {
		_, err := s.cache.Get(h) // which removes a damaged blob
		return s.succeeded(err)
	}
	return true
}

// Tidy keeps the cache within its size, if anything was written to it.
func (s *Store) Tidy() {
	if s.cache != nil && s.wrote.Swap(false) {
		s.succeeded(s.cache.Tidy())
	}
}

// succeeded reports whether a call to the cache did, and warns of any cause but a miss.
func (s *Store) succeeded(err error) bool {
	if err != nil && !errors.Is(err, cache.ErrMissing) {
		s.Trouble(err)
	}
	return err == nil
}

// Trouble warns once of damage, and once of anything else, however often they are met.
func (s *Store) Trouble(err error) {
	if errors.Is(err, graph.ErrDamaged) || errors.Is(err, cache.ErrDamaged) {
		s.suspect.Store(true)
		s.warnOfDamage.Do(func() {
			s.warn("the build cache is damaged, or from another version of packrat; what it lacks is being rebuilt")
		})
		return
	}
	s.warnOfOthers.Do(func() {
		s.warn(fmt.Sprintf("the cache cannot be used: %v; builds are slower without it", disk.Cause(err)))
	})
}
