package layout

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestGridProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, items := drawRules(t), drawItems(t, 80)
		l, columns, err := Grid(items, r)
		if err != nil {
			t.Skip(err)
		}
		var cell Item
		for _, it := range items {
			cell.W, cell.H = max(cell.W, it.W), max(cell.H, it.H)
		}
		verify(t, items, r, l)
		verify(t, repeat(len(items), cell), r, l)
		filled := make([]int, len(l.Pages))
		for i, at := range l.Places {
			k, cols := filled[at.Page], columns[at.Page]
			want := Place{Page: at.Page, X: r.Border + k%cols*(cell.W+r.Padding), Y: r.Border + k/cols*(cell.H+r.Padding)}
			if at != want || !r.StrictGroups && i > 0 && at.Page < l.Places[i-1].Page {
				t.Fatalf("item %d is at %+v, want %+v and pages in order", i, at, want)
			}
			filled[at.Page]++
		}
	})
}

func TestGridIsNearSquare(t *testing.T) {
	for n, want := range map[int]int{1: 1, 2: 2, 4: 2, 6: 3, 7: 3, 16: 4, 97: 10} {
		l, columns, err := Grid(repeat(n, Item{W: 16, H: 16}), square(2048))
		size := spec.Size{Width: 16 * want, Height: 16 * ceilDiv(n, want)}
		if err != nil || columns[0] != want || l.Pages[0] != size {
			t.Errorf("%d cells: %v columns on %v, %v; want %d on %v", n, columns, l.Pages, err, want, size)
		}
	}
}

func TestGridPageBreaks(t *testing.T) {
	for _, c := range []struct {
		name          string
		strict        bool
		groups, pages []int
	}{
		{"before a group", false, []int{0, 0, 1, 1, 1, 0}, []int{0, 0, 1, 1, 1, 1}},
		{"inside a group too long for a page", false, []int{0, 1, 1, 1, 1, 1, 2, 2, 2}, []int{0, 0, 0, 0, 1, 1, 2, 2, 2}},
		{"around a group with a stranger inside", false, []int{0, 0, 1, 0, 1}, []int{0, 0, 1, 1, 1}},
		{"scattered groups", true, []int{1, 2, 1, 2, 1, 2, 0}, []int{0, 1, 0, 1, 0, 1, 1}},
	} {
		items := generate(len(c.groups), func(i int, _ *random) Item { return Item{W: 8, H: 8, Group: c.groups[i]} })
		r := square(16)
		r.StrictGroups = c.strict
		l, _, err := Grid(items, r)
		var pages []int
		for _, at := range l.Places {
			pages = append(pages, at.Page)
		}
		if err != nil || !slices.Equal(pages, c.pages) {
			t.Errorf("%s: pages %v, %v; want %v", c.name, pages, err, c.pages)
		}
	}
}
