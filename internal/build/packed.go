package build

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/lock"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Packed is an atlas in memory. It never changes once a job has ended.
type Packed struct {
	*pack.Atlas
	Inputs graph.Inputs // that it was made from, with the lock that it made
	// Shown is the atlas as games see it, and Pages holds the pages of both that may be no outputs.
	// Only Job.Load sets them.
	Shown *pack.Atlas
	Pages map[spec.Hash][]byte
	// PatchedFrom is the Serial of the one whose pages the patches of Shown apply to, or 0.
	Serial, PatchedFrom uint64

	key     spec.Key // of Inputs
	asked   spec.Key // with the lock that it was given
	lines   lock.Lines
	encoded *pack.Atlas      // the latest whose encodings were run, or nil
	files   *pack.Files      // the latest that were written, or nil
	saved   func() spec.Hash // waits for saveDrawing, if that was begun ahead
}

var serials atomic.Uint64

// draft returns the result that p is a part of, without its outputs.
func (p *Packed) draft() *graph.Result {
	r := &graph.Result{
		Key: p.key, Asked: p.asked, Places: p.lines.Hash(), Repacked: p.Repacked,
		Frames: p.Frames, Pages: p.Atlas.Pages, Area: p.Area, Covered: p.Covered,
		Warnings: p.Warnings, Notes: p.Notes, UnmatchedRules: p.UnmatchedRules,
	}
	if p.files != nil { // so that a note does not come and go with each save
		r.Notes = slices.Concat(r.Notes, p.files.LossNotes)
	}
	return r
}

// keepPacked keeps what later builds can use of an atlas that was delivered. Caching would delay a save's
// message, so for one that stays in memory it is left to Flush.
func (j *Job) keepPacked() {
	switch {
	case j.packed == nil:
	case j.packed.Shown != nil:
		j.holdPacked()
	case j.Report.Status != spec.StatusStale:
		j.State.Record = j.packed.cache(j.session.Store, j.State.Record, j.stash.Get)
	}
}

func (j *Job) holdPacked() {
	j.State.Packed = j.packed
	j.stash.remember()
}

// cacheAhead has what was drawn go to the cache while the manifests are written and published, if the job is
// going to cache it.
func (j *Job) cacheAhead() {
	if p := j.packed; j.publishes && p.Shown == nil && j.session.Store.HasCache() {
		p.saved = sync.OnceValue(func() spec.Hash { return p.saveDrawing(j.session.Store, j.stash.Get) })
		j.helper.Go(func() {
			defer func() { _ = recover() }() // saved panics again when it is next called
			p.saved()
		})
	}
}

// saveDrawing stores what the next build starts from, and returns the hash of its state, or zero if that failed.
func (p *Packed) saveDrawing(s *store.Store, read func(spec.Hash) ([]byte, error)) (hash spec.Hash) {
	savePages := func() {
		for _, view := range p.Views {
			for i := range view.Pages { // which only save the next build work, so any may be lacking
				s.SaveOutputs(&graph.Result{Outputs: view.Pages[i : i+1]}, read)
			}
		}
	}
	saveState := func() {
		state := p.Save()
		if sum := spec.Sum(state); (len(p.Lock) == 0 || s.Save(p.lines.Hash(), p.Lock)) && s.Save(sum, state) {
			hash = sum
		}
	}
	parallel.Do(saveState, savePages)
	return hash
}

// cache stores the result of a record, if that is p's, and returns the record with its State filled
// in. Both p and the record may be nil.
func (p *Packed) cache(s *store.Store, record *graph.Record, read func(spec.Hash) ([]byte, error)) *graph.Record {
	if p == nil || record == nil || p.key != record.Key || !s.HasCache() {
		return record
	}
	readHeld := func(h spec.Hash) ([]byte, error) {
		if data, ok := p.Pages[h]; ok {
			return data, nil
		}
		return read(h)
	}
	cached := *record
	if p.saved != nil {
		cached.State = p.saved()
	} else {
		cached.State = p.saveDrawing(s, readHeld)
	}
	if cached.State == (spec.Hash{}) || !s.SaveOutputs(&record.Result, readHeld) {
		return record
	}
	s.LinkResult(&cached.Result, latestKey(record.Name, record.Settings))
	if cached.State == record.State {
		return record
	}
	return &cached
}
