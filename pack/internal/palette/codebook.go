package palette

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// codebook is a palette in the making. It has an entry of every kind that the picture has.
type codebook struct {
	*space
	entries []entry
}

type entry struct {
	at     point
	colour uint32
	kind   kind
	// others holds distance<<8 | index for every other entry, nearest first.
	others []int64
}

// move puts each entry that has any mass at its centre, and reports whether one was elsewhere.
func (b *codebook) move(masses *[maxColours]mass) (moved bool) {
	for i := range b.entries {
		e := &b.entries[i]
		if masses[i].count > 0 {
			colour := b.colour(masses[i].centre(), e.kind)
			moved = moved || colour != e.colour
			e.colour, e.at = colour, b.point(colour)
		}
	}
	return moved
}

// link prepares for nearest.
func (b *codebook) link() {
	for i := range b.entries {
		e := &b.entries[i]
		e.others = make([]int64, 0, len(b.entries)-1)
		for j := range b.entries {
			if j != i {
				e.others = append(e.others, b.rank(e, uint8(j)))
			}
		}
		slices.Sort(e.others)
	}
}

// relink is link after the entries have moved a little. Their order is then nearly right, so
// sorting by insertion is quickest.
func (b *codebook) relink() {
	for i := range b.entries {
		e := &b.entries[i]
		others := e.others
		for j, old := range others {
			rank := b.rank(e, uint8(old))
			for ; j > 0 && others[j-1] > rank; j-- {
				others[j] = others[j-1]
			}
			others[j] = rank
		}
	}
}

// rank returns the item of e.others for another entry.
func (b *codebook) rank(e *entry, other uint8) int64 {
	return int64(e.at.distance(b.entries[other].at))<<8 | int64(other)
}

// nearest returns the entry nearest to p among those that serve its kind. A good guess makes it
// quick, since a better entry is less than twice as far from the guess as p is. Ties go to the
// lowest index, so the answer does not depend on the guess.
func (b *codebook) nearest(p point, k kind, guess uint8) uint8 {
	if !b.entries[guess].kind.serves(k) {
		guess = uint8(slices.IndexFunc(b.entries, func(e entry) bool { return e.kind == k }))
	}
	least := p.distance(b.entries[guess].at)
	others := b.entries[guess].others
	for i := 0; i < len(others) && others[i]>>8 <= 4*int64(least); i++ {
		index := uint8(others[i])
		e := &b.entries[index]
		d := p.distance(e.at)
		if (d < least || d == least && index < guess) && e.kind.serves(k) {
			guess, least, others, i = index, d, e.others, -1
		}
	}
	return guess
}

// assign gives each pixel of m its nearest entry.
func (b *codebook) assign(ctx context.Context, indexes []byte, m *raster.Image) {
	const piece = 1 << 18
	parallel.For((len(indexes)+piece-1)/piece, func(n int) {
		// A slot is shared by colours that are close, so even a miss gives a good guess.
		var recent [1 << 14]struct {
			colour uint32
			index  uint8
			filled bool
		}
		var index uint8
		for i := n * piece; i < min((n+1)*piece, len(indexes)); i++ {
			if i%checkEvery == 0 && parallel.Yield(ctx) != nil {
				return
			}
			c := colourAt(m, i)
			slot := &recent[c&0xfcfcfcfc*0x9e3779b1>>18]
			if slot.filled && slot.colour == c {
				index = slot.index
			} else {
				if slot.filled && (slot.colour^c)&0xfcfcfcfc == 0 {
					index = slot.index
				}
				index = b.nearest(b.point(c), kindOf(c), index)
				slot.colour, slot.index, slot.filled = c, index, true
			}
			indexes[i] = index
		}
	})
}

// refit moves each entry to the centre of the pixels that have it.
func (b *codebook) refit(ctx context.Context, indexes []byte, m *raster.Image) {
	var masses [maxColours]mass
	for i, index := range indexes {
		if i%checkEvery == 0 && parallel.Yield(ctx) != nil {
			return
		}
		masses[index].add(b.point(colourAt(m, i)), 1)
	}
	b.move(&masses)
}
