package build

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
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
		key, others := results[i].Key, []spec.Key(nil)
		if key == record.Key {
			key, others = r.key, append(others, latestKey(record.Name, record.Settings))
		}
		isThere := r.provenances[key] == downloaded
		if r.provenances[key] == 0 {
			_, isThere = s.Remote.Lookup(ctx, key)
		}
		if !isThere {
			s.Store.Upload(ctx, s.Remote, results[i], others...)
		}
	})
}
