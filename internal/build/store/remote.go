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

// Fetch brings the files of a result that the cache lacks from a server, and reports whether all that
// matter came. Those that the cache cannot take go to keep.
func (s *Store) Fetch(ctx context.Context, remote *cache.Remote, r *graph.Result, keep func(spec.Hash, []byte)) bool {
	fetch := func(h spec.Hash, least, most int64) bool {
		data, ok := remote.Get(ctx, h, most)
		ok = ok && int64(len(data)) >= least
		if ok && !s.Save(h, data) {
			keep(h, data)
		}
		return ok
	}
	var failed atomic.Bool
	parallel.Limit(Transfers, len(r.Outputs), func(i int) {
		if o := &r.Outputs[i]; !failed.Load() && !s.Has(o.Hash, o.Size) && !fetch(o.Hash, o.Size, o.Size) {
			failed.Store(true)
		}
	})
	// Without the state the result is still good, and the next change just costs a full build.
	// But only a build can make the state again, so one that may mend the entry does that.
	hasState := r.State == spec.Hash{} || fetch(r.State, 0, maxStateBytes) || !remote.Writable()
	return hasState && !failed.Load() && (r.Places == spec.Hash{} || fetch(r.Places, 0, maxStateBytes))
}

// Upload sends a result to a server, under its own keys and any others. The links go last, so
// that nobody finds a result before its files.
func (s *Store) Upload(ctx context.Context, remote *cache.Remote, r *graph.Result, others ...spec.Key) {
	blobs := []spec.Hash{r.Places, r.State}
	for _, o := range r.Outputs {
		blobs = append(blobs, o.Hash)
	}
	for _, h := range blobs {
		if h == (spec.Hash{}) {
			continue
		}
		data, err := s.Get(h)
		if err != nil && h != r.State || err == nil && !remote.Put(ctx, h, data) {
			return
		}
	}
	data := graph.EncodeResult(r)
	h := spec.Sum(data)
	sent := remote.Put(ctx, h, data)
	for _, k := range append(r.Keys(), others...) {
		sent = sent && remote.Link(ctx, k, h)
	}
}
