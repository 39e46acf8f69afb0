package pack

import "slices"

// Changes lists frame keys by what happened to them. No list is nil.
type Changes struct {
	Added   []string
	Changed []string // other pixels, size, trim, pivot or nine-slice
	Moved   []string // the same picture at another place
	Removed []string
}

// Since compares a with an earlier result of Build, which may be nil.
func (a *Atlas) Since(old *Atlas) Changes {
	c := Changes{Added: []string{}, Changed: []string{}, Moved: []string{}, Removed: []string{}}
	kept := 0
	for i, f := range a.plan.Frames {
		was, existed := i, old != nil
		if existed && old.plan != a.plan {
			was, existed = old.plan.Position[f.Key]
		}
		if !existed {
			c.Added = append(c.Added, f.Key)
			continue
		}
		kept++
		then, now := old.describe(0, was), a.describe(0, i)
		switch {
		case !slices.Equal(old.frame(was).Cuts[0].Pictures, a.frame(i).Cuts[0].Pictures), then.Source != now.Source,
			then.Offset != now.Offset, !equal(then.Pivot, now.Pivot), !equal(then.NineSlice, now.NineSlice):
			c.Changed = append(c.Changed, f.Key)
		case then.Page != now.Page, then.Frame != now.Frame, then.Rotated != now.Rotated:
			c.Moved = append(c.Moved, f.Key)
		}
	}
	if old != nil && kept < len(old.plan.Frames) {
		for _, f := range old.plan.Frames {
			if _, stays := a.plan.Position[f.Key]; !stays {
				c.Removed = append(c.Removed, f.Key)
			}
		}
	}
	return c
}

func equal[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }
