package palette

import (
	"slices"
)

// codebook is a palette in the making. It has an entry of every kind that the picture has.
type codebook struct {
	*space
	entries []entry
	shelves // what the vector search reads
}

type entry struct {
	at     point
	colour uint32
	kind   kind
	// others holds distance<<8 | index for every other entry, nearest first.
	others []int64
}

func (b *codebook) colours() []uint32 {
	colours := make([]uint32, len(b.entries))
	for i, e := range b.entries {
		colours[i] = e.colour
	}
	return colours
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

// linkPortable prepares for nearestPortable. Once it has, entries move only a little and their order
// stays nearly right, so sorting by insertion is quickest.
func (b *codebook) linkPortable() {
	for i := range b.entries {
		e := &b.entries[i]
		if e.others == nil {
			e.others = make([]int64, 0, len(b.entries)-1)
			for j := range b.entries {
				if j != i {
					e.others = append(e.others, b.rank(e, uint8(j)))
				}
			}
			slices.Sort(e.others)
			continue
		}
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

// nearestPortable returns the entry nearest to p among those that serve its kind. A good guess makes it
// quick, since a better entry is less than twice as far from the guess as p is. Ties go to the
// lowest index, so the answer does not depend on the guess.
func (b *codebook) nearestPortable(p point, k kind, guess uint8) uint8 {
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
