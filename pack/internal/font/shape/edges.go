package shape

import "slices"

// An edge is a stretch of the boundary that has one colour.
type edge struct {
	next int32 // the edge beyond the corner at its end; its own index if there is no corner
}

// edgesOf splits a boundary at its corners, and wherever it has turned by a right angle. So the two sides of a thin
// stroke can have different colours even if its end is round, and so can the two sides of a teardrop's tip.
func edgesOf(boundary []segment) (strokes []stroke, edges []edge) {
	strokes = make([]stroke, 0, len(boundary))
	for _, loop := range loops(boundary) {
		corners := cornersOf(loop)
		start, firstEdge := max(0, slices.Index(corners, true)), len(edges)
		var heading point // of the current edge, at its start
		for n := range loop {
			i := (start + n) % len(loop)
			if d := loop[i].direction(); corners[i] || d.dot(heading) <= 0 {
				heading, edges = d, append(edges, edge{next: int32(len(edges))})
			}
			s := newStroke(loop[i], len(edges)-1)
			s.cornerFrom, s.cornerTo = corners[i], corners[(i+1)%len(loop)]
			strokes = append(strokes, s)
			switch {
			case s.cornerTo && n+1 == len(loop):
				edges[s.edge].next = int32(firstEdge)
			case s.cornerTo:
				edges[s.edge].next++
			}
		}
	}
	return strokes, edges
}

// cornersOf says of each segment of a loop whether it starts at a corner.
func cornersOf(loop []segment) []bool {
	corners := make([]bool, len(loop))
	for i, s := range loop {
		before := loop[(i+len(loop)-1)%len(loop)]
		in, out := before.direction(), s.direction()
		smooth := before.smoothTo && s.smoothFrom && in.dot(out) > 0
		corners[i] = !smooth && isCorner(in.vec(), out.vec())
	}
	return corners
}

// loops puts the segments of a boundary in order. Where areas touch at a point, each gets its own loop.
func loops(boundary []segment) [][]segment {
	leaving := make(map[point]int, len(boundary)) // one more than the index of a segment that starts there
	another := make([]int, len(boundary))         // likewise, for the next that starts where this one does
	for i, s := range boundary {
		another[i], leaving[s.from] = leaving[s.from], i+1
	}
	var all [][]segment
	loop := make([]segment, 0, len(boundary))
	used := make([]bool, len(boundary))
	for first := range boundary {
		for i := first; !used[i]; {
			used[i] = true
			s := boundary[i]
			// As many segments leave a point as reach it.
			i = leaving[s.to] - 1
			for j := another[i] - 1; j >= 0; j = another[j] - 1 {
				s.smoothTo = false
				if turnsFurtherRight(s.direction(), boundary[j].direction(), boundary[i].direction()) {
					i = j
				}
			}
			loop = append(loop, s)
		}
		if len(loop) > 0 {
			all, loop = append(all, loop), loop[len(loop):]
		}
	}
	return all
}

// turnsFurtherRight says whether going on in direction a is a sharper turn to the right than going on in b.
func turnsFurtherRight(in, a, b point) bool {
	if aRight, bRight := in.cross(a) > 0, in.cross(b) > 0; aRight != bRight {
		return aRight
	}
	return b.cross(a) > 0
}
