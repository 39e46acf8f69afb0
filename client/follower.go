package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/internal/base/parallel"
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

// retryAfter waits twice as long after each failure in a row, up to a few seconds.
func retryAfter(failures int) <-chan time.Time { return time.After(firstRetry << min(failures, 7)) }

func (f *follower) run(ctx context.Context, held *contents) {
	defer f.transport.CloseIdleConnections()
	scale, failures := held.scale, 0
	for ctx.Err() == nil {
		revision, steps, changed := f.mirror.newest(f.name)
		d, err := f.prepare(ctx, held, sheetsAt(revision, scale), steps)
		var retry <-chan time.Time
		if err != nil {
			failures++
			if failures > quietFailures {
				f.problem.Store(&Problem{Atlas: f.name, Message: fmt.Sprintf("cannot reload %q: %v", f.name, err)})
			}
			retry = retryAfter(failures)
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

// prepare fetches what held lacks of a revision's sheets. It returns nil if that is nothing.
func (f *follower) prepare(ctx context.Context, held *contents, sheets map[string]spec.Sheet, steps trail) (*delivery, error) {
	blob := sheets[colour].Manifest
	if blob == "" || blob == held.blob && maps.EqualFunc(held.layers, sheets, sameBlobs) {
		return nil, nil
	}
	m := held.manifest
	if blob != m.blob {
		data, err := f.fetch(ctx, blob)
		if err != nil {
			return nil, err
		}
		m, err = parseManifest(data)
		if err != nil {
			return nil, err
		}
		m.blob = blob
	}
	d := &delivery{from: held, to: &contents{m, layers{}}, patches: map[string][][]*image.NRGBA{}}
	for suffix, sheet := range sheets {
		if len(m.sizes) != len(sheet.Pages) {
			return nil, errors.New("the daemon's pages do not match its manifest")
		}
		pages, patches := make([]page, len(m.sizes)), make([][]*image.NRGBA, len(m.sizes))
		err := inParallel(len(pages), func(i int) (err error) {
			var old page
			if i < len(held.layers[suffix]) && held.sizes[i] == m.sizes[i] {
				old = held.layers[suffix][i]
			}
			pages[i], patches[i], err = f.fetchPage(ctx, old, sheet.Pages[i], m.sizes[i], steps)
			return err
		})
		if err != nil {
			return nil, err
		}
		d.to.layers[suffix], d.patches[suffix] = pages, patches
	}
	return d, nil
}

// fetchPage returns old's pixels and the patches that they need, or else a whole new page. Old is
// the zero page if the atlas has none of that size.
func (f *follower) fetchPage(ctx context.Context, old page, blob string, size image.Point, steps trail) (page, []*image.NRGBA, error) {
	if old.pixels != nil {
		if old.blob == blob {
			return old, nil, nil
		}
		patches := f.fetchPatches(ctx, steps.between(old.blob, blob), size)
		if len(patches) > 0 {
			return page{blob, old.pixels}, patches, nil
		}
	}
	data, err := f.fetch(ctx, blob)
	if err != nil {
		return page{}, nil, err
	}
	pixels, err := decodePage(data, size)
	return page{blob, pixels}, nil, err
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
		m.Rect = m.Rect.Add(image.Pt(patches[i].X, patches[i].Y))
		if !m.Rect.In(image.Rectangle{Max: pageSize}) {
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
