package shape

import (
	"cmp"
	"math"
	"slices"
)

// A colour has a bit for each channel in which an edge shows. Any two share one channel, and no more.
type colour uint8

var palette = []colour{0b011, 0b101, 0b110}

const (
	sweeps = 3
	// Two edges are rivals at each pixel that has both within closeRange, with a weight of up to 225.
	closeRange   = 1.5
	cornerWeight = 400
)

// A rival is an edge that should not have some other edge's colour.
type rival struct {
	edge   int32
	weight int32
}

// chooseColours gives different colours to the edges at each corner, which makes it sharp, and as far as it can to
// other edges that lie close together, which keeps thin strokes and gaps open.
func chooseColours(edges []edge, around []neighbours) []colour {
	rivals := rivalsOf(edges, around)
	colours := make([]colour, len(edges))
	// Each edge takes the colour that its rivals have least of. Later sweeps let it heed those after it.
	for range sweeps {
		for e := range colours {
			var taken [1 << 3]int32
			for _, r := range rivals[e] {
				taken[colours[r.edge]] += r.weight
			}
			colours[e] = slices.MinFunc(palette, func(a, b colour) int { return cmp.Compare(taken[a], taken[b]) })
		}
	}
	return colours
}

func rivalsOf(edges []edge, around []neighbours) [][]rival {
	rivals := make([][]rival, len(edges))
	add := func(a, b, weight int32) {
		for _, pair := range [2][2]int32{{a, b}, {b, a}} {
			list := &rivals[pair[0]]
			if i := slices.IndexFunc(*list, func(r rival) bool { return r.edge == pair[1] }); i >= 0 {
				(*list)[i].weight += weight
			} else {
				*list = append(*list, rival{pair[1], weight})
			}
		}
	}
	for i, e := range edges {
		if e.next != int32(i) {
			add(int32(i), e.next, cornerWeight)
		}
	}
	for i := range around {
		near := around[i].edges[:around[i].count]
		for j := 1; j < len(near); j++ {
			closeness := closeRange - math.Abs(near[j].distance())
			if closeness <= 0 {
				break
			}
			for _, nearer := range near[:j] {
				add(nearer.edge, near[j].edge, int32(100*closeness*closeness))
			}
		}
	}
	return rivals
}
