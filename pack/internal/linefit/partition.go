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
	sheets []sheet
}

// sheet lays out 32 partitions for vector registers, a byte each.
type sheet struct {
	rows  [3][4][32]uint8 // the pixels that each set has in each row
	sizes [3][32]uint8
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
	for i := range best {
		best[i] = 0xffff
	}
	if !three {
		for i := range p.all {
			n := bits.OnesCount32(p.all[i].Sets[0] ^ first)
			best[i%32] = min(best[i%32], uint16(min(n, 16-n)<<10|i))
		}
		return
	}
	// For each half of a set, a table holds how many of its pixels are in each cluster, a byte each.
	var halves [2][256]uint32
	for i := range 16 {
		halves[i/8][1<<(i%8)] = 1 << (16 - 16*(first>>i&1) - 8*(second>>i&1))
	}
	for set := 1; set < 256; set++ {
		halves[0][set] = halves[0][set&-set] + halves[0][set&(set-1)]
		halves[1][set] = halves[1][set&-set] + halves[1][set&(set-1)]
	}
	whole := halves[0][255] + halves[1][255]
	for i := range p.all {
		sets := &p.all[i].Sets
		a := halves[0][sets[0]&255] + halves[1][sets[0]>>8&255]
		b := halves[0][sets[1]&255] + halves[1][sets[1]>>8&255]
		c := whole - a - b
		best[i%32] = min(best[i%32], uint16(int(min(strays(a)+strays(b)+strays(c), 15))<<10|i))
	}
}

// strays takes how many pixels a set has in each cluster, a byte each.
func strays(counts uint32) uint32 {
	x, y, z := counts&255, counts>>8&255, counts>>16
	return x + y + z - max(x, y, z) + 3*min(x, y, z)
}
