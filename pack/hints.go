package pack

import "github.com/packrat-build/packrat/pack/internal/layout"

// hints tells the live layout where each of v's slots lay in the previous result. A frame is
// followed by its source file and not by its key, since adding one frame renumbers the rest.
func (a *arranger) hints(scale int, v *variant, items []layout.Item) []layout.Hint {
	old := a.old.variant(scale)
	hints := make([]layout.Hint, len(v.slots))
	claimed := make([]bool, len(old.slots))
	claim := func(now, was int) {
		if was < 0 || claimed[was] || hints[now].Kind != layout.None {
			return
		}
		claimed[was] = true
		hints[now] = layout.Hint{Place: old.Places[was], Kind: layout.Near}
		s := old.slots[was]
		r, extrude := a.old.frame(s.frame).Cuts[scale].Rect, int(s.extrude)
		if it := items[now]; it.W == v.extent(r.Width, extrude) && it.H == v.extent(r.Height, extrude) && (it.Rotate || !old.Places[was].Rotated) {
			hints[now].Kind = layout.Fixed
		}
	}

	// First the frames that are as they were, then pictures that turn up under another name,
	// and last the frames that were redrawn.
	before := a.formerSlots(old)
	for frame, was := range before {
		if now := v.slotOf[frame]; was >= 0 && old.slots[was].look == v.slots[now].look {
			claim(now, was)
		}
	}
	vacated := map[look]int{}
	for was, s := range old.slots {
		if !claimed[was] {
			vacated[s.look] = was
		}
	}
	for now := 0; len(vacated) > 0 && now < len(v.slots); now++ {
		if was, ok := vacated[v.slots[now].look]; ok {
			claim(now, was)
		}
	}
	for frame, was := range before {
		claim(v.slotOf[frame], was)
	}
	return hints
}

// formerSlots returns, for each frame, the slot that the same frame of the same file had in
// old, or -1.
func (a *arranger) formerSlots(old *variant) []int {
	was, now := a.old.sources.Slice(), a.sources.Slice()
	starts := make([]int, len(was)+1)
	for i, s := range was {
		starts[i+1] = starts[i] + len(s.Frames)
	}
	bySprite := make([]int, starts[len(was)])
	for i, f := range a.old.plan.Frames {
		bySprite[starts[f.File]+f.Sub] = old.slotOf[i]
	}
	formerFile, next := make([]int, len(now)), 0
	for i, s := range now {
		for next < len(was) && was[next].path < s.path {
			next++
		}
		formerFile[i] = -1
		if next < len(was) && was[next].path == s.path {
			formerFile[i] = next
		}
	}
	slots := make([]int, len(a.plan.Frames))
	for i, f := range a.plan.Frames {
		file := formerFile[f.File]
		slots[i] = -1
		if file >= 0 && f.Sub < len(was[file].Frames) {
			slots[i] = bySprite[starts[file]+f.Sub]
		}
	}
	return slots
}
