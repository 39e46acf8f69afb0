package pack

import "slices"

// keepSlots returns the previous arrangement, if pixels are all that changed and the frames of each
// slot still look alike. That is the usual save, and it looks at no other frame and not at the lock.
func (a *arranger) keepSlots() (arrangement, bool) {
	kept := a.old.arrangement
	kept.variants = nil
	for scale, old := range a.old.variants {
		isShared := func(frame int) bool { return old.slots[old.slotOf[frame]].shared }
		if slices.ContainsFunc(a.redrawn, isShared) && !a.sharersLookAlike(old.sharing, scale) {
			return arrangement{}, false
		}
		kept.variants = append(kept.variants, variant{placement: old.placement, slotting: old.slotting, onPage: old.onPage, unmoved: true})
	}
	return kept, true
}

func (a *arranger) sharersLookAlike(s sharing, scale int) bool {
	for frame, first := range s {
		if frame != first && a.piece(frame, scale).look != a.piece(first, scale).look {
			return false
		}
	}
	return true
}

// pagesAsBefore reports, for each page of v, whether it is sure to hold what it held in the previous result.
func (v *variant) pagesAsBefore(redrawn []int) []bool {
	same := slices.Repeat([]bool{v.unmoved}, len(v.Pages))
	for _, frame := range redrawn {
		same[v.Places[v.slotOf[frame]].Page] = false
	}
	return same
}
