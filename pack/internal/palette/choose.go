package palette

import (
	"context"
	"math/bits"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const (
	entryBits = 40 // what one more entry adds to a file
	startCost = 3  // sixteenths of a bit that a split adds to each start
	refinings = 8
)

// cluster is the cells that share an entry, with the best way found to split them.
type cluster struct {
	cells  []cell
	first  int   // how many of the cells go to the first half
	profit int64 // the error that splitting removes, less the price of the bits that it adds
}

// choose returns the entries for the cells. It splits clusters for as long as that pays, and then
// moves each entry to the centre of the cells that are nearest to it.
func choose(ctx context.Context, cells []cell, s *space, price int64) *codebook {
	var clusters []cluster
	rest := cells
	for _, k := range []kind{hidden, translucent, opaque} {
		n := partition(rest, func(c *cell) bool { return c.kind == k })
		if n > 0 {
			clusters = append(clusters, newCluster(rest[:n], price))
		}
		rest = rest[n:]
	}
	for len(clusters) < maxColours && parallel.Yield(ctx) == nil {
		best := 0
		for i := range clusters {
			if clusters[i].profit > clusters[best].profit {
				best = i
			}
		}
		c := clusters[best]
		if c.profit <= 0 {
			break
		}
		clusters[best] = newCluster(c.cells[:c.first], price)
		clusters = append(clusters, newCluster(c.cells[c.first:], price))
	}

	book := &codebook{space: s, entries: make([]entry, len(clusters))}
	var masses [maxColours]mass
	for i, c := range clusters {
		book.entries[i].kind = c.cells[0].kind
		masses[i] = massOf(c.cells)
		for j := range c.cells {
			c.cells[j].entry = uint8(i)
		}
	}
	book.move(&masses)
	book.link()
	for round := 0; round < refinings && parallel.Yield(ctx) == nil; round++ {
		clear(masses[:])
		for i := range cells {
			c := &cells[i]
			c.entry = book.nearest(c.at, c.kind, c.entry)
			masses[c.entry].add(c.at, int64(c.count))
		}
		if !book.move(&masses) {
			break
		}
		book.relink()
	}
	return book
}

// newCluster cuts the cells across their longest axis, and then lets each choose the nearer half.
func newCluster(cells []cell, price int64) cluster {
	whole := massOf(cells)
	through := whole.centre()
	axis := longestAxis(cells, through)
	c := cluster{cells: cells}
	var a, b mass
	for range 3 {
		threshold := through.dot(axis)
		c.first = partition(cells, func(c *cell) bool { return c.at.dot(axis) > threshold })
		if c.first == 0 || c.first == len(cells) {
			return c
		}
		a, b = massOf(cells[:c.first]), massOf(cells[c.first:])
		axis = a.centre().minus(b.centre())
		through = b.centre().plus(point{axis.r / 2, axis.g / 2, axis.b / 2, axis.a / 2})
	}
	var starts int64
	for i := range cells {
		starts += int64(cells[i].starts)
	}
	gain := a.count*int64(a.centre().distance(whole.centre())) + b.count*int64(b.centre().distance(whole.centre()))
	c.profit = gain - price*(entryBits+starts*startCost/16)
	return c
}

// longestAxis returns the direction in which the cells spread most, by power iteration from the
// cell that adds most to their error.
func longestAxis(cells []cell, centre point) point {
	var axis point
	var worst int64
	for i := range cells {
		spread := int64(cells[i].at.distance(centre)) * int64(cells[i].count)
		if spread > worst {
			worst, axis = spread, cells[i].at.minus(centre)
		}
	}
	for range 3 {
		var sum mass
		for i := range cells {
			offset := cells[i].at.minus(centre)
			sum.add(offset, offset.dot(axis)*int64(cells[i].count)>>4)
		}
		largest := max(sum.r, -sum.r, sum.g, -sum.g, sum.b, -sum.b, sum.a, -sum.a)
		if largest == 0 {
			break
		}
		shift := max(bits.Len64(uint64(largest))-8, 0)
		axis = point{int32(sum.r >> shift), int32(sum.g >> shift), int32(sum.b >> shift), int32(sum.a >> shift)}
	}
	return axis
}

func massOf(cells []cell) (m mass) {
	for i := range cells {
		m.add(cells[i].at, int64(cells[i].count))
	}
	return m
}

// partition moves the cells that pass the test to the front, and returns how many they are.
func partition(cells []cell, test func(*cell) bool) (n int) {
	for i := range cells {
		if test(&cells[i]) {
			cells[i], cells[n] = cells[n], cells[i]
			n++
		}
	}
	return n
}
