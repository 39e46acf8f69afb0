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
		addMasses(&total, &p.masses, &adding)
	})
	return &total
}

// addMasses adds one worker's masses to the total, which the lock guards.
func addMasses(total, own *[maxColours]mass, lock *sync.Mutex) {
	lock.Lock()
	defer lock.Unlock()
	for i := range total {
		total[i].merge(&own[i], 1)
	}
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
		p.weigh(indexes, points)
	}
}

// weigh adds each point to the mass of its index.
func (p *painter) weigh(indexes []byte, points []point) {
	for ; len(points) >= block; indexes, points = indexes[block:], points[block:] {
		b := (*[block]point)(points)
		if wordAt(indexes, 0) == uint64(indexes[0])*everyByte {
			sum := b[0].word() + b[1].word() + b[2].word() + b[3].word() + b[4].word() + b[5].word() + b[6].word() + b[7].word()
			p.masses[indexes[0]].addWord(sum, block)
			continue
		}
		for i, index := range indexes[:block] {
			p.masses[index].add(b[i], 1)
		}
	}
	for i, at := range points {
		p.masses[indexes[i]].add(at, 1)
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
		if i > 0 && i+block <= len(indexes) && isFlat(pixels[4*i:], colourAt(pixels, i-1)) {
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
