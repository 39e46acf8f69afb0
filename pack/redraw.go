package pack

import (
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// keepSlots returns the previous variant of a scale with the new pictures in its slots, if pixels
// are all that changed and the same frames still share a slot. That is the usual save, and it needs
// no table of all the pictures and no layout key.
func (a *arranger) keepSlots(scale int) (variant, bool) {
	old := a.old.variant(scale)
	if !a.sameShapes || old.apart || old.adjusted && !a.Live {
		return variant{}, false
	}
	slots := slices.Clone(old.slots)
	redrawn := make([]bool, len(slots))
	slotWith := map[raster.Digest]int{}
	var begins [256]bool // the first bytes of slotWith's keys, which spare most lookups
	for _, frame := range a.redrawn {
		n, now := old.slotOf[frame], lookOf(a.frame(frame), scale)
		if now != old.slots[n].look {
			slots[n].look, redrawn[n] = now, true
			slotWith[now.pictures], begins[now.pictures[0]] = n, true
		}
	}
	for frame, n := range old.slotOf {
		if redrawn[n] && lookOf(a.frame(frame), scale) != slots[n].look {
			return variant{}, false // the frames of one slot now differ
		}
	}
	if a.Options.Dedupe && a.Options.Layout != spec.LayoutGrid {
		for n := range slots {
			if !begins[slots[n].pictures[0]] {
				continue
			}
			if other, found := slotWith[slots[n].pictures]; found && other != n {
				return variant{}, false // two slots may now be one
			}
		}
	}
	return variant{arrangement: old.arrangement, align: old.align, slots: slots, slotOf: old.slotOf, unmoved: true}, true
}

// pagesAsBefore reports, for each page of v, whether it holds what it held in the previous variant.
func (v *variant) pagesAsBefore(old *variant) []bool {
	if !v.unmoved {
		return make([]bool, len(v.Pages))
	}
	same := slices.Repeat([]bool{true}, len(v.Pages))
	for n := range v.slots {
		if v.slots[n].pictures != old.slots[n].pictures {
			same[v.Places[n].Page] = false
		}
	}
	return same
}
