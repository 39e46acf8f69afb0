package layout

import "math/bits"

// occupancy tells whether a rectangle overlaps any added before, by looking only at those in the
// cells it covers.
type occupancy struct {
	shiftX, shiftY int
	columns        int
	heads          []int32 // per cell: its newest entry, or 0
	entries        []cellEntry
	rects          []rect
}

type cellEntry struct{ rect, next int32 }

// newOccupancy suits about n rectangles of meanW by meanH that lie within w by h.
func newOccupancy(w, h, n, meanW, meanH int) occupancy {
	o := occupancy{shiftX: bits.Len(uint(meanW)), shiftY: bits.Len(uint(meanH))}
	for (w>>o.shiftX+1)*(h>>o.shiftY+1) > 4*n+1 {
		o.shiftX++
		o.shiftY++
	}
	o.columns = w>>o.shiftX + 1
	o.heads = make([]int32, o.columns*(h>>o.shiftY+1))
	o.entries = make([]cellEntry, 1, 4*n+1)
	o.rects = make([]rect, 0, n)
	return o
}

// add records r, unless it overlaps another.
func (o *occupancy) add(r rect) bool {
	x0, x1 := int(r.x0)>>o.shiftX, int(r.x1-1)>>o.shiftX
	y0, y1 := int(r.y0)>>o.shiftY, int(r.y1-1)>>o.shiftY
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			for e := o.heads[y*o.columns+x]; e != 0; e = o.entries[e].next {
				// All four are negative only on an overlap; one branch is easier to predict than four.
				if u := o.rects[o.entries[e].rect]; (r.x0-u.x1)&(u.x0-r.x1)&(r.y0-u.y1)&(u.y0-r.y1) < 0 {
					return false
				}
			}
		}
	}
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			head := &o.heads[y*o.columns+x]
			o.entries = append(o.entries, cellEntry{rect: int32(len(o.rects)), next: *head})
			*head = int32(len(o.entries) - 1)
		}
	}
	o.rects = append(o.rects, r)
	return true
}
