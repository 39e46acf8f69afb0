package build

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
	"github.com/packrat-build/packrat/pack"
)

// maxOutputBytes is an incompressible page, with room to spare.
const maxOutputBytes = 5 * spec.MaxSide * spec.MaxSide

// latestKey is the key under which the cache keeps an atlas's latest state, whatever its art. With
// it, a checkout that has the cache but no graph still repacks only what changed.
func latestKey(id string, settings spec.Key) spec.Key {
	return spec.Key(spec.Sum([]byte("latest\x00" + version.String() + "\x00" + id + "\x00" + settings.String())))
}

// lastSharedKey is the key under which a remote cache keeps the result that was last uploaded for
// an atlas. A checkout with no cache of its own starts from that.
func lastSharedKey(t *Target) spec.Key {
	return spec.Key(spec.Sum([]byte("shared\x00" + latestKey(t.ID, t.Settings).String())))
}

// lookup returns the canonical result of the inputs, if a cache has one.
func (j *job) lookup(ctx context.Context) *known {
	r := j.session.Store.Result(j.key, j.acceptsOwn)
	if r == nil && j.session.Remote != nil {
		r = j.download(ctx)
	}
	if r == nil {
		return nil
	}
	return &known{Result: r}
}

func (j *job) acceptsOwn(r *graph.Result) bool { return r.Key == j.key && j.accepts(r) }

// accepts reports whether this atlas could have written the files of a cached result.
func (j *job) accepts(r *graph.Result) bool {
	a := j.Target.Atlas
	stems := []string{a.Basename}
	for _, name := range a.Filenames {
		stems = append(stems, name)
	}
	for _, t := range a.Templates {
		stems = append(stems, t.File)
	}
	seen := map[string]bool{}
	for _, o := range r.Outputs {
		ours := slices.ContainsFunc(stems, func(stem string) bool {
			stem, _, _ = strings.Cut(stem, ".") // scales and page numbers go before the extension
			return strings.HasPrefix(o.Name, stem)
		})
		if !ours || !publish.PlainName(o.Name) || o.Size < 0 || o.Size > maxOutputBytes || seen[o.Name] {
			return false
		}
		seen[o.Name] = true
	}
	return len(r.Outputs) <= spec.MaxAtlasFrames && len(r.Origins) == len(r.Outputs)
}

// download returns the remote cache's result for the inputs, with its files at hand, or nil.
func (j *job) download(ctx context.Context) *graph.Result {
	s, remote := j.session.Store, j.session.Remote
	r := store.RemoteResult(ctx, remote, j.key, j.acceptsOwn)
	if r == nil || !s.FetchOutputs(ctx, remote, r, j.stash.Put) {
		return nil
	}
	// Without the state the result is still good, and the next change just costs a full build.
	// But only a build can make the state again, so one that may mend the entry does that.
	if !s.FetchState(ctx, remote, r, latestKey(j.Target.ID, j.Target.Settings)) && remote.Writable() {
		return nil
	}
	s.LinkResult(r)
	j.downloaded = true
	return r
}

// previous returns the earlier atlas that leaves the least to do, or nil.
func (j *job) previous(ctx context.Context, found *known) *pack.Atlas {
	t, s, packed := j.Target, j.session.Store, j.State.Packed
	if j.goal == Forced {
		return nil
	}
	// A result from a cache is the canonical layout, ready made.
	if found != nil && (packed == nil || !found.recorded) {
		if atlas := j.loadState(found.State); atlas != nil {
			return atlas
		}
	}
	if packed != nil {
		return packed.Atlas
	}
	if r := j.State.Record; r != nil && r.Version == version.String() {
		s.Published(t.ID, t.Out, r.Outputs, r.Stamps)
		if atlas := j.loadState(r.State); atlas != nil {
			return atlas
		}
	}
	if h, ok := s.Lookup(latestKey(t.ID, t.Settings)); ok {
		if atlas := j.loadState(h); atlas != nil {
			return atlas
		}
	}
	return j.downloadLast(ctx)
}

// downloadLast returns the atlas as it was last shared, with its pages at hand, or nil.
func (j *job) downloadLast(ctx context.Context) *pack.Atlas {
	t, s, remote := j.Target, j.session.Store, j.session.Remote
	if remote == nil {
		return nil
	}
	r := store.RemoteResult(ctx, remote, lastSharedKey(t), j.accepts)
	if r == nil || !s.FetchState(ctx, remote, r, latestKey(t.ID, t.Settings)) {
		return nil
	}
	s.FetchOutputs(ctx, remote, r, j.stash.Put) // a page that does not come is painted again
	return j.loadState(r.State)
}

func (j *job) loadState(h spec.Hash) *pack.Atlas {
	data, err := j.session.Store.Cached(h)
	if err != nil {
		return nil
	}
	atlas, err := pack.Load(data)
	if err != nil {
		j.session.Store.Trouble(cache.ErrDamaged)
	}
	return atlas
}

// cacheResult stores the canonical build that a record describes, and returns the record with its
// state filled in.
func cacheResult(s *store.Store, record *Record, atlas *pack.Atlas, read func(spec.Hash) ([]byte, error)) *Record {
	if !s.HasCache() {
		return record
	}
	for _, kept := range atlas.Kept {
		if s.Has(kept.Hash, kept.Size) {
			continue
		}
		if data, err := read(kept.Hash); err == nil {
			s.Save(kept.Hash, data)
		}
	}
	state, saved := s.SaveResult(record.Result, atlas.Save(), read)
	if !saved {
		return record
	}
	s.Link(latestKey(record.Name, record.Settings), state)
	return withState(record, state)
}

func withState(record *Record, state spec.Hash) *Record {
	changed := *record
	changed.State = state
	return orEarlier(&changed, record)
}

// cached returns the record, having put its result in a store's cache if it is canonical and only
// memory has it.
func (state State) cached(s *store.Store) *Record {
	record, packed := state.Record, state.Packed
	if record == nil || packed == nil || packed.Live || packed.Key != record.Key {
		return record
	}
	same := func(r *graph.Result) bool { return slices.Equal(r.Outputs, record.Outputs) }
	if r := s.Result(record.Key, same); r != nil {
		return withState(record, r.State)
	}
	return cacheResult(s, record, packed.Atlas, func(h spec.Hash) ([]byte, error) {
		if data, ok := packed.Pages[h]; ok {
			return data, nil
		}
		return s.Get(h)
	})
}

// Upload sends a canonical result to the session's remote cache, unless that has it.
func (s *Session) Upload(ctx context.Context, r *Result) {
	record, status := r.State.Record, r.Report.Status
	if record == nil || record.Live || r.downloaded || status == spec.StatusFailed || status == spec.StatusStale {
		return
	}
	upload := func(result *graph.Result, made bool, others ...spec.Key) {
		// What had to be made was missing or damaged there, whatever a link says.
		if !made {
			if _, found := s.Remote.Lookup(ctx, result.Key); found {
				return
			}
		}
		s.Store.Upload(ctx, s.Remote, result, others...)
	}
	if r.Target.Atlas != nil {
		upload(&record.Result, status == spec.StatusBuilt, lastSharedKey(r.Target))
		return
	}
	how := map[spec.Key]provenance{}
	for _, origin := range record.Origins {
		how[origin.Step] = max(how[origin.Step], r.provenances[origin.Source])
	}
	steps := slices.DeleteFunc(slices.Collect(maps.Values(stepsOf(&record.Result))), func(step *graph.Result) bool {
		return step.Outputs[0].Size > maxCached || how[step.Key] == downloaded
	})
	parallel.Limit(store.Transfers, len(steps), func(i int) { upload(steps[i], how[steps[i].Key] == madeHere) })
}
