package vp8l

import (
	"context"
	"math"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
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

// eachChunk calls do for parts of a length, on all cores.
func eachChunk(length int, do func(from, to int)) {
	const chunk = 1 << 17
	parallel.For((length-1)/chunk+1, func(i int) { do(i*chunk, min((i+1)*chunk, length)) })
}

// usedValues returns the bytes that occur in pix.
func usedValues(pix []byte) (all [256]bool) {
	var mutex sync.Mutex
	eachChunk(len(pix), func(from, to int) {
		var used [256]bool
		rest := pix[from:to]
		before := uint64(pix[from]) + 1 // which is not the first word
		for ; len(rest) >= 8; rest = rest[8:] {
			if word := le.Uint64(rest); word != before {
				used[rest[0]], used[rest[1]], used[rest[2]], used[rest[3]] = true, true, true, true
				used[rest[4]], used[rest[5]], used[rest[6]], used[rest[7]] = true, true, true, true
				before = word
			}
		}
		for _, value := range rest {
			used[value] = true
		}
		mutex.Lock()
		defer mutex.Unlock()
		for value := range all {
			all[value] = all[value] || used[value]
		}
	})
	return all
}

// renumber sets each byte of dst to the entry of the table for that of src.
func renumber(dst, src []byte, table *[256]byte) {
	eachChunk(len(src), func(from, to int) {
		out := dst[from:to]
		for i, value := range src[from:to] {
			out[i] = table[value]
		}
	})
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
	renumber(out.Pix, m.Pix, &moved)
	return out, out.Palette[:len(colours)]
}
