package vp8l

import (
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// The format's numbers for its transforms.
const (
	transformPredictor = iota
	transformColour
	transformSubtractGreen
	transformIndexing
)

// Pixels are A<<24 | R<<16 | G<<8 | B throughout this package.
const black = 0xff000000

// maxBundled is the largest palette whose indexes the format packs several to a pixel.
const maxBundled = 16

// recipe is a choice of transforms.
type recipe struct {
	indexed       bool
	unbundled     bool // the palette is padded, so that copies can start at any pixel
	subtractGreen bool
	prediction    prediction
	crossColour   bool
}

type prediction int

const (
	noPrediction prediction = iota
	onePredictor            // repeated art keeps equal residuals, so it can be copied
	tiledPredictors
)

// recipes returns those worth trying on a picture with a palette of so many colours, or 0 for none.
func recipes(colours int) []recipe {
	tiled := recipe{subtractGreen: true, prediction: tiledPredictors}
	switch {
	case colours == 0:
		return []recipe{
			{subtractGreen: true},
			{subtractGreen: true, prediction: onePredictor},
			tiled,
			{subtractGreen: true, prediction: tiledPredictors, crossColour: true},
		}
	case colours <= maxBundled:
		return []recipe{{indexed: true}, {indexed: true, unbundled: true}, {indexed: true, unbundled: true, prediction: tiledPredictors}}
	}
	return []recipe{{indexed: true}, {indexed: true, prediction: tiledPredictors}, tiled}
}

// apply describes the transforms to w, and returns what is left of m after them.
func (r recipe) apply(ctx context.Context, w *huffman.Writer, m *raster.Image, colours []uint32) *stream {
	begin := func(transform uint64) { w.Put(1|transform<<1, 3) }
	var s *stream
	if r.indexed {
		size := len(colours)
		if r.unbundled {
			size = max(size, maxBundled+1)
		}
		begin(transformIndexing)
		writePalette(ctx, w, colours, size)
		s = bundle(m, size)
	} else {
		s = load(m, r.subtractGreen)
	}
	if r.subtractGreen {
		begin(transformSubtractGreen)
	}
	if r.prediction != noPrediction {
		begin(transformPredictor)
		s.predict(ctx, r.prediction).write(ctx, w)
	}
	if r.crossColour {
		begin(transformColour)
		s.decorrelate(ctx).write(ctx, w)
	}
	w.Put(0, 1)
	return s
}

// writePalette stores each colour as its difference from the one before.
func writePalette(ctx context.Context, w *huffman.Writer, colours []uint32, size int) {
	w.Put(uint64(size-1), 8)
	s := newStream(size, 1)
	var before uint32
	for i, c := range colours {
		s.pix[i], before = subtract(fromRaster(c), before), fromRaster(c)
	}
	s.compress(ctx, false)
	s.write(ctx, w, false)
}

// bundle returns the indexes of m in green, as many to a pixel as a palette of that size takes.
func bundle(m *raster.Image, size int) *stream {
	shift := 0
	for shift < 3 && size <= 1<<(4>>shift) {
		shift++
	}
	s := newStream(tilesAcross(m.W, shift), m.H)
	s.indexed = true
	for y := range m.H {
		row := s.pix[y*s.w:]
		for x, index := range m.Pix[y*m.W:][:m.W] {
			row[x>>shift] |= black | uint32(index)<<(8+x<<(3-shift)&7)
		}
	}
	return s
}

func load(m *raster.Image, subtractGreen bool) *stream {
	s := newStream(m.W, m.H)
	parallel.For(m.H, func(y int) {
		for i := y * m.W; i < (y+1)*m.W; i++ {
			var p uint32
			if m.Palette != nil {
				p = fromRaster(m.Palette[m.Pix[i]])
			} else {
				p = fromRaster(binary.LittleEndian.Uint32(m.Pix[4*i:]))
			}
			if subtractGreen {
				p = subtract(p, p>>8&255*0x010001)
			}
			s.pix[i] = p
		}
	})
	return s
}

func fromRaster(c uint32) uint32 { return bits.RotateLeft32(bits.ReverseBytes32(c), -8) }

// subtract works on each byte apart.
func subtract(a, b uint32) uint32 {
	const top = 0x80808080
	return (a | top - b&^top) ^ (a^^b)&top
}
