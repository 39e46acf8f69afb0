package store

import (
	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/fault"
	"github.com/packrat-build/packrat/internal/spec"
)

// Accept reports whether a result that a cache offers is one that its target could have made.
type Accept func(*graph.Result) bool

func decodeResult(data []byte, accept Accept) *graph.Result {
	r, err := graph.DecodeResult(data)
	if err != nil || !accept(r) {
		return nil
	}
	return r
}

// Result returns the result that the cache has for a key, or nil.
func (s *Store) Result(k spec.Key, accept Accept) *graph.Result {
	h, found := s.Lookup(k)
	if !found {
		return nil
	}
	data, err := s.Cached(h)
	if err != nil {
		return nil
	}
	r := decodeResult(data, accept)
	if r == nil {
		s.Trouble(cache.ErrDamaged)
	}
	return r
}

// SaveResult stores a result with its outputs, which read supplies, and the state that the next
// build starts from. It returns the state's hash. The link comes last, so a crash leaves nothing
// that points at missing files.
func (s *Store) SaveResult(r graph.Result, state []byte, read func(spec.Hash) ([]byte, error)) (stateHash spec.Hash, saved bool) {
	if !s.SaveOutputs(&r, read) {
		return stateHash, false
	}
	r.State = spec.Sum(state)
	return r.State, s.Save(r.State, state) && s.LinkResult(&r)
}

// SaveOutputs stores those outputs of a result that the cache lacks, and reports whether it has all.
func (s *Store) SaveOutputs(r *graph.Result, read func(spec.Hash) ([]byte, error)) bool {
	for _, o := range r.Outputs {
		if s.Has(o.Hash, o.Size) {
			continue
		}
		data, err := read(o.Hash)
		if err != nil || !s.Save(o.Hash, data) {
			return false
		}
		fault.Point("cached " + o.Name)
	}
	return true
}

// LinkResult makes a result whose files are in the cache findable by its key.
func (s *Store) LinkResult(r *graph.Result) bool {
	data := graph.EncodeResult(r)
	h := spec.Sum(data)
	if !s.Save(h, data) {
		return false
	}
	fault.Point("cached the result")
	s.Link(r.Key, h)
	return true
}
