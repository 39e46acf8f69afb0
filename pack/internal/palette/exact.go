package palette

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// colourHash is an odd multiplier with well-mixed bits.
const colourHash = 0x9e3779b1

const setBits = 11

// colourSet numbers up to maxColours colours in the order that they come.
type colourSet struct {
	colours raster.Palette
	size    int
	slots   [1 << setBits]uint16 // by hash, a place in colours + 1
}

// slot returns the one that has c, or else the empty one that is to take it.
func (s *colourSet) slot(c uint32) *uint16 {
	for i := c * colourHash >> (32 - setBits); ; i++ {
		slot := &s.slots[i%(1<<setBits)]
		if *slot == 0 || s.colours[uint8(*slot-1)] == c {
			return slot
		}
	}
}

// add returns the number of c, or false if there is no room for it.
func (s *colourSet) add(c uint32) (uint8, bool) {
	slot := s.slot(c)
	if *slot == 0 {
		if s.size == maxColours {
			return 0, false
		}
		s.colours[s.size] = c
		s.size++
		*slot = uint16(s.size)
	}
	return uint8(*slot - 1), true
}

// addVisible adds the colours of the four-byte pixels that are not hidden, and reports whether all had room.
func (s *colourSet) addVisible(pixels []byte) bool {
	for i := 0; i < len(pixels)/4; i = runEnd(pixels, i) {
		if c := colourAt(pixels, i); kindOf(c) != hidden {
			if _, ok := s.add(c); !ok {
				return false
			}
		}
	}
	return true
}

// Exact returns the four-byte picture m as an indexed one, ordered as by Quantise, or nil if it has
// more than 256 colours.
func Exact(m *raster.Image) *raster.Image {
	// Most pictures show that they have too many before any room is taken for their indexes.
	const glance = 61
	var set colourSet
	for i := 0; i < m.W*m.H; i += glance {
		if _, ok := set.add(colourAt(m.Pix, i)); !ok {
			return nil
		}
	}
	indexes := make([]byte, m.W*m.H)
	for i := 0; i < len(indexes); {
		index, ok := set.add(colourAt(m.Pix, i))
		if !ok {
			return nil
		}
		end := runEnd(m.Pix, i)
		fill(indexes[i:end], index)
		i = end
	}
	return tidy(m, indexes, set.colours[:set.size], func(int) bool { return true })
}

// exactWhereVisible is Exact for a picture that has too many colours only under alpha 0. Those take
// the entries that are left, so that bleeding never costs a visible pixel its colour. The ones that are most often
// beside a visible pixel go first, and then the commonest. None takes an entry to spare an error that is worth
// under a quarter of a bit, at the given price.
func exactWhereVisible(m *raster.Image, s *space, price int64) *raster.Image {
	var visible colourSet
	if !visible.addVisible(m.Pix) || visible.size == maxColours {
		return nil
	}
	counts := map[uint32]int64{}
	eachHidden(m.Pix, func(c uint32, start, end int) {
		counts[c] += int64(end - start)
		for _, i := range [...]int{max(start-1, 0), min(end, m.W*m.H-1)} {
			if kindOf(colourAt(m.Pix, i)) != hidden {
				counts[c] += int64(m.W * m.H)
			}
		}
	})
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	kept := &codebook{space: s}
	for _, c := range colours {
		at := s.point(c)
		serves := func(e entry) bool { return int64(at.distance(e.at)) < price/4 }
		if len(kept.entries) < maxColours-visible.size && !slices.ContainsFunc(kept.entries, serves) {
			kept.entries = append(kept.entries, entry{at: at, colour: c, kind: hidden})
		}
	}
	kept.link()
	fewer := m.Crop(m.Bounds())
	eachHidden(m.Pix, func(c uint32, start, end int) {
		c = kept.entries[kept.nearest(s.point(c), hidden, 0)].colour
		for i := start; i < end; i++ {
			binary.LittleEndian.PutUint32(fewer.Pix[4*i:], c)
		}
	})
	return Exact(fewer)
}

// eachHidden calls do for each run of one colour under alpha 0.
func eachHidden(pixels []byte, do func(c uint32, start, end int)) {
	for i := 0; i < len(pixels)/4; {
		end := runEnd(pixels, i)
		if c := colourAt(pixels, i); kindOf(c) == hidden {
			do(c, i, end)
		}
		i = end
	}
}

// tidy returns a picture of the size of m, without unused and repeated colours. Opaque ones go last, where a
// PNG need not list their alpha, and like colours go together, which helps filters and predictors.
func tidy(m *raster.Image, indexes []byte, colours []uint32, used func(index int) bool) *raster.Image {
	var keys []uint64
	key := func(c uint32) uint64 {
		luma := 2*(c&255) + 5*(c>>8&255) + c>>16&255
		return uint64(c>>24<<16|luma)<<32 | uint64(c)
	}
	for i, c := range colours {
		if used(i) {
			keys = append(keys, key(c))
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	out := &raster.Image{W: m.W, H: m.H, Pix: indexes, Palette: new(raster.Palette)}
	for i, k := range keys {
		out.Palette[i] = uint32(k)
	}
	var moved [maxColours]byte
	for i, c := range colours {
		place, _ := slices.BinarySearch(keys, key(c))
		moved[i] = byte(place)
	}
	const piece = 1 << 18
	parallel.For((len(indexes)+piece-1)/piece, func(n int) {
		renumber(indexes[n*piece:min((n+1)*piece, len(indexes))], &moved)
	})
	return out
}

func renumber(indexes []byte, moved *[maxColours]byte) {
	for ; len(indexes) >= 8; indexes = indexes[8:] {
		w := (*[8]byte)(indexes)
		if wordAt(indexes, 0) == uint64(w[0])*everyByte {
			binary.LittleEndian.PutUint64(indexes, uint64(moved[w[0]])*everyByte)
			continue
		}
		w[0], w[1], w[2], w[3] = moved[w[0]], moved[w[1]], moved[w[2]], moved[w[3]]
		w[4], w[5], w[6], w[7] = moved[w[4]], moved[w[5]], moved[w[6]], moved[w[7]]
	}
	for i, index := range indexes {
		indexes[i] = moved[index]
	}
}
