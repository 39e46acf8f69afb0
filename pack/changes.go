package pack

import "slices"

// Changes lists frame keys by what happened to them. No list is nil.
type Changes struct {
	Added   []string
	Changed []string // other pixels, size, trim, pivot, nine-slice, padding, slices or points
	Moved   []string // the same picture at another place
	Removed []string
}

// Since compares a with an earlier result of Draw, which may be nil.
func (a *Atlas) Since(old *Atlas) Changes {
	c := Changes{Added: []string{}, Changed: []string{}, Moved: []string{}, Removed: []string{}}
	kept := 0
	named := a.named()
	for _, i := range a.mayDifferFrom(old) {
		if i >= len(named) {
			break
		}
		f := &named[i]
		position, existed := i, old != nil
		if existed && old.plan != a.plan {
			position, existed = old.plan.Position[f.Key]
		}
		if !existed {
			c.Added = append(c.Added, f.Key)
			continue
		}
		kept++
		if old.plan == a.plan && a.isAsIn(old, i) {
			continue
		}
		then, now := old.describe(0, position), a.describe(0, i)
		was, is := &old.frame(position).Cuts[0], &a.frame(i).Cuts[0]
		switch {
		case !slices.Equal(was.Pictures, is.Pictures), then.Source != now.Source,
			then.Offset != now.Offset, !equal(then.Pivot, now.Pivot), !was.Equal(&is.Marks):
			c.Changed = append(c.Changed, f.Key)
		case then.Page != now.Page, then.Frame != now.Frame, then.Rotated != now.Rotated:
			c.Moved = append(c.Moved, f.Key)
		}
	}
	if old != nil && old.plan != a.plan && kept < len(old.named()) {
		for _, f := range old.named() {
			if _, stays := a.plan.Position[f.Key]; !stays {
				c.Removed = append(c.Removed, f.Key)
			}
		}
	}
	return c
}

// mayDifferFrom returns the frames that have to be compared with an earlier result, which may be
// nil. After a recolour, those are the frames of a few sources.
func (a *Atlas) mayDifferFrom(old *Atlas) []int {
	if old == nil || old.plan != a.plan || !a.variants[0].placesAsIn(&old.variants[0]) {
		return upTo(len(a.plan.Frames))
	}
	return a.framesOf(slices.Collect(a.sources.Unshared(old.sources)))
}

// placesAsIn is a quick test that v has taken over the very lists that place another's frames.
func (v *variant) placesAsIn(other *variant) bool {
	return len(v.Places) > 0 && len(other.Places) > 0 && &v.Places[0] == &other.Places[0] && &v.slotOf[0] == &other.slotOf[0]
}

// isAsIn is a quick test that frame i has the source and the place that it has in a result with the same plan.
func (a *Atlas) isAsIn(old *Atlas, i int) bool {
	file, was, now := a.plan.Frames[i].File, &old.variants[0], &a.variants[0]
	return old.sources.At(file).key == a.sources.At(file).key && was.Places[was.slotOf[i]] == now.Places[now.slotOf[i]]
}

func equal[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }
