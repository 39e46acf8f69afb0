package store

import (
	"context"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
)

// The most that is read from a server for each kind of blob. An output's size is in its result.
const (
	maxResultBytes = 16 << 20
	maxStateBytes  = 256 << 20
)

// Transfers is how many requests one target has under way at once.
const Transfers = 4

// RemoteResult returns the result that a server links to a key, or nil.
func RemoteResult(ctx context.Context, remote *cache.Remote, k spec.Key, accept Accept) *graph.Result {
	h, found := remote.Lookup(ctx, k)
	if !found {
		return nil
	}
	data, found := remote.Get(ctx, h, maxResultBytes)
	if !found {
		return nil
	}
	r := decodeResult(data, accept)
	if r == nil {
		remote.Distrust(h)
	}
	return r
}

// FetchOutputs brings the outputs that the cache lacks from a server, and reports whether all
// came. Those that the cache cannot take go to keep.
func (s *Store) FetchOutputs(ctx context.Context, remote *cache.Remote, r *graph.Result, keep func(spec.Hash, []byte)) bool {
	var failed atomic.Bool
	parallel.Limit(Transfers, len(r.Outputs), func(i int) {
		o := r.Outputs[i]
		if failed.Load() || s.Has(o.Hash, o.Size) {
			return
		}
		data, ok := remote.Get(ctx, o.Hash, o.Size)
		if !ok || int64(len(data)) != o.Size {
			failed.Store(true)
		} else if !s.Save(o.Hash, data) {
			keep(o.Hash, data)
		}
	})
	return !failed.Load()
}

// FetchState reports whether a server has r's state, which it puts in the cache under latest.
func (s *Store) FetchState(ctx context.Context, remote *cache.Remote, r *graph.Result, latest spec.Key) bool {
	state, ok := remote.Get(ctx, r.State, maxStateBytes)
	if ok && s.Save(r.State, state) {
		s.Link(latest, r.State)
	}
	return ok
}

// Upload sends a result to a server, under its own key and any others. The links go last, so
// that nobody finds a result before its files.
func (s *Store) Upload(ctx context.Context, remote *cache.Remote, r *graph.Result, others ...spec.Key) {
	for _, o := range r.Outputs {
		data, err := s.Get(o.Hash)
		if err != nil || !remote.Put(ctx, o.Hash, data) {
			return
		}
	}
	state, err := s.Cached(r.State)
	if err == nil && !remote.Put(ctx, r.State, state) {
		return
	}
	data := graph.EncodeResult(r)
	h := spec.Sum(data)
	sent := remote.Put(ctx, h, data)
	for _, k := range append([]spec.Key{r.Key}, others...) {
		sent = sent && remote.Link(ctx, k, h)
	}
}
