package build

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
)

// maxOutputBytes is an incompressible page, with room to spare.
const maxOutputBytes = 5 * spec.MaxSide * spec.MaxSide

// step is work whose result the caches hold by its key: an atlas, a page's encoding, or what a group
// does to one file.
type step struct {
	key spec.Key
	// accepts reports whether the step could have made a result that a cache offers.
	accepts func(*graph.Result) bool
	// shared says that a remote cache may have it.
	shared bool
}

func (s step) admits(r *graph.Result) bool { return hasPlainOutputs(r) && s.accepts(r) }

// stepKey names a piece of work, given all that decides its result.
func stepKey(settings ...any) spec.Key {
	data, err := json.Marshal([]any{"step", version.String(), settings})
	if err != nil {
		panic(err) // settings hold only text and finite numbers
	}
	return spec.Key(spec.Sum(data))
}

// steps is what a job knows of them.
type steps struct {
	worked, restored atomic.Bool // some step was done, or came from a cache

	mu     sync.Mutex
	known  map[spec.Key]*graph.Result // nil for one that is in no cache
	offers map[spec.Key]*graph.Result // what the server has said; nil for one that it lacks
}

// learnOffers notes results that the server has, as parts of another.
func (s *steps) learnOffers(results []*graph.Result) {
	for _, r := range results {
		s.setOffer(r.Key, r)
	}
}

func (s *steps) setOffer(key spec.Key, r *graph.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.offers == nil {
		s.offers = map[spec.Key]*graph.Result{}
	}
	s.offers[key] = r
}

// learnParts notes the results of the steps that made the outputs of a target.
func (s *steps) learnParts(whole *graph.Result) { s.learn(stepsOf(whole)...) }

func (s *steps) learn(results ...*graph.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range results {
		for _, key := range r.Keys() {
			s.known[key] = r
		}
	}
}

// stepsOf splits a result into those of its steps, as the caches hold them.
func stepsOf(r *graph.Result) (results []*graph.Result) {
	for i := range r.Outputs {
		o := &r.Outputs[i]
		if o.Step == (spec.Key{}) {
			continue
		}
		// Equal files share a key, so a step's outputs end with their source.
		if i == 0 || o.Step != r.Outputs[i-1].Step || o.Source != r.Outputs[i-1].Source {
			results = append(results, &graph.Result{Key: o.Step})
		}
		last := results[len(results)-1]
		made := spec.Output{Name: o.Ending, Hash: o.Hash, Size: o.Size, OutputRole: o.OutputRole, Origin: spec.Origin{Loss: o.Loss, Advice: o.Advice, Gist: o.Gist}}
		if l := o.Links; l != nil && l.RawHash != (spec.Hash{}) {
			made.Hash, made.Size = l.RawHash, l.RawSize
		}
		last.Outputs = append(last.Outputs, made)
	}
	return results
}

// hasPlainOutputs is what any cached result must satisfy.
func hasPlainOutputs(r *graph.Result) bool {
	return len(r.Outputs) <= spec.MaxAtlasFrames && !slices.ContainsFunc(r.Outputs, func(o spec.Output) bool {
		return o.Size < 0 || o.Size > maxOutputBytes || o.Source != ""
	})
}

// partStep returns the step that makes some of a target's outputs. Each is named only by what follows
// its stem, such as "@0.5x.webp", or has a name of its own.
func partStep(key spec.Key, shared bool) step {
	return step{key: key, shared: shared, accepts: func(r *graph.Result) bool {
		return r.Key == key && len(r.Outputs) > 0 && !slices.ContainsFunc(r.Outputs, leavesFolder)
	}}
}

func leavesFolder(o spec.Output) bool {
	if rel, isOwn := strings.CutPrefix(o.Name, ownName); isOwn {
		return !publish.PlainName(rel)
	}
	return strings.ContainsAny(o.Name, `/\`)
}

// take returns the result of a step: from an earlier build, from a cache, or by doing it. A new result
// is cached by itself, so that it is not made again after another fails, and goes to link once it is.
func (j *Job) take(ctx context.Context, s step, do func() ([]spec.Output, error), link func(*graph.Result)) ([]spec.Output, error) {
	if r := j.find(ctx, s); r != nil {
		return r.Outputs, nil
	}
	outputs, err := do()
	if err != nil {
		return nil, err
	}
	j.steps.worked.Store(true)
	j.noteProvenance(s.key, madeHere)
	if r := (&graph.Result{Key: s.key, Outputs: outputs}); j.session.Store.SaveOutputs(r, j.stash.Get) {
		link(r)
	}
	j.steps.mu.Lock()
	defer j.steps.mu.Unlock()
	delete(j.steps.known, s.key) // so that an equal file or page finds it, once it is linked
	return outputs, nil
}

// find returns the result of a step that need not be done, or nil. It asks no cache twice.
func (j *Job) find(ctx context.Context, s step) *graph.Result {
	if j.plan.trust == trustNothing {
		return nil
	}
	j.steps.mu.Lock()
	r, asked := j.steps.known[s.key]
	j.steps.mu.Unlock()
	if asked && (r == nil || j.isAtHand(r)) {
		return r
	}
	r = j.lookUp(ctx, s)
	if r != nil {
		j.steps.restored.Store(true)
	}
	j.steps.mu.Lock()
	defer j.steps.mu.Unlock()
	j.steps.known[s.key] = r
	return r
}

// mayFind reports whether find is likely to succeed, and downloads no output.
func (j *Job) mayFind(ctx context.Context, s step) bool {
	if j.plan.trust == trustNothing {
		return false
	}
	j.steps.mu.Lock()
	r := j.steps.known[s.key]
	j.steps.mu.Unlock()
	return r != nil || j.cached(s) != nil || j.offered(ctx, s) != nil
}

// lookUp asks the caches, the nearest first.
func (j *Job) lookUp(ctx context.Context, s step) *graph.Result {
	if r := j.cached(s); r != nil {
		return r
	}
	r := j.offered(ctx, s)
	if r == nil || !j.fetch(ctx, r) {
		return nil
	}
	j.session.Store.LinkResult(r)
	j.noteProvenance(s.key, downloaded)
	return r
}

// cached returns the result that the local cache has for a step, or nil.
func (j *Job) cached(s step) *graph.Result {
	if r := j.session.Store.Result(s.key, s.admits); r != nil && j.isAtHand(r) {
		return r
	}
	return nil
}

// offered returns the result that the server has for a step, without its files, or nil. It asks once.
func (j *Job) offered(ctx context.Context, s step) *graph.Result {
	if j.session.Remote == nil || !s.shared {
		return nil
	}
	j.steps.mu.Lock()
	r, asked := j.steps.offers[s.key]
	j.steps.mu.Unlock()
	if !asked || r != nil && !s.admits(r) {
		r = store.RemoteResult(ctx, j.session.Remote, s.key, s.admits)
		j.steps.setOffer(s.key, r)
	}
	return r
}

// fetch brings the files of a result from the server, and reports whether they are now at hand.
func (j *Job) fetch(ctx context.Context, r *graph.Result) bool {
	return j.session.server().Fetch(ctx, r, j.stash) && j.isAtHand(r)
}

// isAtHand reports whether the files of a result can be had, as far as the plan doubts that.
func (j *Job) isAtHand(r *graph.Result) bool {
	if j.plan.trust == trustAll {
		return true
	}
	_, err := j.linesOf(r)
	return err == nil && !slices.ContainsFunc(r.Outputs, func(o spec.Output) bool { return j.stash.lacks(o.Hash) })
}
