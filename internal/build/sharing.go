package build

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// provenance is how a job came by the result of a step, where that matters to a remote cache.
type provenance uint8

const (
	downloaded provenance = iota + 1 // the server has it
	madeHere                         // the server lacks it, or has lost a part, whatever its link says
)

func (j *Job) noteProvenance(key spec.Key, how provenance) {
	j.steps.mu.Lock()
	defer j.steps.mu.Unlock()
	if j.provenances == nil {
		j.provenances = map[spec.Key]provenance{}
	}
	j.provenances[key] = max(how, j.provenances[key])
}

// latestKey is the key under which the caches keep a target's latest result, whatever its art. With it, a
// checkout that has a cache but no graph still repacks only what changed.
func latestKey(id string, settings spec.Key) spec.Key {
	return stepKey("latest", id, settings.String())
}

// Share puts a result in the session's cache, if only memory has it, and sends to the remote cache
// what that lacks.
func (s *Session) Share(ctx context.Context, r *Result) {
	status := r.Report.Status
	if status == spec.StatusFailed || status == spec.StatusStale {
		return
	}
	record := r.State.Packed.cache(s.Store, r.State.Record, s.Store.Get)
	if s.Remote == nil || !s.Remote.Writable() {
		return
	}
	results := r.Target.maker.shared(record)
	parallel.Limit(store.Transfers, len(results), func(i int) {
		result := results[i]
		switch {
		case result.Key != record.Key:
			s.shareStep(ctx, r, result)
		case !s.isOnServer(ctx, r, r.key):
			pages := s.pageSteps(r.Target, result)
			parallel.Limit(store.Transfers, len(pages), func(i int) { s.shareStep(ctx, r, pages[i]) })
			s.server().Upload(ctx, result, latestKey(record.Name, record.Settings))
		}
	})
}

func (s *Session) server() store.Server {
	return store.Server{Store: s.Store, Remote: s.Remote, Holdings: &s.holdings}
}

// shareStep sends the result of one of r's steps, unless the server has it.
func (s *Session) shareStep(ctx context.Context, r *Result, step *graph.Result) {
	if s.isOnServer(ctx, r, step.Key) {
		s.holdings.Assume(step)
	} else {
		s.server().Upload(ctx, step)
	}
}

// isOnServer reports whether the server has the result of one of r's steps.
func (s *Session) isOnServer(ctx context.Context, r *Result, key spec.Key) bool {
	if how := r.provenances[key]; how != 0 || s.Force {
		return how == downloaded
	}
	_, isThere := s.Remote.Lookup(ctx, key)
	return isThere
}

// pageSteps returns a result for each page of an atlas that the server may lack. A page as it was drawn, be it an
// output or only kept for the next build to start from, is no step. It is named by its hash: nobody asks for
// that, but it tells the next writer that the page is there.
func (s *Session) pageSteps(t *Target, atlas *graph.Result) []*graph.Result {
	pages := stepsOf(atlas)
	isStaged := len(pages) > 0
	drawn := slices.DeleteFunc(slices.Clone(atlas.Outputs), func(o spec.Output) bool { return !o.IsPage() || o.Step != spec.Key{} })
	if t.Kind.HasPages && isStaged && len(drawn) == 0 {
		drawn = s.keptPages(atlas)
	}
	for _, o := range drawn {
		if !s.holdings.Has(o.Hash) {
			pages = append(pages, &graph.Result{Key: stepKey("drawn", o.Hash.String()), Outputs: []spec.Output{{Hash: o.Hash, Size: o.Size}}})
		}
	}
	return pages
}

// keptPages returns the lossless pages that the cache has of an atlas.
func (s *Session) keptPages(r *graph.Result) []spec.Output {
	state, err := s.Store.Cached(r.State)
	if err != nil {
		return nil
	}
	atlas, err := pack.Load(state)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(atlas.DrawnPages(), func(o spec.Output) bool { return !s.Store.Has(o.Hash, o.Size) })
}
