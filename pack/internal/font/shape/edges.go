package shape

import "slices"

// An edge is a stretch of the boundary with no corner within it.
type edge struct {
	next int32 // the edge beyond the corner at its end; its own index if there is no corner
}

// edgesOf splits a boundary at its corners.
func edgesOf(boundary []segment) (strokes []stroke, edges []edge) {
	strokes = make([]stroke, 0, len(boundary))
	for _, loop := range loops(boundary) {
		corners := cornersOf(loop)
		starts := corners
		switch len(corners) {
		case 0:
			starts = []int{0}
		case 1: // a teardrop, whose two ends need different colours
			starts = []int{corners[0], corners[0] + len(loop)/3, corners[0] + 2*len(loop)/3}
		}
		first := len(edges)
		for n, start := range starts {
			end := starts[0] + len(loop)
			if n+1 < len(starts) {
				end = starts[n+1]
			}
			begun := len(strokes)
			for i := start; i < end; i++ {
				strokes = append(strokes, newStroke(loop[i%len(loop)], len(edges)))
			}
			_, strokes[begun].cornerFrom = slices.BinarySearch(corners, start)
			_, strokes[len(strokes)-1].cornerTo = slices.BinarySearch(corners, end%len(loop))
			e := edge{next: int32(len(edges))}
			if strokes[len(strokes)-1].cornerTo {
				e.next = int32(first + (n+1)%len(starts))
			}
			edges = append(edges, e)
		}
	}
	return strokes, edges
}

// cornersOf returns the segments of a loop that start at a corner.
func cornersOf(loop []segment) []int {
	var corners []int
	for i, s := range loop {
		before := loop[(i+len(loop)-1)%len(loop)]
		in, out := before.direction(), s.direction()
		if smooth := before.smoothTo && s.smoothFrom && in.dot(out) > 0; !smooth && isCorner(in.vec(), out.vec()) {
			corners = append(corners, i)
		}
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
