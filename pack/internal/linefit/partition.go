package linefit

import "math/bits"

// Partition splits a block into up to three sets. Those that it lacks are empty.
type Partition struct {
	Sets [3]Set
	ID   uint32 // what the format calls it
}

// Whole is the partition of a block that has only one set.
var Whole = Partition{Sets: [3]Set{All}}

// Partitions is all that a format has with one number of sets.
type Partitions struct {
	all    []Partition
	sheets []sheet  // for the vector routine
	counts []counts // for its twin
}

// sheet lays out 32 partitions for vector registers, a byte each.
type sheet struct {
	rows  [3][4][32]uint8 // the pixels that each set has in each row
	sizes [3][32]uint8
}

// counts holds, for eight partitions, a byte each, how many of any pixels of a row are in their first and second sets.
type counts [2][4][16]uint64

func (c *counts) shared(set int, cluster Set) uint64 {
	return c[set][0][cluster&15] + c[set][1][cluster>>4&15] + c[set][2][cluster>>8&15] + c[set][3][cluster>>12&15]
}

func newCounts(eight []Partition) (c counts) {
	for i := range 2 * 16 {
		row, bit := &c[i/16][i%16/4], 1<<(i%4)
		var has uint64
		for n := range eight {
			has |= uint64(eight[n].Sets[i/16]>>(i%16)&1) << (8 * n)
		}
		for some := range bit {
			row[some|bit] = row[some] + has
		}
	}
	return c
}

// NewPartitions takes up to 512, which must all have as many sets.
func NewPartitions(all []Partition) *Partitions {
	p := &Partitions{sheets: make([]sheet, (len(all)+31)/32)}
	for i := range 32 * len(p.sheets) {
		p.all = append(p.all, all[i%len(all)])
		for s, set := range p.all[i].Sets {
			p.sheets[i/32].sizes[s][i%32] = uint8(bits.OnesCount32(set))
			for row := range 4 {
				p.sheets[i/32].rows[s][row][i%32] = uint8(set >> (4 * row) & 15)
			}
		}
	}
	p.counts = make([]counts, len(p.all)/8)
	for i := range p.counts {
		p.counts[i] = newCounts(p.all[8*i:][:8])
	}
	return p
}

func (p *Partitions) subsets() int {
	if p.all[0].Sets[2] == 0 {
		return 2
	}
	return 3
}

// shortlist holds, for each place in a sheet, the partition that is least unlike a block's clusters.
// Each is that measure, from 0 to 15, times 1024, plus the partition's index.
//
// With two sets, the measure counts the pixels that are parted from their cluster. With three, it
// counts those outside the largest cluster of their set. A line can pass through two clusters but
// not three, so those of a set's smallest count four times.
type shortlist [listed]uint16

const listed = 32

// compare takes the first two clusters. Any other pixels are the third.
func (p *Partitions) compare(first, second Set, best *shortlist) {
	three := p.subsets() == 3
	if useAVX2 {
		compareAVX2(p.sheets, first, second, three, best)
		return
	}
	least := [4]uint64{16 * eachByte, 16 * eachByte, 16 * eachByte, 16 * eachByte}
	var sheets [4]uint64
	inFirst, inSecond := uint64(bits.OnesCount32(first))*eachByte, uint64(bits.OnesCount32(second))*eachByte
	for i := range p.counts {
		c := &p.counts[i]
		var measure uint64
		if three {
			x0, y0, z0 := c.shared(0, first), c.shared(0, second), c.shared(0, ^(first|second))
			x1, y1, z1 := c.shared(1, first), c.shared(1, second), c.shared(1, ^(first|second))
			measure = strays(x0, y0, z0) + strays(x1, y1, z1) + strays(inFirst-x0-x1, inSecond-y0-y1, 16*eachByte-inFirst-inSecond-z0-z1)
			measure, _ = inOrder(measure, 15*eachByte)
		} else {
			parted := c.shared(0, ^first) + inFirst - c.shared(0, first)
			measure, _ = inOrder(parted, 16*eachByte-parted)
		}
		better := ^atLeast(measure, least[i&3])
		least[i&3] ^= (least[i&3] ^ measure) & better
		sheets[i&3] ^= (sheets[i&3] ^ uint64(i/4)*eachByte) & better
	}
	for i := range best {
		shift := i % 8 * 8
		best[i] = uint16(least[i/8]>>shift&15<<10|sheets[i/8]>>shift&15<<5) | uint16(i)
	}
}

// What follows works on eight numbers below 128, a byte each.

const eachByte = 0x0101_0101_0101_0101

// atLeast gives 255 where a is at least b.
func atLeast(a, b uint64) uint64 { return ((a | 128*eachByte) - b) >> 7 & eachByte * 255 }

func inOrder(a, b uint64) (less, more uint64) {
	change := (a ^ b) & atLeast(a, b)
	return a ^ change, b ^ change
}

// strays takes how many pixels a set has in each cluster.
func strays(x, y, z uint64) uint64 {
	less, more := inOrder(x, y)
	middle, _ := inOrder(more, z)
	less, middle = inOrder(less, middle)
	return middle + 4*less
}
