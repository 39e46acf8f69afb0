package pack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

func (b *builder) rules() layout.Rules {
	o := b.Options
	return layout.Rules{
		MaxW: o.MaxWidth, MaxH: o.MaxHeight, Padding: o.Padding, Border: o.Border,
		PowerOfTwo: o.PowerOfTwo, Square: o.Square, MultipleOf: o.MultipleOf,
		Multipack: o.Multipack, StrictGroups: o.WholeRuns,
	}
}

// arrange gives every frame its place, at every scale.
func (b *builder) arrange() error {
	runs := b.runs()
	b.variants = make([]variant, len(b.Options.Scales))
	for scale := range b.variants {
		v := &b.variants[scale]
		if err := b.arrangeScale(scale, v, runs); err != nil {
			return err
		}
		b.Atlas.Live = b.Atlas.Live || v.adjusted
	}
	main := &b.variants[0]
	b.Pages = len(main.Pages)
	for _, size := range main.Pages {
		b.Area += int64(size.Width) * int64(size.Height)
	}
	for _, s := range main.slots {
		r := b.frame(s.frame).Cuts[0].Rect
		b.Covered += int64(r.Width) * int64(r.Height)
	}
	return nil
}

func (b *builder) arrangeScale(scale int, v *variant, runs []int) error {
	old := b.old.variant(scale)
	v.slots, v.slotOf = b.assignSlots(scale, runs, false)
	items := b.items(scale, v, runs)
	key := b.layoutKey(items, v.slotOf, runs)
	// like returns v with its slots shared out as they were in the previous result.
	like := func() (variant, []layout.Item) {
		w := *v
		if !old.apart {
			return w, items
		}
		w.slots, w.slotOf = b.assignSlots(scale, runs, true)
		return w, b.items(scale, &w, runs)
	}
	// Equal keys under other names would hand each sprite its neighbour's place.
	adjust := b.Input.Live && b.old.settings == b.settings && b.Options.Layout == spec.LayoutPacked && len(old.Pages) > 0 && len(items) > 0
	if key == old.key && (b.Input.Live || !old.adjusted) && (b.sameShapes || !adjust) {
		if w, _ := like(); len(w.slots) == len(old.Places) && (old.columns != nil) == (b.Options.Layout == spec.LayoutGrid) {
			w.arrangement, w.unmoved = old.arrangement, b.sameShapes && slices.Equal(w.slotOf, old.slotOf)
			*v = w
			return nil
		}
	}
	if adjust {
		w, items := like()
		if l, ok := layout.Adjust(items, b.hints(scale, &w, items), old.Pages, b.rules()); ok {
			w.arrangement = arrangement{Layout: l, key: key, apart: old.apart, adjusted: true}
			if !b.Options.WholeRuns || w.splitRuns(runs) == 0 {
				*v = w
				return nil
			}
		}
	}
	err := b.place(scale, v, items, runs)
	v.key = key
	return err
}

// layoutKey covers all that decides the canonical layout, and no pixel.
func (b *builder) layoutKey(items []layout.Item, slotOf, runs []int) raster.Digest {
	return sprite.Sum(wire.Encode(func(c *wire.Codec) {
		rules := fmt.Sprint(b.rules(), b.Options.Layout)
		c.String(&rules)
		wire.List(c, &items, func(it *layout.Item, c *wire.Codec) {
			wire.Int(c, &it.W, &it.H)
			c.Bool(&it.Rotate)
		})
		c.Ints(&slotOf)
		c.Ints(&runs)
	}))
}

// place makes the canonical layout.
func (b *builder) place(scale int, v *variant, items []layout.Item, runs []int) (err error) {
	if b.Options.Layout == spec.LayoutGrid {
		v.Layout, v.columns, err = layout.Grid(items, b.rules())
		return b.explain(err, scale, v, items)
	}
	v.Layout, err = layout.Pack(items, b.rules())
	split := len(runs) + 1
	if err == nil {
		split = v.splitRuns(runs)
	} else if !errors.As(err, new(*layout.GroupError)) {
		return b.explain(err, scale, v, items)
	}
	if split == 0 {
		return nil
	}
	// One shared picture, such as a blank frame, chains animations into a group that may outgrow
	// a page although each would fit. A copy for each animation then costs less than a split.
	w := variant{arrangement: arrangement{apart: true}}
	if w.slots, w.slotOf = b.assignSlots(scale, runs, true); len(w.slots) == len(v.slots) {
		return b.explain(err, scale, v, items)
	}
	items = b.items(scale, &w, runs)
	var again error
	if w.Layout, again = layout.Pack(items, b.rules()); again == nil && w.splitRuns(runs) < split {
		*v = w
	} else if err != nil {
		return b.explain(again, scale, &w, items)
	}
	return nil
}

// explain turns a layout's error into problems that name files and animations.
func (b *builder) explain(err error, scale int, v *variant, items []layout.Item) error {
	o := b.Options
	at := ""
	if o.Scales[scale] != 1 {
		at = fmt.Sprintf(" at scale %v", o.Scales[scale])
	}
	var tooLarge *layout.TooLargeError
	var group *layout.GroupError
	var overflow *layout.OverflowError
	switch {
	case errors.As(err, &tooLarge):
		var errs spec.Problems
		room, reported := tooLarge.Room, map[int]bool{}
		for i, it := range items {
			fits := it.W <= room.Width && it.H <= room.Height || it.Rotate && it.H <= room.Width && it.W <= room.Height
			if file := b.plan.Frames[v.slots[i].frame].File; (!fits || i == tooLarge.Item) && !reported[file] {
				reported[file] = true
				errs = append(errs, spec.Problemf(b.path(b.sources[file].path),
					"it needs %dx%d pixels%s, but a page has room for %dx%d; raise max_size, make the sprite smaller, or add it to `exclude`",
					it.W, it.H, at, room.Width, room.Height))
			}
		}
		return errs
	case errors.As(err, &group):
		first := b.plan.Frames[v.slots[group.Group-1].frame]
		name := first.Name
		for _, a := range b.plan.Animations {
			if (len(a.Frames) > 1 || a.Next != "") && slices.Contains(a.Frames, first.Key) {
				name = a.Name
				break
			}
		}
		return spec.Problemf(b.path(b.sources[first.File].path),
			"the animation %q, with any that share its frames or follow it by `next`, does not fit one %dx%d page%s, as the formats %q require; raise max_size, or shorten it",
			name, o.MaxWidth, o.MaxHeight, at, wholeRunFormats(o))
	case errors.As(err, &overflow):
		return spec.Problemf(b.Root, "the sprites do not fit one %dx%d page%s; raise max_size, or set multipack = true", o.MaxWidth, o.MaxHeight, at)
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
