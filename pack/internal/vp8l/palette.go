package vp8l

import (
	"context"
	"math"

	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func usedColours(m *raster.Image) []uint32 {
	if m.Palette == nil {
		return nil
	}
	used := usedValues(m.Pix)
	n := len(used)
	for !used[n-1] {
		n--
	}
	return m.Palette[:n]
}

// usedValues returns the bytes that occur in pix.
func usedValues(pix []byte) (used [256]bool) {
	used[pix[0]] = true
	before := uint64(pix[0]) * lows
	for ; len(pix) >= 8; pix = pix[8:] {
		if word := le.Uint64(pix); word != before {
			used[pix[0]], used[pix[1]], used[pix[2]], used[pix[3]] = true, true, true, true
			used[pix[4]], used[pix[5]], used[pix[6]], used[pix[7]] = true, true, true, true
			before = word
		}
	}
	for _, value := range pix {
		used[value] = true
	}
	return used
}

// writePalette stores each colour as its difference from the one before.
func writePalette(ctx context.Context, w *huffman.Writer, colours []uint32, size int) {
	w.Put(uint64(size-1), 8)
	s := newStream(size, 1, 2)
	var before uint64
	for i, c := range colours {
		le.PutUint32(s.pix[4*i:], uint32(subtract(fromRaster(uint64(c)), before)))
		before = fromRaster(uint64(c))
	}
	s.writeAside(ctx, w)
}

// reorder returns m and its colours in an order that makes the palette shorter to store: each is
// followed by the nearest of the rest.
func reorder(m *raster.Image, colours []uint32) (*raster.Image, []uint32) {
	out := &raster.Image{W: m.W, H: m.H, Pix: make([]byte, len(m.Pix)), Palette: new(raster.Palette)}
	rest := make([]byte, len(colours))
	for i := range rest {
		rest[i] = byte(i)
	}
	var moved [256]byte
	var before uint32
	for place := range colours {
		least := int64(math.MaxInt64)
		for i, index := range rest {
			step := uint32(subtract(uint64(colours[index]), uint64(before)))
			least = min(least, residualCost(step)<<8|int64(i))
		}
		nearest := &rest[least&255]
		before = colours[*nearest]
		moved[*nearest], out.Palette[place] = byte(place), before
		*nearest, rest = rest[len(rest)-1], rest[:len(rest)-1]
	}
	for i, index := range m.Pix {
		out.Pix[i] = moved[index]
	}
	return out, out.Palette[:len(colours)]
}
