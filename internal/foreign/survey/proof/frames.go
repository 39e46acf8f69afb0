package proof

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/likeness"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/pixels"
)

func (c *comparison) checkFrames() error {
	differs, faults := make([]bool, len(c.oldFrames)), make([]error, len(c.oldFrames))
	parallel.For(len(c.oldFrames), func(i int) { differs[i], faults[i] = c.compareFrame(c.oldFrames[i]) })
	resized := 0
	for i, old := range c.oldFrames {
		c.newer[old.Key()] = differs[i]
		if !c.isAsLarge(old, c.byKey[old.Key()]) {
			resized++
		}
	}
	if 2*resized > len(c.oldFrames) {
		return fmt.Errorf("%d of its %d frames would change their size", resized, len(c.oldFrames))
	}
	// With a single source, nothing else shows that the sheet is only behind it, and was not touched up or exported otherwise.
	if c.HasOneSource && len(differs) > 0 && !slices.Contains(differs, false) {
		return errors.New("none of its frames is as its source is now")
	}
	return cmp.Or(faults...)
}

func (c *comparison) isResized(old shipped.Frame) bool {
	return c.scale != 1 || c.Known[old.Key()] == Resized
}

// isAsLarge allows for two packers' ways of rounding a scaled size.
func (c *comparison) isAsLarge(old, now shipped.Frame) bool {
	d := now.Size.Sub(old.Size)
	return d == image.Point{} || c.isResized(old) && max(d.X, -d.X, d.Y, -d.Y) <= 1
}

// compareFrame reports whether a frame's source has changed. Any other difference is an error.
func (c *comparison) compareFrame(old shipped.Frame) (differs bool, _ error) {
	now := c.byKey[old.Key()]
	isSame, isAlike, err := c.comparePixels(old, now)
	fault := ""
	switch {
	case err != nil:
		return false, err
	case !isAlike && c.Known[old.Key()] == Unchanged:
		fault = "look otherwise, although its source is unchanged"
	case !samePivot(old.Pivot, now.Pivot) && isSame:
		fault = "have another pivot"
	case samplingOf(c.Sheet.Pages[old.Page]) != samplingOf(c.now.Pages[now.Page]):
		fault = "lie on a page with another filter or wrap"
	case old.NineSlice != nil && now.NineSlice == nil:
		fault = "lose its nine-slice"
	// A libGDX game that asks for a plain region draws just what is on the page.
	case isSame && !c.isResized(old) && old.Kept() != now.Kept() && now.Area.Size() != image.Pt(1, 1) && (c.Sheet.IsLibGDX() || !old.IsTrimmed()):
		fault = "be trimmed otherwise"
	}
	if fault != "" {
		return false, fmt.Errorf("its frame %q would %s", old.Key(), fault)
	}
	hasOtherGuides := !c.isResized(old) && (edges(old.NineSlice) != edges(now.NineSlice) || edges(cmp.Or(old.Padding, old.NineSlice)) != edges(cmp.Or(now.Padding, now.NineSlice)))
	return !isSame || hasOtherGuides || old.Duration != now.Duration, nil
}

func samplingOf(p sheetfile.Page) [2]string { return [2]string{p.Filters, p.Wrap} }

func edges(n *spec.NineSlice) spec.NineSlice { return *cmp.Or(n, &spec.NineSlice{}) }

func (c *comparison) comparePixels(old, now shipped.Frame) (isSame, isAlike bool, _ error) {
	switch {
	case !c.isAsLarge(old, now), c.oldPages == nil && c.twin == nil:
		return false, false, nil
	case c.twin != nil:
		return !c.twin.newer[old.Key()], true, nil
	}
	was, err := pixels.Cut(c.oldPages.Pages[old.Page], old.Frame)
	if err != nil {
		return false, false, err
	}
	is, err := pixels.Cut(c.nowPages[now.Page], now.Frame)
	if err != nil || likeness.Same(was, is) {
		return true, true, err
	}
	isAlike = likeness.GlanceAt(was).Alike(likeness.GlanceAt(is))
	isLossy := c.oldPages.Lossy || c.oldPages.Indexed && slices.Contains(c.Options.Encodings, "png8")
	return isAlike && (isLossy || c.isResized(old) || c.Known[old.Key()] == Rough), isAlike, nil
}

// checkMaps compares the frames on each companion that the atlas writes.
func (c *comparison) checkMaps() (err error) {
	for _, suffix := range c.Sheet.Companions {
		if !slices.Contains(c.Options.Maps, suffix) {
			continue
		}
		companion := *c
		companion.rebuilt = new(*c.rebuilt)
		if companion.nowPages, err = c.pagesOf(c.resolution, suffix); err != nil {
			return err
		}
		if companion.oldPages, err = c.Sheet.Companion(suffix).Decode(c.Project); err != nil {
			return err
		}
		for _, old := range c.oldFrames {
			isSame, _, err := companion.comparePixels(old, c.byKey[old.Key()])
			if err != nil {
				return err
			}
			c.newer[old.Key()] = c.newer[old.Key()] || !isSame
		}
	}
	return nil
}

// checkCutPages sees that a file which cuts the pages by position finds everything where it was, between frames too.
func (c *comparison) checkCutPages() error {
	if c.Sheet.CutBy == "" || c.oldPages == nil {
		return nil
	}
	const lossyTolerance, reach = 64, 8 // of extrusion
	tolerance := 2
	if c.oldPages.Lossy || c.scale != 1 {
		tolerance = lossyTolerance
	}
	for page, was := range c.oldPages.Pages {
		if page >= len(c.nowPages) || !was.Rect.In(c.nowPages[page].Rect) || was.Rect.Dx() != c.nowPages[page].Rect.Dx() {
			return fmt.Errorf("%s cuts its page by position, and packrat cannot keep the page's size", c.Sheet.CutBy)
		}
		is, isOld := c.nowPages[page], map[string]bool{}
		for _, old := range c.oldFrames {
			isOld[old.Key()] = true
		}
		changed := slices.DeleteFunc(slices.Clone(c.nowFrames), func(f shipped.Frame) bool {
			return f.Page != page || isOld[f.Key()] && !c.newer[f.Key()] && c.Known[f.Key()] < Rough
		})
		for i := range len(was.Pix) / 4 {
			at := image.Pt(i%was.Rect.Dx(), i/was.Rect.Dx())
			isNear := func(f shipped.Frame) bool { return at.In(f.Area.Inset(-reach)) }
			if !likeness.Near(was.Pix[4*i:], is.Pix[4*i:], tolerance) && !slices.ContainsFunc(changed, isNear) {
				return fmt.Errorf("%s cuts its page by position, and packrat would draw the pixel at %d, %d otherwise", c.Sheet.CutBy, at.X, at.Y)
			}
		}
	}
	return nil
}
