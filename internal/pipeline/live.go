package pipeline

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// Target is a folder whose changes matter.
type Target struct {
	Path      string
	Recursive bool
	Skip      func(path string) bool // subfolders that do not matter; may be nil
}

// liveState is what a daemon's pipeline keeps about the project between passes.
type liveState struct {
	resolve   bool      // the set of atlases may have changed
	resolveAt time.Time // when to look at it again regardless
	parents   []string
	// settleAt is when errors that a change brought will have lasted long enough to be told.
	settleAt time.Time
	// leaving holds, by name, the atlases whose folders went a moment ago and may come back.
	leaving map[string]leaver
}

type leaver struct {
	*atlas
	since time.Time
}

// Start is a daemon's first pass. It reads from remote, if that is not nil.
func (p *Pipeline) Start(ctx context.Context, remote *cache.Remote) {
	p.pass(ctx, mode{live: true, remote: remote})
	p.watchExtras()
}

// Refresh looks again at the given absolute paths, or with rescan at everything, and at whatever
// has come due. Its work grows with the change and the atlases it touches, not with the project.
// It reports whether anything had to be looked at.
func (p *Pipeline) Refresh(ctx context.Context, paths []string, rescan bool) (looked bool) {
	now := time.Now()
	l := &p.watching
	if l.resolve || rescan || passed(l.resolveAt, now) || slices.ContainsFunc(paths, p.shapesProject) {
		p.resolveLive(now)
		looked = true
	}
	var due []*atlas
	for _, a := range p.atlases {
		if rescan {
			a.touch("")
		}
		p.route(a, paths, now)
		if passed(a.due, now) {
			a.wake()
		}
		if a.touched != nil || a.extraTouched {
			due = append(due, a)
		}
	}
	p.run(ctx, due, mode{live: true, quiet: true})
	p.watchExtras()
	if len(l.leaving) == 0 {
		p.removeDeparted(false)
	}
	// Polling says nothing of an `each` folder that came and went between two of its looks.
	if len(l.parents) > 0 && slices.ContainsFunc(due, func(a *atlas) bool { return hidden(a.listing, "") }) {
		l.resolveAt = earlier(l.resolveAt, now)
	}
	return looked || len(due) > 0
}

func passed(deadline, now time.Time) bool { return !deadline.IsZero() && !deadline.After(now) }

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Due returns when Refresh should be called even if nothing changes; zero means never.
func (p *Pipeline) Due() time.Time {
	due := p.watching.resolveAt
	for _, a := range p.atlases {
		if due = earlier(due, a.due); a.touched != nil || p.watching.resolve {
			return time.Now()
		}
	}
	return due
}

// Names returns the atlases that games should know of, or false while the project's errors
// leave that open.
func (p *Pipeline) Names() (names []string, certain bool) {
	for _, a := range p.atlases {
		names = append(names, a.Name)
	}
	for name := range p.watching.leaving {
		names = append(names, name)
	}
	return names, len(p.errors) == 0
}

// Settling reports whether the project's errors are so new that they may pass by themselves.
func (p *Pipeline) Settling() bool { return !p.watching.settleAt.IsZero() }

// shapesProject reports whether a change at path could alter which atlases there are.
func (p *Pipeline) shapesProject(path string) bool {
	return len(p.errors) > 0 || slices.ContainsFunc(p.watching.parents, func(parent string) bool {
		return filepath.Dir(path) == parent || disk.Within(path, parent)
	})
}

// resolveLive is resolve with patience: a folder that is deleted and made again, as by a branch
// switch, must not cost games their atlas.
func (p *Pipeline) resolveLive(now time.Time) {
	l := &p.watching
	before, wasInDoubt := p.atlases, len(p.errors) > 0
	for _, gone := range l.leaving {
		p.atlases = append(slices.Clip(p.atlases), gone.atlas)
	}
	p.resolve()
	if l.leaving == nil {
		l.leaving = map[string]leaver{}
	}
	for _, a := range before {
		if p.find(a.Name) == nil {
			l.leaving[a.Name] = leaver{a, now}
		}
	}
	l.resolve, l.resolveAt = false, time.Time{}
	for name, gone := range l.leaving {
		switch {
		case p.find(name) != nil:
			gone.missing = nil // its files get their time to come back too
			gone.touch("")
			delete(l.leaving, name)
		case len(p.errors) > 0:
		case wasInDoubt: // the folder above it has only just come back
			l.leaving[name], l.resolveAt = leaver{gone.atlas, now}, earlier(l.resolveAt, now.Add(folderGrace))
		case passed(gone.since.Add(folderGrace), now):
			delete(l.leaving, name)
		default:
			l.resolveAt = earlier(l.resolveAt, gone.since.Add(folderGrace))
		}
	}
	switch {
	case len(p.errors) == 0 || wasInDoubt && passed(l.settleAt, now):
		l.settleAt = time.Time{}
	case !wasInDoubt:
		l.settleAt = now.Add(failureGrace)
	}
	if len(p.errors) > 0 {
		l.resolveAt = earlier(l.settleAt, now.Add(retryInterval)) // its cause may lie in a folder that nobody watches
	}
}

// route notes which of the changed paths concern a.
func (p *Pipeline) route(a *atlas, paths []string, now time.Time) {
	scanner := p.scanner(a, nil)
	for _, path := range paths {
		switch rel, inside := disk.Below(a.Root, path); {
		case disk.Within(path, a.Root):
			a.touch("")
		case inside && !p.inOut(a, path) && scanner.Concerns(a.listing, rel):
			a.touch(rel)
		}
		if slices.ContainsFunc(a.extras, func(extra string) bool { return disk.Within(path, extra) }) {
			a.extraTouched = true
		}
		// This is mostly packrat's own writing. By the time it is looked at, its stamps have settled.
		if (filepath.Dir(path) == a.Out || disk.Within(path, a.Out)) && !a.cleaned && a.failure == "" {
			a.due = earlier(a.due, now.Add(2*disk.Tick))
		}
	}
}

// inOut reports whether path lies in an output folder within a's root.
func (p *Pipeline) inOut(a *atlas, path string) bool {
	return slices.ContainsFunc(p.atlases, func(b *atlas) bool { return disk.Within(b.Out, path) && disk.Within(a.Root, b.Out) })
}

// watch tells the daemon which folders matter.
func (p *Pipeline) watch() {
	if p.Watch == nil {
		return
	}
	p.watching.parents = p.project.Parents()
	var targets []Target
	for _, dir := range p.watching.parents {
		targets = append(targets, Target{Path: dir})
	}
	for _, a := range p.atlases {
		c := a.Atlas
		targets = append(targets, Target{Path: c.Out}, Target{Path: c.Root, Recursive: true, Skip: func(dir string) bool {
			rel, _ := disk.Below(c.Root, dir)
			return !c.Enters(rel)
		}})
		for _, extra := range a.extras {
			targets = append(targets, Target{Path: filepath.Dir(extra)})
		}
	}
	p.Watch(targets)
}

// watchExtras follows the templates and textures that the last pass found. One that is new may
// have changed before it was watched, so its atlas is looked at again.
func (p *Pipeline) watchExtras() {
	changed := false
	for _, a := range p.atlases {
		if a.listing == a.extrasOf {
			continue
		}
		extras := p.scanner(a, nil).ExtraPaths(a.listing)
		for i, rel := range extras {
			extras[i] = disk.Absolute(a.Root, rel)
		}
		if a.extrasOf = a.listing; !slices.Equal(extras, a.extras) {
			a.extras, a.due, changed = extras, time.Now(), true
		}
	}
	if changed {
		p.watch()
	}
}

// Warnings returns those that concern the project and no one atlas.
func (p *Pipeline) Warnings() spec.Problems { return slices.Concat(p.warnings, p.unmatched()) }
