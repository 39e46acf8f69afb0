package layout

import (
	"cmp"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// Grid puts each item, unturned, at the top left of a cell as large as the largest item. Every
// page holds its items row by row in item order; columns has each page's cells to a row.
func Grid(items []Item, r Rules) (l Layout, columns []int, err error) {
	if len(items) == 0 {
		return Layout{}, nil, nil
	}
	s := newGeometry(r)
	if err := s.check(items, false); err != nil {
		return Layout{}, nil, err
	}
	cellW, cellH := 1, 1
	for _, it := range items {
		w, h := s.padded(it, false)
		cellW, cellH = max(cellW, w), max(cellH, h)
	}
	if r.Columns > s.roomW/cellW {
		return Layout{}, nil, &ColumnsError{Need: s.side(r.Columns * cellW), Have: s.MaxW}
	}
	cells := cmp.Or(r.Columns, s.roomW/cellW) * (s.roomH / cellH)

	var pages [][]int
	if r.StrictGroups {
		pages, err = breakByGroup(items, cells)
	} else {
		pages = breakInOrder(items, cells)
	}
	if err != nil {
		return Layout{}, nil, err
	}
	if len(pages) > 1 && !r.Multipack {
		return Layout{}, nil, &OverflowError{Pages: len(pages)}
	}

	l.Places = make([]Place, len(items))
	for p, ids := range pages {
		cols, size := s.gridShape(len(ids), cellW, cellH)
		for k, i := range ids {
			l.Places[i] = Place{Page: p, X: r.Border + k%cols*cellW, Y: r.Border + k/cols*cellH}
		}
		l.Pages, columns = append(l.Pages, size), append(columns, cols)
	}
	return l, columns, nil
}

// breakInOrder cuts the items into runs, each as long as it can be without dividing a group that a
// page could hold.
func breakInOrder(items []Item, cells int) [][]int {
	ids := indexes(len(items))
	// reach[i] is the last item that item i should share a page with.
	reach := make([]int, len(items))
	for _, u := range units(items, ids) {
		if first, last := u[0], u[len(u)-1]; last-first < cells {
			reach[first] = last
		}
	}
	var pages [][]int
	for start := 0; start < len(ids); {
		end := min(start+cells, len(ids))
		for i, limit, open := start, end, 0; i < limit; i++ {
			open = max(open, reach[i])
			if open <= i {
				end = i + 1
			}
		}
		pages, start = append(pages, ids[start:end]), end
	}
	return pages
}

// breakByGroup fills pages with whole groups, taken in the order of their first items.
func breakByGroup(items []Item, cells int) ([][]int, error) {
	var pages [][]int
	for _, u := range units(items, indexes(len(items))) {
		if len(u) > cells {
			return nil, &GroupError{Group: items[u[0]].Group}
		}
		if len(pages) == 0 || len(pages[len(pages)-1])+len(u) > cells {
			pages = append(pages, nil)
		}
		pages[len(pages)-1] = append(pages[len(pages)-1], u...)
	}
	for _, ids := range pages {
		slices.Sort(ids)
	}
	return pages, nil
}

// gridShape returns the columns and size of a page of n cells. Unless the rules fix the columns,
// it is small, near square, and on a tie wide.
func (s *geometry) gridShape(n, cellW, cellH int) (columns int, size spec.Size) {
	if s.Columns > 0 {
		return s.Columns, s.size(s.Columns*cellW, ceilDiv(n, s.Columns)*cellH)
	}
	var best int64
	for cols := ceilDiv(n, s.roomH/cellH); cols <= min(n, s.roomW/cellW); cols++ {
		sz := s.size(cols*cellW, ceilDiv(n, cols)*cellH)
		long := max(sz.Width, sz.Height)
		score := area(sz.Width, sz.Height) + area(long, long)
		if columns == 0 || score < best || score == best && sz.Width > size.Width {
			columns, size, best = cols, sz, score
		}
	}
	return columns, size
}
