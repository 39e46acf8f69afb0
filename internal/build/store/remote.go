package store

import (
	"context"
	"slices"
	"sync"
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
const Transfers = 8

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

// Holdings is what one command has learnt of the blobs on a server, so that it sends none that is there.
// The zero value knows nothing, and it is safe for concurrent use.
type Holdings struct {
	sent    sync.Map // by hash, a function that reports whether the blob is there, once it has been sent
	assumed sync.Map // the hashes of blobs that a link vouches for
	// hasGaps says that a blob could not be fetched, so links vouch for nothing.
	hasGaps atomic.Bool
	// cannotStream says that the local cache has refused a download, so the rest go through memory.
	cannotStream atomic.Bool
}

func (h *Holdings) noteThere(blob spec.Hash) { h.sent.Store(blob, func() bool { return true }) }

// Has reports whether a blob has come from the server, or gone to it.
func (h *Holdings) Has(blob spec.Hash) bool {
	isThere, known := h.sent.Load(blob)
	return known && isThere.(func() bool)()
}

// Assume notes that the server has a link to a result, and so should have its outputs.
func (h *Holdings) Assume(r *graph.Result) {
	for _, o := range r.Outputs {
		h.assumed.Store(o.Hash, true)
	}
}

// Server moves results between a store and a remote cache.
type Server struct {
	Store    *Store
	Remote   *cache.Remote
	Holdings *Holdings
}

// Keeper hears of the blobs that are fetched, on any goroutine.
type Keeper interface {
	// Saved hears of one that is now in the cache.
	Saved(spec.Hash, cache.Receipt)
	// Put is given one that the cache cannot take.
	Put(spec.Hash, []byte)
}

// download brings a blob whose size is within some bounds, and reports whether it came.
func (s Server) download(ctx context.Context, h spec.Hash, least, most int64, keeper Keeper) bool {
	if s.Store.HasCache() && !s.Holdings.cannotStream.Load() {
		s.Store.wrote.Store(true)
		receipt, ok, err := s.Remote.Download(ctx, h, most, s.Store.cache)
		if ok {
			keeper.Saved(h, receipt)
		}
		if err == nil {
			return ok && receipt.Size >= least
		}
		s.Holdings.cannotStream.Store(true)
	}
	data, ok := s.Remote.Get(ctx, h, most)
	if ok && !s.Store.Save(h, data) {
		keeper.Put(h, data)
	}
	return ok && int64(len(data)) >= least
}

// FetchSpare brings a file that only saves work, and that no link vouches for. It reports whether that came.
func (s Server) FetchSpare(ctx context.Context, o spec.Output, keeper Keeper) bool {
	came := s.download(ctx, o.Hash, o.Size, o.Size, keeper)
	if came {
		s.Holdings.noteThere(o.Hash)
	}
	return came
}

// Fetch brings the files of a result that the cache lacks, and reports whether all that matter came.
func (s Server) Fetch(ctx context.Context, r *graph.Result, keeper Keeper) bool {
	fetch := func(h spec.Hash, least, most int64) bool {
		if !s.download(ctx, h, least, most, keeper) {
			s.Holdings.hasGaps.Store(true)
			return false
		}
		s.Holdings.noteThere(h)
		return true
	}
	fetches := []func() bool{
		// Without the state the result is still good, and the next change just costs a full build.
		// But only a build can make the state again, so one that may mend the entry does that.
		func() bool { return r.State == spec.Hash{} || fetch(r.State, 0, maxStateBytes) || !s.Remote.Writable() },
		func() bool { return r.Places == spec.Hash{} || fetch(r.Places, 0, maxStateBytes) },
	}
	for _, o := range r.Outputs {
		fetches = append(fetches, func() bool { return s.Store.Has(o.Hash, o.Size) || fetch(o.Hash, o.Size, o.Size) })
	}
	return all(fetches, func(fetch func() bool) bool { return fetch() })
}

// Upload sends a result under its own keys and any others. The links go last, so that nobody finds a
// result before its files.
func (s Server) Upload(ctx context.Context, r *graph.Result, others ...spec.Key) {
	text := graph.EncodeResult(r)
	result := spec.Sum(text)
	blobs := []spec.Hash{result, r.Places, r.State}
	for _, o := range r.Outputs {
		blobs = append(blobs, o.Hash)
	}
	blobs = slices.DeleteFunc(blobs, func(h spec.Hash) bool { return h == spec.Hash{} })
	sent := all(blobs, func(h spec.Hash) bool {
		return s.sendOnce(h, func() bool {
			if h == result {
				return s.Remote.Put(ctx, h, text)
			}
			data, err := s.Store.Get(h)
			if err != nil {
				return h == r.State
			}
			return s.Remote.Put(ctx, h, data)
		})
	})
	if sent {
		all(append(r.Keys(), others...), func(k spec.Key) bool { return s.Remote.Link(ctx, k, result) })
	}
}

// sending holds a token for each blob that is in memory for an upload.
var sending = make(chan struct{}, Transfers)

// sendOnce calls send unless the server has a blob or is getting it, and reports whether it has it now.
func (s Server) sendOnce(h spec.Hash, send func() bool) bool {
	if _, assumed := s.Holdings.assumed.Load(h); assumed && !s.Holdings.hasGaps.Load() {
		return true
	}
	isThere, _ := s.Holdings.sent.LoadOrStore(h, sync.OnceValue(func() bool {
		sending <- struct{}{}
		defer func() { <-sending }()
		return send()
	}))
	return isThere.(func() bool)()
}

// all reports whether a transfer succeeds for each item. It starts none after one has failed.
func all[T any](items []T, transfer func(T) bool) bool {
	var failed atomic.Bool
	parallel.Limit(Transfers, len(items), func(i int) {
		if !failed.Load() && !transfer(items[i]) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}
