package pack

import (
	"errors"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/pack/internal/layout"
)

const fixedLayout = `layout = "` + spec.LayoutFixed + `"`

// keepFixed returns the layout in which every frame has its place in the lock, or says why there is none.
func (a *arranger) keepFixed(scale int, twins sharing, lock places.Atlas) (variant, error) {
	locked := lock.Layouts[a.Options.Scales[scale]]
	v, hints, err := a.keep(scale, twins, locked)
	if stuck, isStuck := errors.AsType[*layout.StuckError](err); isStuck {
		return v, a.explainStuck(stuck.Items, scale, &v, hints, lock.Rules)
	}
	if err != nil {
		return v, a.explain(err, scale, &v)
	}
	if err := a.checkRenames(scale, locked); err != nil {
		return v, err
	}
	return v, a.checkWidths(scale, &v, locked)
}

// explainStuck says why some slots cannot stay where their hints have them.
func (a *arranger) explainStuck(stuck []int, scale int, v *variant, hints []layout.Hint, rules []string) error {
	const mostNamed = 10
	at, nameOf := a.atScale(scale), func(slot int) string { return a.lockNames()[v.slots[slot].frame] }
	if now := rulesOf(a.Options); len(rules) > 0 && !slices.Contains(rules, now) {
		isKept := func(rule string) bool { return slices.Contains(strings.Fields(now), rule) }
		return spec.Problemf(a.Root, "its places were made for %s, and %s moves no sprite; undo the change to the settings",
			strings.Join(slices.DeleteFunc(strings.Fields(rules[0]), isKept), " "), fixedLayout)
	}
	if len(stuck) > mostNamed {
		return spec.Problemf(a.Root, "%d sprites, such as %q, no longer fit their places%s, and %s moves no sprite; undo the change to the art, or to a setting such as `trim`, `extrude` or `rotate`",
			len(stuck), nameOf(stuck[0]), at, fixedLayout)
	}
	items := a.items(scale, v)
	areaOf := func(slot int) image.Rectangle {
		w, h := items[slot].W, items[slot].H
		if hints[slot].Rotated {
			w, h = h, w
		}
		return image.Rect(0, 0, w+a.Options.Padding, h+a.Options.Padding).Add(image.Pt(hints[slot].X, hints[slot].Y))
	}
	var errs spec.Problems
	for _, slot := range stuck {
		cause := "it no longer fits its place"
		for other, hint := range hints {
			if other != slot && hint.Kind != layout.None && hint.Page == hints[slot].Page && areaOf(other).Overlaps(areaOf(slot)) {
				cause = fmt.Sprintf("it would overlap %q", nameOf(other))
			}
		}
		errs = append(errs, spec.Problemf(a.path(a.sources.At(a.plan.Frames[v.slots[slot].frame].File).path),
			"%s%s, and %s moves no sprite; undo the change, or give a sprite a new place by deleting its line, such as that of %q from %s",
			cause, at, fixedLayout, nameOf(slot), places.FileName))
	}
	return errs
}

// checkRenames refuses what looks like several files of one size with new names. The lock knows no
// pixels, so they might trade places. Files that have only changed folders are told by their names.
func (a *arranger) checkRenames(scale int, locked *places.Layout) error {
	named := map[string]bool{}
	for _, name := range a.lockNames() {
		named[name] = true
	}
	inLock, gone, goneOfSize := map[string]bool{}, map[likeness]int{}, map[spec.Size]int{}
	for _, line := range locked.Sprites {
		inLock[line.Name] = true
		if !named[line.Name] {
			gone[likeness{line.Size, path.Base(line.Name)}]++
			goneOfSize[line.Size]++
		}
	}
	newOfSize := map[spec.Size]int{}
	var strangers []int
	for frame, name := range a.lockNames() {
		switch moved := (likeness{a.sizeOf(frame, scale), path.Base(name)}); {
		case inLock[name]:
		case gone[moved] > 0:
			gone[moved]--
			goneOfSize[moved.Size]--
		default:
			newOfSize[moved.Size]++
			strangers = append(strangers, frame)
		}
	}
	for _, frame := range strangers {
		if size := a.sizeOf(frame, scale); newOfSize[size] > 1 && newOfSize[size] == goneOfSize[size] {
			return spec.Problemf(a.Root, "%d sprites of one size are new, such as %q, and as many have gone, so %s cannot tell which place is whose; if they were renamed, rename their lines in %s, and otherwise delete the old lines",
				newOfSize[size], a.lockNames()[frame], fixedLayout, places.FileName)
		}
	}
	return nil
}

// checkWidths refuses settings under which a page of a fixed layout cannot keep its width.
func (a *arranger) checkWidths(scale int, v *variant, locked *places.Layout) error {
	for n, size := range pagesIn(locked) {
		if size.Width > 0 && size.Width != v.Pages[n].Width {
			return spec.Problemf(a.Root, "page %d%s would be %d pixels wide in place of %d, and %s changes no page's width; undo the change to the settings or the art",
				n+1, a.atScale(scale), v.Pages[n].Width, size.Width, fixedLayout)
		}
	}
	return nil
}
