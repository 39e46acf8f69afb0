package pack

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// slot is a rectangle to be placed: a picture that one or more frames show. Slots are in the
// order of their first frames, so ties in the layout break by frame key.
type slot struct {
	frame int // the first that shows it
	manner
	ring   raster.Margins // by the sides of the upright picture
	shared bool
}

// slotting is the slots of an atlas at one scale.
type slotting struct {
	align  int // as Options.Alignment gives it
	slots  []slot
	slotOf []int // by frame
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

// findRuns returns, for each frame, the first frame of those it should share a page with.
func (a *arranger) findRuns() []int {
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

// sharing has, for each frame, the first frame that shares its slot.
type sharing []int

// shareBy has the frames that have equal keys share.
func shareBy[K comparable](frames int, keyOf func(frame int) K) sharing {
	return shareAmong(frames, upTo(frames), keyOf)
}

// shareAmong is shareBy for some of the frames, in order. The others share with none.
func shareAmong[K comparable](frames int, some []int, keyOf func(frame int) K) sharing {
	s, first := upTo(frames), make(map[K]int, len(some))
	for _, i := range some {
		key := keyOf(i)
		if twin, found := first[key]; found {
			s[i] = twin
		} else {
			first[key] = i
		}
	}
	return s
}

// sharers returns the frames that are not alone in their slots, in order.
func (s sharing) sharers() []int {
	shares := longRuns(s)
	return slices.DeleteFunc(upTo(len(s)), func(i int) bool { return shares[i] == 0 })
}

// fills reports whether s, which may come from a cache, makes just so many slots.
func (s sharing) fills(slots int) bool {
	for i, first := range s {
		if first < 0 || first > i || s[first] != first {
			return false
		}
		if first == i {
			slots--
		}
	}
	return slots == 0
}

// twins returns which frames may share a slot at one scale.
func (a *arranger) twins(scale int) sharing {
	frames := a.plan.Frames
	switch {
	case a.Options.Layout == spec.LayoutGrid:
		return upTo(len(frames))
	case !a.Options.Dedupe:
		return shareBy(len(frames), func(i int) [2]int { return [2]int{frames[i].File, frames[i].Sub} })
	}
	return a.shareByLook(scale)
}

// shareByLook is shareBy for looks, and five times as fast: a digest needs no hashing to find its
// place in a table.
func (a *arranger) shareByLook(scale int) sharing {
	s := make(sharing, len(a.plan.Frames))
	firsts := make([]int32, 2<<bits.Len(uint(len(s)))) // one more than a frame, or 0
	mask := uint32(len(firsts) - 1)
	for i := range s {
		own := &a.piece(i, scale).look
		at := binary.LittleEndian.Uint32(own.pictures[:]) & mask
		for firsts[at] != 0 && a.piece(int(firsts[at]-1), scale).look != *own {
			at = (at + 1) & mask
		}
		if firsts[at] == 0 {
			firsts[at] = int32(i + 1)
		}
		s[i] = int(firsts[at] - 1)
	}
	return s
}

// longRuns returns, for each frame, a number that only the frames of its run have, or 0 if it is alone.
func longRuns(runs []int) []int {
	long := make([]int, len(runs))
	for frame, run := range runs {
		if frame != run {
			long[frame], long[run] = run+1, run+1
		}
	}
	return long
}

// variantOf gives each frame its slot at one scale.
func (a *arranger) variantOf(scale int, p placement) variant {
	v := variant{placement: p, slotting: slotting{a.Options.Alignment(), make([]slot, 0, len(p.sharing)), make([]int, len(p.sharing))}}
	for i, first := range p.sharing {
		if first == i {
			v.slotOf[i], v.slots = len(v.slots), append(v.slots, slot{frame: i, manner: a.piece(i, scale).manner})
		} else {
			v.slotOf[i] = v.slotOf[first]
			v.slots[v.slotOf[i]].shared = true
		}
	}
	a.addRings(scale, &v)
	return v
}

// items returns the slots as the layout sees them. A group's number is one more than its first slot.
func (a *arranger) items(scale int, v *variant) []layout.Item {
	groups := newSets(len(v.slots))
	for frame, run := range a.runs {
		if frame != run {
			groups.join(v.slotOf[frame], v.slotOf[run])
		}
	}
	items := make([]layout.Item, len(v.slots))
	for i := range v.slots {
		items[i] = a.itemOf(v, a.piece(v.slots[i].frame, scale))
		if root := groups.root(i); root != i {
			items[i].Group, items[root].Group = root+1, root+1
		}
	}
	return items
}

// itemOf returns the slot that holds a piece, outside any group.
func (a *arranger) itemOf(v *variant, p *piece) layout.Item {
	extrude := int(p.extrude)
	return layout.Item{
		W: v.extent(int(p.w), extrude), H: v.extent(int(p.h), extrude),
		Rotate: p.rotate && a.Options.Rotation != spec.NoRotation, Class: int(p.sampling),
	}
}

// groupBy returns the numbers below n, in order, under the key of each.
func groupBy(n, keys int, keyOf func(i int) int) [][]int {
	counts := make([]int, keys)
	for i := range n {
		counts[keyOf(i)]++
	}
	lists, room := make([][]int, keys), make([]int, n)
	for key, count := range counts {
		lists[key], room = room[:0:count], room[count:]
	}
	for i := range n {
		key := keyOf(i)
		lists[key] = append(lists[key], i)
	}
	return lists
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
