package pack

import (
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// slot is a rectangle to be placed: a picture that one or more frames show. Slots are in the
// order of their first frames, so ties in the layout break by frame key.
type slot struct {
	frame int // the first that shows it
	look
}

// look is all that frames must have in common to share a slot.
type look struct {
	pictures raster.Digest
	extrude  int32
	rotate   bool
}

func lookOf(f *sprite.Frame, scale int) look {
	return look{digestList(f.Cuts[scale].Pictures), int32(f.Extrude), f.Rotate}
}

// sets is a union-find forest. The root of a set is its lowest member.
type sets []int

func newSets(n int) sets {
	s := make(sets, n)
	for i := range s {
		s[i] = i
	}
	return s
}

func (s sets) root(i int) int {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s sets) join(a, b int) {
	a, b = s.root(a), s.root(b)
	s[max(a, b)] = min(a, b)
}

// runs returns, for each frame, the first frame of those it should share a page with.
func (a *arranger) runs() []int {
	plan := a.plan
	s := newSets(len(plan.Frames))
	for _, animation := range plan.Animations {
		for _, key := range animation.Frames[1:] {
			s.join(plan.Position[animation.Frames[0]], plan.Position[key])
		}
	}
	if a.Options.WholeRuns {
		first := map[string]int{}
		for _, animation := range plan.Animations {
			first[animation.Name] = plan.Position[animation.Frames[0]]
		}
		for _, animation := range plan.Animations {
			if next, ok := first[animation.Next]; ok {
				s.join(first[animation.Name], next)
			}
		}
	}
	for i := range s {
		s[i] = s.root(i)
	}
	return s
}

// assignSlots gives each frame its slot at one scale. With apart, frames share a slot only
// within a run.
func (a *arranger) assignSlots(scale int, runs []int, apart bool) (slots []slot, slotOf []int) {
	type identity struct {
		look
		run, file, sub int32
	}
	var lengths []int
	if apart {
		lengths = make([]int, len(runs))
		for _, run := range runs {
			lengths[run]++
		}
	}
	frames := a.plan.Frames
	slots, slotOf = make([]slot, 0, len(frames)), make([]int, len(frames))
	seen := make(map[identity]int, len(frames))
	for i, f := range frames {
		id := identity{look: lookOf(a.frame(i), scale)}
		switch {
		case a.Options.Layout == spec.LayoutGrid:
			id.file = int32(i)
		case !a.Options.Dedupe:
			id.file, id.sub = int32(f.File), int32(f.Sub)
		}
		if apart && lengths[runs[i]] > 1 {
			id.run = int32(runs[i]) + 1
		}
		n, ok := seen[id]
		if !ok {
			n = len(slots)
			seen[id] = n
			slots = append(slots, slot{i, id.look})
		}
		slotOf[i] = n
	}
	return slots, slotOf
}

// items returns the slots as the layout sees them. A group's number is one more than its first slot.
func (a *arranger) items(scale int, v *variant, runs []int) []layout.Item {
	groups := newSets(len(v.slots))
	for frame, run := range runs {
		groups.join(v.slotOf[frame], v.slotOf[run])
	}
	items := make([]layout.Item, len(v.slots))
	for i, s := range v.slots {
		r, extrude := a.frame(s.frame).Cuts[scale].Rect, int(s.extrude)
		items[i] = layout.Item{W: v.extent(r.Width, extrude), H: v.extent(r.Height, extrude), Rotate: s.rotate && a.Options.Rotation != spec.NoRotation}
		if root := groups.root(i); root != i {
			items[i].Group, items[root].Group = root+1, root+1
		}
	}
	return items
}

// splitRuns counts the runs that lie on more than one page.
func (v *variant) splitRuns(runs []int) int {
	split := map[int]bool{}
	for frame, run := range runs {
		if v.Places[v.slotOf[frame]].Page != v.Places[v.slotOf[run]].Page {
			split[run] = true
		}
	}
	return len(split)
}
