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
	data, err := s.linked(k)
	if err != nil {
		return nil
	}
	r := decodeResult(data, accept)
	if r == nil {
		s.Trouble(cache.ErrDamaged)
	}
	return r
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

// LinkResult makes a result whose files are in the cache findable by its keys, and by any others. So
// that a crash leaves nothing that points at missing files, it comes last.
func (s *Store) LinkResult(r *graph.Result, others ...spec.Key) {
	data := graph.EncodeResult(r)
	h := spec.Sum(data)
	if !s.Save(h, data) {
		return
	}
	fault.Point("cached the result")
	for _, k := range append(r.Keys(), others...) {
		s.succeeded(s.cache.Link(k, h))
	}
}
