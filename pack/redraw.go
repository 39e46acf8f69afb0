package pack

import "slices"

// keepSlots returns the previous arrangement, if pixels are all that changed and the frames of each
// slot still look alike. That is the usual save, and it looks at no other frame and not at the lock.
func (a *arranger) keepSlots() (arrangement, bool) {
	kept := a.old.arrangement
	kept.variants = nil
	for scale, old := range a.old.variants {
		isShared := func(frame int) bool { return old.slots[old.slotOf[frame]].shared }
		if slices.ContainsFunc(a.edited, isShared) && !a.sharersLookAlike(old.sharing, scale) {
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

// compareWithPrevious notes which frames of v can differ from the previous result's, if that has the same plan.
func (a *arranger) compareWithPrevious(scale int, v *variant) {
	v.follows, v.differing = a.plan == a.old.plan, a.edited
	if !v.follows || v.unmoved {
		return
	}
	old := &a.old.variants[scale]
	v.differing = slices.Clone(a.edited)
	for frame, n := range v.slotOf {
		if was := old.slotOf[frame]; v.Places[n] != old.Places[was] || v.slots[n] != old.slots[was] {
			v.differing = append(v.differing, frame)
		}
	}
	slices.Sort(v.differing)
	v.differing = slices.Compact(v.differing)
}

// pagesAsBefore reports, for each page of v, whether it is sure to hold what it held in the previous variant.
func (v *variant) pagesAsBefore(old *variant) []bool {
	same := make([]bool, len(v.Pages))
	if !v.follows {
		return same
	}
	for n := range min(len(v.Pages), len(old.Pages)) {
		same[n] = v.Pages[n] == old.Pages[n]
	}
	for _, frame := range v.differing {
		for _, side := range []*variant{v, old} {
			if n := side.Places[side.slotOf[frame]].Page; n < len(same) {
				same[n] = false
			}
		}
	}
	return same
}
