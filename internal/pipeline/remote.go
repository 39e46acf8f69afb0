package pipeline

import (
	"context"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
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
	h, found := u.remote.Lookup(u.ctx, u.key)
	if !found {
		return nil
	}
	data, found := u.remote.Get(u.ctx, h, maxResultBytes)
	if !found {
		return nil
	}
	r := u.accept(data)
	if r == nil {
		if _, warned := u.warnOnce.LoadOrStore(u.remote, true); !warned {
			u.warn("the remote cache gave an entry that does not belong to the atlas " + u.a.Name + "; building locally")
		}
		return nil
	}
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
	if failed.Load() {
		return nil
	}
	// Without the state the result is still good; the next change just costs a full build.
	if state, ok := u.remote.Get(u.ctx, r.State, maxStateBytes); ok && u.blobs.save(r.State, state) {
		u.blobs.link(u.a.lineage(), r.State)
	}
	if u.blobs.save(h, data) {
		u.blobs.link(u.key, h)
	}
	u.a.downloaded = u.key
	return r
}

// share returns a function that uploads the canonical results of the reported atlases, where
// the remote cache lacks them. The function may run on any goroutine, beside later passes.
func (p *Pipeline) share(reports []spec.Report, remote *cache.Remote) func(context.Context) {
	type upload struct {
		*graph.Result
		built bool
	}
	var uploads []upload
	for _, report := range reports {
		a := p.find(report.Name)
		if a != nil && a.record != nil && !a.record.Live && a.record.Key != a.downloaded &&
			report.Status != spec.StatusFailed && report.Status != spec.StatusStale {
			uploads = append(uploads, upload{&a.record.Result, report.Status == spec.StatusBuilt})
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
			p.upload(ctx, remote, uploads[i].Result)
		})
	}
}

// upload sends the link last, so that nobody finds a result before its files.
func (p *Pipeline) upload(ctx context.Context, remote *cache.Remote, r *graph.Result) {
	for _, o := range r.Outputs {
		if data, err := p.blobs.get(o.Hash); err != nil || !remote.Put(ctx, o.Hash, data) {
			return
		}
	}
	if state, err := p.blobs.cached(r.State); err == nil && !remote.Put(ctx, r.State, state) {
		return
	}
	data := graph.EncodeResult(r)
	if h := spec.Sum(data); remote.Put(ctx, h, data) {
		remote.Link(ctx, r.Key, h)
	}
}
