package encode

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// form is one of the ways a PNG can hold a picture's pixels exactly.
type form struct {
	colourType, depth byte
	channels          []int           // the bytes of a pixel that are kept, unless it is indexed
	palette           []uint32        // in raster's byte order
	index             map[uint32]byte // into palette
}

// forms returns the fewest channels that hold m, and a palette too if one can.
func forms(m *raster.Image) []form {
	grey, opaque, colours := true, true, map[uint32]byte{}
	last := ^binary.LittleEndian.Uint32(m.Pix)
	for p := range slices.Chunk(m.Pix, 4) {
		c := binary.LittleEndian.Uint32(p)
		if c == last {
			continue
		}
		last, grey, opaque = c, grey && p[0] == p[1] && p[1] == p[2], opaque && p[3] == 255
		if len(colours) <= 256 {
			colours[c] = 0
		}
	}
	direct := form{colourType: typeRGBA, depth: 8, channels: []int{0, 1, 2, 3}}
	switch {
	case grey && opaque:
		direct.colourType, direct.channels = typeGrey, []int{0}
	case grey:
		direct.colourType, direct.channels = typeGreyAlpha, []int{0, 3}
	case opaque:
		direct.colourType, direct.channels = typeRGB, []int{0, 1, 2}
	}
	if len(colours) > 256 {
		return []form{direct}
	}
	indexed := form{colourType: typeIndexed, depth: depthFor(len(colours)), index: colours}
	// Opaque entries go last, where tRNS need not list them; like colours go together, for the filters.
	luma := func(c uint32) uint32 { return 2*(c&255) + 5*(c>>8&255) + c>>16&255 }
	indexed.palette = slices.SortedFunc(maps.Keys(colours), func(a, b uint32) int {
		return cmp.Or(cmp.Compare(a>>24, b>>24), cmp.Compare(luma(a), luma(b)), cmp.Compare(a, b))
	})
	for i, c := range indexed.palette {
		colours[c] = byte(i)
	}
	return []form{direct, indexed}
}

// depthFor returns the fewest bits a pixel that index so many colours.
func depthFor(colours int) byte {
	depth := byte(1)
	for 1<<depth < colours {
		depth *= 2
	}
	return depth
}

// step returns how far back a filter looks for the pixel to the left.
func (f *form) step() int { return max(len(f.channels), 1) }

func (f *form) rowBytes(w int) int { return (w*f.step()*int(f.depth) + 7) / 8 }

func (f *form) shape(w int) deflate.Shape {
	return deflate.Shape{Stride: 1 + f.rowBytes(w), Step: f.step()}
}

// convert returns the rows of m in this form. If m is indexed, its palette is the form's.
func (f *form) convert(m *raster.Image) []byte {
	if f.colourType == typeRGBA || m.Palette != nil && f.depth == 8 {
		return m.Pix
	}
	n := f.rowBytes(m.W)
	out := make([]byte, 0, n*m.H)
	if f.colourType != typeIndexed {
		for p := range slices.Chunk(m.Pix, 4) {
			for _, c := range f.channels {
				out = append(out, p[c])
			}
		}
		return out
	}
	out = out[:n*m.H]
	last, index, room := f.palette[0], byte(0), make([]byte, m.W)
	for y := range m.H {
		row := room
		if m.Palette != nil {
			row = m.Pix[y*m.W:][:m.W]
		} else {
			for x := range row {
				if c := binary.LittleEndian.Uint32(m.Pix[4*(y*m.W+x):]); c != last {
					last, index = c, f.index[c]
				}
				row[x] = index
			}
		}
		packRow(out[y*n:][:n], row, f.depth)
	}
	return out
}

// packRow fills dst with indexes of depth bits each, the first in the highest bits.
func packRow(dst, indexes []byte, depth byte) {
	perByte := 8 / int(depth)
	for i := range dst {
		var packed byte
		part := indexes[i*perByte : min((i+1)*perByte, len(indexes))]
		for _, index := range part {
			packed = packed<<(depth&7) | index
		}
		dst[i] = packed << ((perByte - len(part)) * int(depth) & 7)
	}
}

// head returns all that comes before the first IDAT chunk.
func (f *form) head(w, h int) []byte {
	file := appendHeader(nil, w, h, f.depth, f.colourType)
	var colours, alphas []byte
	for _, c := range f.palette {
		colours = append(colours, byte(c), byte(c>>8), byte(c>>16))
		alphas = append(alphas, byte(c>>24))
	}
	for len(alphas) > 0 && alphas[len(alphas)-1] == 255 {
		alphas = alphas[:len(alphas)-1]
	}
	if colours != nil {
		file = appendChunk(file, "PLTE", colours)
	}
	if len(alphas) > 0 {
		file = appendChunk(file, "tRNS", alphas)
	}
	return file
}
