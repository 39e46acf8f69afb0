package shape

import "slices"

// A colour has a bit for each channel.
type colour uint8

const (
	yellow  colour = 0b011
	magenta colour = 0b101
	cyan    colour = 0b110
	white   colour = 0b111
)

var colours = [3]colour{yellow, magenta, cyan}

// An edge is a stretch of the boundary with no corner within it. It shows in the channels of its colour.
type edge struct {
	segments             []segment
	cornerFrom, cornerTo bool
	colour               colour
}

// colouredEdges splits the boundary so that the two edges at each corner share just one channel.
func colouredEdges(boundary []segment) []edge {
	var all []edge
	for _, loop := range loops(boundary) {
		edges := edgesOf(loop)
		for i := range edges {
			if edges[i].colour == 0 {
				edges[i].colour = colours[i%2]
			}
		}
		if last := &edges[len(edges)-1]; len(edges)%2 == 1 && last.colour != white {
			last.colour = cyan
		}
		all = append(all, edges...)
	}
	return all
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

// edgesOf splits a loop at its corners. Only an edge that must be white has a colour yet.
func edgesOf(loop []segment) []edge {
	var corners []int
	for i, s := range loop {
		before := loop[(i+len(loop)-1)%len(loop)]
		in, out := before.direction(), s.direction()
		if smooth := before.smoothTo && s.smoothFrom && in.dot(out) > 0; !smooth && isCorner(in.vec(), out.vec()) {
			corners = append(corners, i)
		}
	}
	if len(corners) == 0 {
		return []edge{{segments: loop, colour: white}}
	}
	first := corners[0]
	loop = slices.Concat(loop[first:], loop[:first])
	if len(corners) == 1 { // a teardrop, whose two ends need different colours
		third := len(loop) / 3
		return []edge{
			{segments: loop[:third], cornerFrom: true},
			{segments: loop[third : len(loop)-third], colour: white},
			{segments: loop[len(loop)-third:], cornerTo: true},
		}
	}
	corners = append(corners, first+len(loop))
	edges := make([]edge, len(corners)-1)
	for i := range edges {
		edges[i] = edge{segments: loop[corners[i]-first : corners[i+1]-first], cornerFrom: true, cornerTo: true}
	}
	return edges
}
