package palette

import (
	"context"
	"math/bits"
	"runtime"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	refinings = 6
	// maxClusters are made and then merged down, since a split cannot undo the borders of earlier ones.
	maxClusters = maxColours * 3 / 2
)

// cluster is the cells that share an entry, with the best way found to split them.
type cluster struct {
	cells  []cell
	whole  mass
	first  int   // how many of the cells go to the first half
	part   mass  // of the first half
	profit int64 // the error that splitting removes, less the price of the bits that it adds
}

// choose returns the entries for a picture. It splits clusters for as long as that pays, and then
// moves each entry to the centre of the cells that are nearest to it.
func choose(ctx context.Context, m *raster.Image, s *space, price int64) *codebook {
	cells, workers := histogram(ctx, m, s), workersFor(m)
	clusters := make([]cluster, 0, maxClusters)
	rest := cells
	for k := range kinds {
		var whole mass
		n := 0
		for i, c := range rest {
			if c.kind == k {
				whole.add(c.at, int64(c.count))
				rest[i], rest[n] = rest[n], c
				n++
			}
		}
		if n > 0 {
			clusters = append(clusters, newCluster(rest[:n], whole, price))
		}
		rest = rest[n:]
	}
	clusters = split(clusters, workers, price)

	book := &codebook{space: s, entries: make([]entry, 0, maxColours)}
	var masses [maxColours]mass
	for i, g := range merged(clusters) {
		book.entries, masses[i] = append(book.entries, entry{kind: g.kind}), g.mass
		for j := range g.cells {
			g.cells[j].entry = uint8(i)
		}
	}
	book.move(&masses)
	book.link()
	for round := 0; round < refinings && parallel.Yield(ctx) == nil; round++ {
		book.gather(&masses, cells, workers)
		if round < refinings-1 {
			book.overshoot(&masses)
		}
		if !book.move(&masses) {
			break
		}
		book.link()
	}
	return book
}

// workersFor returns how many cores are worth waking to choose the colours of m. It never changes the result.
func workersFor(m *raster.Image) int { return min(m.W*m.H>>19+1, runtime.GOMAXPROCS(0)) }

// split splits clusters while that pays, up to maxClusters. Those that pay about as well as the best go at once.
func split(clusters []cluster, workers int, price int64) []cluster {
	for {
		var best int64
		for i := range clusters {
			best = max(best, clusters[i].profit)
		}
		var chosen []int
		for i := range clusters {
			if clusters[i].profit > best/2 && len(clusters)+len(chosen) < maxClusters {
				chosen = append(chosen, i)
			}
		}
		if len(chosen) == 0 {
			return clusters
		}
		var places []int
		for _, i := range chosen {
			c := clusters[i]
			places = append(places, i, len(clusters))
			clusters[i] = cluster{cells: c.cells[:c.first], whole: c.part}
			clusters = append(clusters, cluster{cells: c.cells[c.first:], whole: c.otherPart()})
		}
		parallel.Limit(workers, len(places), func(i int) {
			c := &clusters[places[i]]
			*c = newCluster(c.cells, c.whole, price)
		})
	}
}

// gather gives each cell its nearest entry, and sets the masses of the entries.
func (b *codebook) gather(masses *[maxColours]mass, cells []cell, workers int) {
	clear(masses[:])
	var adding sync.Mutex
	parallel.For(workers, func(worker int) {
		var own [maxColours]mass
		for i, end := len(cells)*worker/workers, len(cells)*(worker+1)/workers; i < end; i++ {
			c := &cells[i]
			c.entry = b.nearest(c.at, c.kind, c.entry)
			own[c.entry].add(c.at, int64(c.count))
		}
		addMasses(masses, &own, &adding)
	})
}

// overshoot shifts each mass further from its entry. Entries creep the same way for many rounds,
// so a longer step saves about half of them.
func (b *codebook) overshoot(masses *[maxColours]mass) {
	for i, e := range b.entries {
		m := &masses[i]
		to, count := m.centre(), m.count
		*m = mass{}
		beyond := func(from, to int16) int16 { return clamp(int32(to) + int32(to-from)*7/8) }
		m.add(point{beyond(e.at.r, to.r), beyond(e.at.g, to.g), beyond(e.at.b, to.b), beyond(e.at.a, to.a)}, count)
	}
}

// newCluster cuts the cells across their longest axis, and then lets each choose the nearer half.
func newCluster(cells []cell, whole mass, price int64) cluster {
	c := cluster{cells: cells, whole: whole}
	centre := whole.centre()
	axis, starts := longestAxis(cells, centre)
	// The rounded centre will not do: it may be one heavy cell, with all others on one side.
	sum := whole.r*int64(axis.r) + whole.g*int64(axis.g) + whole.b*int64(axis.b) + whole.a*int64(axis.a)
	threshold := int32(sum / whole.count)
	if sum%whole.count < 0 {
		threshold--
	}
	var a, b point
	for pass := range 2 {
		if pass == 0 {
			c.part = massBeyond(cells, axis, threshold)
		} else {
			c.first = cut(cells, axis, threshold)
			c.part = massBeyond(cells[:c.first], axis, threshold)
		}
		if c.part.count == 0 || c.part.count == whole.count {
			return c
		}
		other := c.otherPart()
		a, b = c.part.centre(), other.centre()
		axis = a.minus(b)
		threshold = (a.dot(axis) + b.dot(axis)) / 2
	}
	gain := c.part.count*int64(a.distance(centre)) + (whole.count-c.part.count)*int64(b.distance(centre))
	c.profit = gain - price*splitBits(starts)
	return c
}

// splitBits is about what a split adds to a file. A few starts are the rim of a shape, and are
// mostly spelt out. Very many are grain, which runs and copies will cover.
func splitBits(starts int64) int64 {
	const entryBits, rimBits = 64, 250
	return entryBits + starts/8 + min(starts/3, rimBits)
}

func (c *cluster) otherPart() mass {
	other := c.whole
	other.merge(&c.part, -1)
	return other
}

// longestAxis returns the direction in which the cells spread most, by power iteration on their
// covariance, and the sum of their starts.
func longestAxis(cells []cell, centre point) (axis point, starts int64) {
	var rr, rg, rb, ra, gg, gb, ga, bb, ba, aa int64
	for i := range cells {
		c := &cells[i]
		n := int64(c.count)
		r, g, b, a := int64(c.at.r-centre.r), int64(c.at.g-centre.g), int64(c.at.b-centre.b), int64(c.at.a-centre.a)
		rr, rg, rb, ra = rr+n*r*r, rg+n*r*g, rb+n*r*b, ra+n*r*a
		gg, gb, ga = gg+n*g*g, gb+n*g*b, ga+n*g*a
		bb, ba, aa = bb+n*b*b, ba+n*b*a, aa+n*a*a
		starts += int64(c.starts)
	}
	covariance := [4][4]int64{{rr, rg, rb, ra}, {rg, gg, gb, ga}, {rb, gb, bb, ba}, {ra, ga, ba, aa}}
	widest := 0
	for i := range covariance {
		if covariance[i][i] > covariance[widest][widest] {
			widest = i
		}
	}
	// The products must fit in 63 bits.
	shift := max(bits.Len64(uint64(covariance[widest][widest]))-40, 0)
	axis = direction(covariance[widest])
	for range 4 {
		var next [4]int64
		for i, row := range covariance {
			next[i] = row[0]>>shift*int64(axis.r) + row[1]>>shift*int64(axis.g) + row[2]>>shift*int64(axis.b) + row[3]>>shift*int64(axis.a)
		}
		axis = direction(next)
	}
	return axis, starts
}

// direction shortens v to the range of a point.
func direction(v [4]int64) point {
	largest := max(v[0], -v[0], v[1], -v[1], v[2], -v[2], v[3], -v[3])
	shift := max(bits.Len64(uint64(largest))-11, 0)
	return point{int16(v[0] >> shift), int16(v[1] >> shift), int16(v[2] >> shift), int16(v[3] >> shift)}
}

// beyond is 1 if the cell lies beyond the threshold, or else 0. The side cannot be predicted, so
// a sign bit stands in for a branch.
func (c *cell) beyond(axis point, threshold int32) int {
	return int(uint32(threshold-c.at.dot(axis)) >> 31)
}

func massBeyond(cells []cell, axis point, threshold int32) mass {
	var r, g, b, a, count int64
	for i := range cells {
		c := &cells[i]
		n := int64(c.count) & -int64(c.beyond(axis, threshold))
		r, g, b, a, count = r+n*int64(c.at.r), g+n*int64(c.at.g), b+n*int64(c.at.b), a+n*int64(c.at.a), count+n
	}
	return mass{r, g, b, a, count}
}

// cut moves the cells that lie beyond the threshold to the front, and returns their number.
func cut(cells []cell, axis point, threshold int32) (n int) {
	for i := range cells {
		step := cells[i].beyond(axis, threshold)
		cells[i], cells[n] = cells[n], cells[i]
		n += step
	}
	return n
}
