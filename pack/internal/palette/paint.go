package palette

import (
	"context"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	batchPixels = 2048 // go through every stage while they are in the cache
	recentBits  = 15
)

// painter gives indexes to the pixels of one strip of a picture.
type painter struct {
	matcher
	copier
	points [batchPixels]point
	masses [maxColours]mass
}

var painters = sync.Pool{New: func() any { return new(painter) }}

// paint gives each pixel of m the entry that is best at a price for bits, and returns the mass of each entry's pixels.
func (b *codebook) paint(ctx context.Context, indexes []byte, m *raster.Image, price int64, costs *copyCosts) *[maxColours]mass {
	tariff := newTariff(b, price, costs)
	var total [maxColours]mass
	var adding sync.Mutex
	strips := costs.strips(m)
	parallel.For(strips, func(n int) {
		start, end := m.H*n/strips*m.W, m.H*(n+1)/strips*m.W
		p := painters.Get().(*painter)
		defer painters.Put(p)
		p.matcher.reset(b)
		p.copier.reset(tariff, indexes[start:end], m.W)
		p.paintStrip(ctx, m.Pix[4*start:4*end])
		adding.Lock()
		defer adding.Unlock()
		for i := range total {
			total[i].merge(&p.masses[i], 1)
		}
	})
	return &total
}

func (p *painter) paintStrip(ctx context.Context, pixels []byte) {
	clear(p.masses[:])
	for start := 0; start < len(p.indexes) && parallel.Yield(ctx) == nil; start += batchPixels {
		end := min(start+batchPixels, len(p.indexes))
		batch, indexes, points := pixels[4*start:4*end], p.indexes[start:end], p.points[:end-start]
		p.assign(indexes, batch)
		p.book.points(points, batch)
		if p.price > 0 {
			p.favourCopies(points, start)
		}
		p.weigh(indexes, points, batch)
	}
}

// weigh adds each point to the mass of its index.
func (p *painter) weigh(indexes []byte, points []point, pixels []byte) {
	for i := 0; i < len(points); i += block {
		if i+block < len(points) && wordAt(indexes, i) == wordAt(indexes, i+1) && [4 * block]byte(pixels[4*i:]) == [4 * block]byte(pixels[4*i+4:]) {
			p.masses[indexes[i]].add(points[i], block)
			continue
		}
		for j, index := range indexes[i:min(i+block, len(points))] {
			p.masses[index].add(points[i+j], 1)
		}
	}
}

// matcher finds the nearest entries, and remembers them for recent colours.
type matcher struct {
	book *codebook
	// A colour's hash picks a slot by its high bits. The slot holds the other bits, a one, and the index.
	recent [1 << recentBits]uint32
}

func (m *matcher) reset(b *codebook) {
	m.book = b
	clear(m.recent[:])
}

// assign gives each four-byte pixel its nearest entry.
func (m *matcher) assign(indexes, pixels []byte) {
	var index uint8
	for i := 0; i < len(indexes); {
		if i > 0 && i+block <= len(indexes) && [4 * block]byte(pixels[4*i:]) == [4 * block]byte(pixels[4*i-4:]) {
			end := runEnd(pixels, i)
			fill(indexes[i:end], index)
			i = end
			continue
		}
		for end := min(i+block, len(indexes)); i < end; i++ {
			c := colourAt(pixels, i)
			hash := c * colourHash
			slot, tag := &m.recent[hash>>(32-recentBits)], hash<<recentBits|1<<8
			if *slot&^255 != tag {
				*slot = tag | uint32(m.book.nearest(m.book.point(c), kindOf(c), index))
			}
			index = uint8(*slot)
			indexes[i] = index
		}
	}
}
