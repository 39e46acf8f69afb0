package build

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// indexFiles returns the absolute path of each index that the project has or had, by ID.
func (b *Builder) indexFiles(p *Project) map[string]string {
	files := map[string]string{}
	for _, id := range b.journal.indexes() {
		files[id] = disk.Absolute(p.Dir, NameOf(id))
	}
	for _, x := range p.Indexes() {
		files[indexes.prefix+p.Relative(x.File)] = x.File
	}
	return files
}

// waitsForIndex reports whether the old outputs of a target must stay until Tidy or Retire finds
// that no index names them.
func (b *Builder) waitsForIndex(p *Project, id string) bool {
	return !KindOf(id).ListsOthers && len(b.indexFiles(p)) > 0
}

// indexesAreCurrent reports whether each index on disk names just what a target has on record, or
// nothing of a target that is gone. The caller has the target to itself, so that stays true.
func (b *Builder) indexesAreCurrent(p *Project, id string) bool {
	if KindOf(id).ListsOthers {
		return true
	}
	b.indexing.Lock() // an index that is being built may have read an earlier record
	defer b.indexing.Unlock()
	for indexID, file := range b.indexFiles(p) {
		if now, err := disk.Stat(file); err == nil && !b.indexIsCurrent(p, b.State(indexID).Record, file, now, id) {
			return false
		}
	}
	return true
}

func (b *Builder) indexIsCurrent(p *Project, index *graph.Record, file string, now spec.Stamp, id string) bool {
	if index == nil || len(index.Outputs) != 1 {
		return false
	}
	if o := &index.Outputs[0]; !o.Stamp.Vouches(now) && !publish.HasHash(file, []spec.Hash{o.Hash}) {
		return false
	}
	t, listed := p.Target(id), index.Files.Get(id)
	if t == nil || listed == nil {
		return t == nil && listed == nil
	}
	return listed.Hash == digestOf(t, b.State(id).Record, disk.Relative(p.baseOfIndex(file), t.Out))
}

// baseOfIndex assumes the default for an index that the config no longer has.
func (p *Project) baseOfIndex(file string) string {
	for _, x := range p.Indexes() {
		if x.File == file {
			return x.Base
		}
	}
	return filepath.Dir(file)
}

// formerPlaces returns those at which a target wrote before it had its present one.
func (b *Builder) formerPlaces(p *Project, t *Target) []place {
	return slices.DeleteFunc(slices.Clone(b.journal.placesOf(t.ID)), p.placeOf(t).holdsLedgerOf)
}

// Untidy returns the IDs of the targets that have work for Tidy.
func (b *Builder) Untidy(p *Project) (ids []string) {
	for _, t := range p.Targets {
		if b.isUntidy(p, t) {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

func (b *Builder) isUntidy(p *Project, t *Target) bool {
	state := b.State(t.ID)
	if state.superseded == nil && len(b.journal.placesOf(t.ID)) < 2 {
		return false
	}
	return state.Record != nil && placeOn(state.Record).holdsLedgerOf(p.placeOf(t))
}

// Tidy removes the outputs that a target no longer uses, and those at its former places, unless an
// index still names them. It returns what the user should be told.
func (s *Session) Tidy(ctx context.Context, p *Project, id string) (notices []string) {
	b, t := s.Builder, p.Target(id)
	if t == nil || !b.isUntidy(p, t) || !b.indexesAreCurrent(p, id) {
		return nil
	}
	j := s.newJob(p, t)
	for _, at := range b.formerPlaces(p, t) {
		j.Notices = append(j.Notices, s.withdrawFormer(p, id, at, removing).Notices...)
		b.journal.forget(id, at)
	}
	if j.removeLingering(ctx) {
		j.account()
		b.setState(id, j.State)
	}
	return j.Notices
}

// removeLingering reports whether it is done. Outputs that need mending are left to a build.
func (j *Job) removeLingering(ctx context.Context) bool {
	record := j.State.Record
	request, err := j.request(&record.Result)
	if err != nil {
		return false
	}
	request.Watched, request.Interrupted = len(record.Outputs) > manyOutputs, func() error { return parallel.Yield(ctx) }
	plan, err := j.folder().Inspect(request)
	if err != nil || len(plan.Missing)+len(plan.Differing) > 0 {
		return false
	}
	kept, err := plan.Apply(nil, j.session.Builder.refuge())
	if len(plan.Unused) > 0 && slices.ContainsFunc(j.project.Downstream(j.Target.ID), (*Target).readsFolders) {
		j.session.changedInputs.Store(true)
	}
	j.Notices = append(j.Notices, j.project.noticesOf(j.Target.Out, slices.Concat(kept, plan.Left))...)
	if err != nil {
		j.Notices = append(j.Notices, j.project.outputProblem(j.Target.Out, err).Error())
	}
	return true
}

// noteSuperseded keeps the record of files that have yet to be removed, by which they are judged.
func (j *Job) noteSuperseded(was *graph.Record, plan *publish.Plan) {
	if plan.Lingers() || len(j.session.Builder.journal.placesOf(j.Target.ID)) > 1 {
		j.State.superseded = cmp.Or(j.State.superseded, was, j.State.Record)
	} else {
		j.account()
	}
}

// account notes that the target has written nothing that its record lacks and that is still there.
func (j *Job) account() {
	j.State.superseded = nil
	j.State.accounted = j.session.Builder.unrecorded.last(j.Target.ID, j.State.accounted)
}

// MeetsOldOutputs reports whether a target's program may find, among the files that it depends on,
// outputs that only wait for an index.
func (b *Builder) MeetsOldOutputs(p *Project, t *Target) bool {
	return t.readsFolders() && slices.ContainsFunc(t.Upstream, func(up *Target) bool { return b.isUntidy(p, up) })
}

func (t *Target) readsFolders() bool { return t.Depends != nil }
