package linefit

import "math/bits"

// Partition splits a block into two or three sets. With two, the last is empty.
type Partition struct {
	Sets [3]Set
	ID   uint16 // what the format calls it
}

// Candidate is a partition and about the error that it would give.
type Candidate struct {
	*Partition
	Estimate int64
}

// Rank fills best with the most promising partitions, the best first. It weighs only the given
// number, taking those most like the block's clusters of colour. All must have as many sets.
func (m *Moments) Rank(p *Pixels, partitions []Partition, weigh int, best []Candidate) {
	for i := range best {
		best[i] = Candidate{Estimate: Impossible}
	}
	var unlike [1024]uint8
	p.compare(partitions, unlike[:len(partitions)])
	var counts [32]int
	for _, u := range unlike[:len(partitions)] {
		counts[u&31]++
	}
	limit := uint8(0)
	for limit < 16 && counts[limit] < weigh {
		weigh -= counts[limit]
		limit++
	}
	for i, u := range unlike[:len(partitions)] {
		if u > limit || u == limit && weigh == 0 {
			continue
		}
		if u == limit {
			weigh--
		}
		m.consider(&partitions[i], best)
	}
}

func (m *Moments) consider(p *Partition, best []Candidate) {
	at := len(best) - 1
	var estimate int64
	for _, set := range p.Sets {
		if set != 0 {
			estimate += m.lineError(set, RGBA)
		}
		if estimate >= best[at].Estimate {
			return
		}
	}
	for ; at > 0 && estimate < best[at-1].Estimate; at-- {
		best[at] = best[at-1]
	}
	best[at] = Candidate{p, estimate}
}

// compare counts, for each partition, the pixels that it parts from their cluster.
func (p *Pixels) compare(partitions []Partition, unlike []uint8) {
	if partitions[0].Sets[2] == 0 {
		cluster := p.clusters(2)[0]
		for i := range partitions {
			n := bits.OnesCount16(partitions[i].Sets[0] ^ cluster)
			unlike[i] = uint8(min(n, 16-n))
		}
		return
	}
	// For each half of a set, a table holds how many of its pixels are in each cluster, a byte each.
	var halves [2][256]uint32
	for c, cluster := range p.clusters(3) {
		for ; cluster != 0; cluster &= cluster - 1 {
			i := bits.TrailingZeros16(cluster)
			halves[i/8][1<<(i%8)] = 1 << (8 * c)
		}
	}
	for set := 1; set < 256; set++ {
		halves[0][set] = halves[0][set&-set] + halves[0][set&(set-1)]
		halves[1][set] = halves[1][set&-set] + halves[1][set&(set-1)]
	}
	whole := halves[0][255] + halves[1][255]
	for i := range partitions {
		sets := &partitions[i].Sets
		a := halves[0][sets[0]&255] + halves[1][sets[0]>>8]
		b := halves[0][sets[1]&255] + halves[1][sets[1]>>8]
		c := whole - a - b
		// The three bytes of each sum are the three rotations of one way to match sets with clusters.
		forwards := a + (b>>8 | b<<16) + (c>>16 | c<<8)
		backwards := a + (c>>8 | c<<16) + (b>>16 | b<<8)
		alike := max(forwards&255, forwards>>8&255, forwards>>16&255, backwards&255, backwards>>8&255, backwards>>16&255)
		unlike[i] = uint8(16 - alike)
	}
}

// clusters groups the pixels by colour. It starts from pixels that are far apart, and moves each
// centre to the mean of its group once.
func (p *Pixels) clusters(count int) (sets [3]Set) {
	var centres [3]Color
	var distance [16]int32
	from := p.mean(All)
	for c := range count {
		farthest := 0
		for i := range p.shown {
			d := squaredDistance(&p.shown[i], &from)
			if c < 2 || d < distance[i] {
				distance[i] = d
			}
			if distance[i] > distance[farthest] {
				farthest = i
			}
		}
		from = p.shown[farthest]
		centres[c] = from
	}
	sets = p.group(centres[:count])
	for c, set := range sets {
		if set != 0 {
			centres[c] = p.mean(set)
		}
	}
	return p.group(centres[:count])
}

func (p *Pixels) group(centres []Color) (sets [3]Set) {
	for i := range p.shown {
		nearest := int32(1 << 30)
		for c := range centres {
			nearest = min(nearest, squaredDistance(&p.shown[i], &centres[c])<<2|int32(c))
		}
		sets[nearest&3] |= 1 << i
	}
	return sets
}

func (p *Pixels) mean(set Set) Color {
	var r, g, b, a, n int32
	for ; set != 0; set &= set - 1 {
		c := &p.shown[bits.TrailingZeros16(set)&15]
		r, g, b, a, n = r+c[0], g+c[1], b+c[2], a+c[3], n+1
	}
	return Color{r / n, g / n, b / n, a / n}
}

func squaredDistance(x, y *Color) int32 {
	r, g, b, a := x[0]-y[0], x[1]-y[1], x[2]-y[2], x[3]-y[3]
	return r*r + g*g + b*b + a*a
}
