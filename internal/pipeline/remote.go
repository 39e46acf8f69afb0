package pipeline

import (
	"context"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// The most that is read from a remote cache for each kind of blob.
const (
	maxResultBytes = 16 << 20
	maxStateBytes  = 256 << 20
	maxOutputBytes = 5 * spec.MaxSide * spec.MaxSide // an incompressible page, with room to spare
)

// transfers is how many requests an atlas has under way at once.
const transfers = 4

// download returns the remote cache's result for the inputs, with its files at hand, or nil.
func (u *update) download() *graph.Result {
	r, data := u.fetchResult(u.key)
	if r == nil || !u.fetchOutputs(r) {
		return nil
	}
	// Without the state the result is still good, and the next change just costs a full build.
	// But only a build can make the state again, so one that may mend the entry does that.
	if !u.fetchState(r) && u.remote.Writable() {
		return nil
	}
	if h := spec.Sum(data); u.blobs.save(h, data) {
		u.blobs.link(u.key, h)
	}
	u.a.downloaded = u.key
	return r
}

// lastShared is the key under which a remote cache keeps the result that was last uploaded for an
// atlas, whatever its art. A checkout with no cache of its own starts from that.
func (a *atlas) lastShared() spec.Key {
	return spec.Key(spec.Sum([]byte("shared\x00" + a.lineage().String())))
}

// downloadLast returns the atlas as it was last shared, with its pages at hand, or nil.
func (u *update) downloadLast() *pack.Atlas {
	r, _ := u.fetchResult(u.a.lastShared())
	if r == nil || !u.fetchState(r) {
		return nil
	}
	u.fetchOutputs(r) // a page that does not come is painted again
	return u.loadState(r.State)
}

// fetchResult returns the result that k links to, if it is fit for this atlas, and its bytes.
func (u *update) fetchResult(k spec.Key) (*graph.Result, []byte) {
	h, found := u.remote.Lookup(u.ctx, k)
	if !found {
		return nil, nil
	}
	data, found := u.remote.Get(u.ctx, h, maxResultBytes)
	if !found {
		return nil, nil
	}
	if r := u.accept(data); r != nil && (r.Key == k || k != u.key) {
		return r, data
	}
	u.remote.Distrust(h)
	return nil, nil
}

func (u *update) fetchOutputs(r *graph.Result) bool {
	var failed atomic.Bool
	parallel.Limit(transfers, len(r.Outputs), func(i int) {
		o := r.Outputs[i]
		if failed.Load() || u.blobs.has(o.Hash, o.Size) {
			return
		}
		file, ok := u.remote.Get(u.ctx, o.Hash, o.Size)
		if !ok || int64(len(file)) != o.Size {
			failed.Store(true)
		} else if !u.blobs.save(o.Hash, file) {
			u.stash.Put(o.Hash, file)
		}
	})
	return !failed.Load()
}

// fetchState reports whether the remote cache has r's state, and keeps it for the next build.
func (u *update) fetchState(r *graph.Result) bool {
	state, ok := u.remote.Get(u.ctx, r.State, maxStateBytes)
	if ok && u.blobs.save(r.State, state) {
		u.blobs.link(u.a.lineage(), r.State)
	}
	return ok
}

// share returns a function that uploads the canonical results of the reported atlases, where
// the remote cache lacks them. The function may run on any goroutine, beside later passes.
func (p *Pipeline) share(reports []spec.Report, remote *cache.Remote) func(context.Context) {
	type upload struct {
		*graph.Result
		last  spec.Key
		built bool
	}
	var uploads []upload
	for _, report := range reports {
		a := p.find(report.Name)
		if a != nil && a.record != nil && !a.record.Live && a.record.Key != a.downloaded &&
			report.Status != spec.StatusFailed && report.Status != spec.StatusStale {
			uploads = append(uploads, upload{&a.record.Result, a.lastShared(), report.Status == spec.StatusBuilt})
		}
	}
	return func(ctx context.Context) {
		parallel.Limit(transfers, len(uploads), func(i int) {
			// What had to be built was missing or damaged there, whatever a link says.
			if !uploads[i].built {
				if _, found := remote.Lookup(ctx, uploads[i].Key); found {
					return
				}
			}
			p.upload(ctx, remote, uploads[i].Result, uploads[i].last)
		})
	}
}

// upload sends the links last, so that nobody finds a result before its files.
func (p *Pipeline) upload(ctx context.Context, remote *cache.Remote, r *graph.Result, last spec.Key) {
	for _, o := range r.Outputs {
		if data, err := p.blobs.get(o.Hash); err != nil || !remote.Put(ctx, o.Hash, data) {
			return
		}
	}
	if state, err := p.blobs.cached(r.State); err == nil && !remote.Put(ctx, r.State, state) {
		return
	}
	data := graph.EncodeResult(r)
	if h := spec.Sum(data); remote.Put(ctx, h, data) && remote.Link(ctx, r.Key, h) {
		remote.Link(ctx, last, h)
	}
}
