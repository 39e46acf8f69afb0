package pack

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// arranger lays out the frames of an atlas.
type arranger struct {
	*request
	*frameSet
	// prepare gets pictures ready that are about to be drawn in new places.
	prepare func([]raster.Digest)
}

// arrange gives every frame its place, at every scale. The variants have no pages yet.
func arrange(r *request, frames *frameSet, prepare func([]raster.Digest)) ([]variant, error) {
	a := &arranger{r, frames, prepare}
	runs := sync.OnceValue(a.runs)
	variants := make([]variant, len(r.Options.Scales))
	for scale := range variants {
		if parallel.Yield(r.ctx) != nil {
			return nil, r.ctx.Err()
		}
		if kept, ok := a.keepSlots(scale); ok {
			variants[scale] = kept
			continue
		}
		v, err := a.arrangeScale(scale, runs())
		if err != nil {
			return nil, err
		}
		variants[scale] = v
	}
	return variants, nil
}

// arrangeScale keeps the previous layout if it still holds, adjusts it in a live build, and
// otherwise makes the canonical one.
func (a *arranger) arrangeScale(scale int, runs []int) (variant, error) {
	old := a.old.variant(scale)
	fresh := variant{align: a.Options.Alignment()}
	fresh.slots, fresh.slotOf = a.assignSlots(scale, runs, false)
	items := a.items(scale, &fresh, runs)
	key := a.layoutKey(items, fresh.slotOf, runs)

	// To follow the previous layout, frames have to share slots as they did there.
	following, followingItems := fresh, items
	if old.apart {
		following.slots, following.slotOf = a.assignSlots(scale, runs, true)
		followingItems = a.items(scale, &following, runs)
	}
	grid := a.Options.Layout == spec.LayoutGrid
	adjustable := a.Live && a.old.settings == a.settings && !grid && len(old.Pages) > 0 && len(items) > 0
	// The layout key ignores names, so it can match after a rename has reordered the frames.
	// Reusing places by index would then move sprites, which a live build avoids.
	reusable := key == old.key && (a.Live || !old.adjusted) && (a.sameShapes || !adjustable)
	if reusable && len(following.slots) == len(old.Places) && (old.columns != nil) == grid {
		following.arrangement = old.arrangement
		following.unmoved = a.sameShapes && slices.Equal(following.slotOf, old.slotOf)
		return following, nil
	}
	if adjustable {
		adjusted, ok := layout.Adjust(followingItems, a.hints(scale, &following, followingItems), old.Pages, layoutRules(a.Options))
		following.arrangement = arrangement{Layout: a.equalise(adjusted), key: key, apart: old.apart, adjusted: true}
		if ok && (!a.Options.WholeRuns || following.splitRuns(runs) == 0) {
			return following, nil
		}
	}
	// A search for a layout uses one core and moves nearly every sprite, so the others fetch them.
	var placed variant
	var err error
	parallel.Do(
		func() { placed, err = a.place(scale, fresh, items, runs) },
		func() {
			if !grid && len(old.Pages) > 0 {
				a.prepare(a.picturesOf(scale, fresh.slots))
			}
		},
	)
	placed.Layout, placed.key = a.equalise(placed.Layout), key
	return placed, err
}

func needsEqualPages(o *spec.Options) bool {
	return slices.ContainsFunc(Formats(), func(f spec.Format) bool { return f.EqualPages && slices.Contains(o.Formats, f.Name) })
}

// equalise gives every page the greatest width and height among them, if a format needs that.
func (a *arranger) equalise(l layout.Layout) layout.Layout {
	if !needsEqualPages(a.Options) {
		return l
	}
	var largest spec.Size
	for _, size := range l.Pages {
		largest.Width = max(largest.Width, size.Width)
		largest.Height = max(largest.Height, size.Height)
	}
	l.Pages = slices.Repeat([]spec.Size{largest}, len(l.Pages))
	return l
}

func (a *arranger) picturesOf(scale int, slots []slot) (pictures []raster.Digest) {
	for _, s := range slots {
		pictures = append(pictures, a.frame(s.frame).Cuts[scale].Pictures...)
	}
	return pictures
}

// layoutKey covers all that decides the canonical layout, and no pixel.
func (a *arranger) layoutKey(items []layout.Item, slotOf, runs []int) raster.Digest {
	return sprite.Sum(wire.Encode(func(c *wire.Codec) {
		rules := fmt.Sprint(layoutRules(a.Options), a.Options.Layout, needsEqualPages(a.Options))
		c.String(&rules)
		wire.List(c, &items, func(it *layout.Item, c *wire.Codec) {
			wire.Int(c, &it.W, &it.H)
			c.Bool(&it.Rotate)
		})
		c.Ints(&slotOf)
		c.Ints(&runs)
	}))
}

// place returns v, which has only its slots, with the canonical layout.
func (a *arranger) place(scale int, v variant, items []layout.Item, runs []int) (variant, error) {
	var err error
	if a.Options.Layout == spec.LayoutGrid {
		v.Layout, v.columns, err = layout.Grid(items, layoutRules(a.Options))
		return v, a.explain(err, scale, &v, items)
	}
	v.Layout, err = layout.Pack(items, layoutRules(a.Options))
	split := len(runs) + 1
	if err == nil {
		split = v.splitRuns(runs)
	} else if !errors.As(err, new(*layout.GroupError)) {
		return v, a.explain(err, scale, &v, items)
	}
	if split == 0 {
		return v, nil
	}
	// One shared picture, such as a blank frame, chains animations into a group that may outgrow
	// a page although each would fit. A copy for each animation then costs less than a split.
	apart := variant{arrangement: arrangement{apart: true}, align: v.align}
	apart.slots, apart.slotOf = a.assignSlots(scale, runs, true)
	if len(apart.slots) == len(v.slots) {
		return v, a.explain(err, scale, &v, items)
	}
	items = a.items(scale, &apart, runs)
	var apartErr error
	apart.Layout, apartErr = layout.Pack(items, layoutRules(a.Options))
	switch {
	case apartErr == nil && apart.splitRuns(runs) < split:
		return apart, nil
	case err != nil:
		return v, a.explain(apartErr, scale, &apart, items)
	}
	return v, nil
}

// explain turns a layout's error into problems that name files and animations.
func (a *arranger) explain(err error, scale int, v *variant, items []layout.Item) error {
	o := a.Options
	at := ""
	if o.Scales[scale] != 1 {
		at = fmt.Sprintf(" at scale %v", o.Scales[scale])
	}
	var tooLarge *layout.TooLargeError
	var group *layout.GroupError
	var overflow *layout.OverflowError
	var columns *layout.ColumnsError
	switch {
	case errors.As(err, &columns):
		return spec.Problemf(a.Root, "%d columns need a page %d pixels wide%s, but the widest is %d; lower `columns`, or raise max_size", o.Columns, columns.Need, at, columns.Have)
	case errors.As(err, &tooLarge):
		var errs spec.Problems
		room, reported := tooLarge.Room, map[int]bool{}
		for i, it := range items {
			fits := it.W <= room.Width && it.H <= room.Height || it.Rotate && it.H <= room.Width && it.W <= room.Height
			file := a.plan.Frames[v.slots[i].frame].File
			if (!fits || i == tooLarge.Item) && !reported[file] {
				reported[file] = true
				errs = append(errs, spec.Problemf(a.path(a.sources.At(file).path),
					"it needs %dx%d pixels%s, but a page has room for %dx%d; raise max_size, make the sprite smaller, or add it to `exclude`",
					it.W, it.H, at, room.Width, room.Height))
			}
		}
		return errs
	case errors.As(err, &group):
		first := a.plan.Frames[v.slots[group.Group-1].frame]
		name := first.Name
		for _, animation := range a.plan.Animations {
			if (len(animation.Frames) > 1 || animation.Next != "") && slices.Contains(animation.Frames, first.Key) {
				name = animation.Name
				break
			}
		}
		return spec.Problemf(a.path(a.sources.At(first.File).path),
			"the animation %q, with any that share its frames or follow it by `next`, does not fit one %dx%d page%s, as the formats %q require; raise max_size, or shorten it",
			name, o.MaxWidth, o.MaxHeight, at, wholeRunFormats(o))
	case errors.As(err, &overflow):
		return spec.Problemf(a.Root, "the sprites do not fit one %dx%d page%s; raise max_size, or set multipack = true", o.MaxWidth, o.MaxHeight, at)
	}
	return err
}

func wholeRunFormats(o *spec.Options) (names []string) {
	for _, f := range Formats() {
		if f.WholeRuns && slices.Contains(o.Formats, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}
