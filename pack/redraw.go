package pack

import (
	"slices"
)

// keepSlots returns the previous arrangement with the new pictures in its slots, if pixels are all that
// changed and the frames of each slot still look alike. That is the usual save, and it needs no table
// of all the pictures and no look at the lock.
func (a *arranger) keepSlots() (arrangement, bool) {
	kept := a.old.arrangement
	kept.variants = nil
	for scale, old := range a.old.variants {
		slots, redrawn := slices.Clone(old.slots), make([]bool, len(old.slots))
		for _, frame := range a.redrawn {
			n := old.slotOf[frame]
			slots[n].look, redrawn[n] = lookOf(a.frame(frame), scale), true
		}
		for frame, n := range old.slotOf {
			if redrawn[n] && lookOf(a.frame(frame), scale) != slots[n].look {
				return arrangement{}, false
			}
		}
		kept.variants = append(kept.variants, variant{placement: old.placement, align: old.align, slots: slots, slotOf: old.slotOf, unmoved: true})
	}
	return kept, true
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
