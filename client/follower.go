package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/internal/parallel"
	"github.com/packrat-build/packrat/internal/spec"
)

// quietFailures pass without a word: the usual cause is a daemon that is stopping, or a blob
// that a newer revision pushed out.
const quietFailures = 2

// follower fetches one atlas's revisions. It has at most one delivery under way, so none lands
// out of order, and nothing piles up while a game is paused.
type follower struct {
	*connection
	name    string
	atlas   *Atlas // touched only by the game's goroutine
	mirror  *mirror
	ready   chan *delivery
	taken   chan *contents // what the atlas holds once a delivery is dealt with
	problem atomic.Pointer[Problem]
}

// delivery is everything needed to take an atlas from one revision to another.
type delivery struct {
	from, to *contents
	patches  [][]*image.NRGBA // by page; their bounds say where they go
}

func (d *delivery) apply(a *Atlas) Change {
	change := Change{Atlas: a}
	for i, p := range d.to.pages {
		if i >= len(d.from.pages) || d.from.pages[i].pixels != p.pixels {
			change.Regions = append(change.Regions, Region{i, p.pixels.Rect})
		}
		for _, patch := range d.patches[i] {
			paste(p.pixels, patch)
			if region := (Region{i, patch.Rect}); !slices.Contains(change.Regions, region) {
				change.Regions = append(change.Regions, region)
			}
		}
	}
	a.now = d.to
	return change
}

func (f *follower) run(ctx context.Context, held *contents) {
	defer f.transport.CloseIdleConnections()
	scale, failures := held.scale, 0
	for ctx.Err() == nil {
		revision, steps, changed := f.mirror.newest(f.name)
		d, err := f.prepare(ctx, held, sheetAt(revision, scale), steps)
		var retry <-chan time.Time
		if err != nil {
			if failures++; failures > quietFailures {
				f.problem.Store(&Problem{Atlas: f.name, Message: fmt.Sprintf("cannot reload %q: %v", f.name, err)})
			}
			retry = time.After(firstRetry << min(failures, 7))
		} else {
			failures = 0
			f.problem.Store(nil)
		}
		if d != nil {
			f.ready <- d
			changed = nil
		}
		select {
		case held = <-f.taken:
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// prepare fetches what held lacks of a sheet. It returns nil if that is nothing.
func (f *follower) prepare(ctx context.Context, held *contents, sheet spec.Sheet, steps trail) (*delivery, error) {
	samePages := slices.EqualFunc(held.pages, sheet.Pages, func(p page, blob string) bool { return p.blob == blob })
	if sheet.Manifest == "" || sheet.Manifest == held.blob && samePages {
		return nil, nil
	}
	m := held.manifest
	if sheet.Manifest != m.blob {
		data, err := f.fetch(ctx, sheet.Manifest)
		if err != nil {
			return nil, err
		}
		if m, err = parseManifest(data); err != nil {
			return nil, err
		}
		m.blob = sheet.Manifest
	}
	if len(m.sizes) != len(sheet.Pages) {
		return nil, errors.New("the daemon's pages do not match its manifest")
	}
	d := &delivery{from: held, to: &contents{m, make([]page, len(m.sizes))}, patches: make([][]*image.NRGBA, len(m.sizes))}
	err := inParallel(len(m.sizes), func(i int) error {
		p := &d.to.pages[i]
		p.blob = sheet.Pages[i]
		if i < len(held.pages) && held.sizes[i] == m.sizes[i] {
			old := held.pages[i]
			if old.blob != p.blob {
				d.patches[i] = f.fetchPatches(ctx, steps.between(old.blob, p.blob), m.sizes[i])
			}
			if old.blob == p.blob || len(d.patches[i]) > 0 {
				p.pixels = old.pixels
				return nil
			}
		}
		data, err := f.fetch(ctx, p.blob)
		if err == nil {
			p.pixels, err = decodePage(data, m.sizes[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// fetchPatches returns all of the patches or none; the whole page can always stand in for them.
func (f *follower) fetchPatches(ctx context.Context, patches []spec.Patch, pageSize image.Point) []*image.NRGBA {
	pictures := make([]*image.NRGBA, len(patches))
	err := inParallel(len(patches), func(i int) error {
		data, err := f.fetch(ctx, patches[i].URL)
		if err != nil {
			return err
		}
		m, err := decode(data)
		if err != nil {
			return err
		}
		if m.Rect = m.Rect.Add(image.Pt(patches[i].X, patches[i].Y)); !m.Rect.In(image.Rectangle{Max: pageSize}) {
			return errors.New("a patch lies off its page")
		}
		pictures[i] = m
		return nil
	})
	if err != nil {
		return nil
	}
	return pictures
}

// inParallel runs job for each number below n, and returns the first error.
func inParallel(n int, job func(i int) error) error {
	errs := make([]error, n)
	parallel.Limit(parallelFetches, n, func(i int) { errs[i] = job(i) })
	return cmp.Or(errs...)
}
