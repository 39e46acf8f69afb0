package vp8l

import (
	"context"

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

// maxBundled is the largest palette whose indexes the format packs several to a pixel.
const maxBundled = 16

// recipe is a choice of transforms, and of how to code what they leave.
type recipe struct {
	care
	indexed     bool
	unbundled   bool // the palette is padded, so that copies can start at any pixel
	prediction  prediction
	crossColour bool
	groupBits   int  // of the side of a square that has one group of codes
	keepGreen   bool // green is not subtracted from red and blue
	cacheBits   int  // for colours; indexes do without the cache
	predictor   int  // the only one, or the first to try
	fine        bool // each square of 4 colours has its predictor, and not each of 8
}

type prediction int

const (
	noPrediction prediction = iota
	onePredictor            // repeated art keeps equal residuals, so it can be copied
	tiledPredictors
)

// loader writes row y of a picture as the pixels of a stream.
type loader func(row []byte, y int)

// apply describes the transforms to w, and returns what is left of m after them, cut into pieces.
func (r recipe) apply(ctx context.Context, w *huffman.Writer, m *raster.Image, colours []uint32) *stream {
	begin := func(transform uint64) { w.Put(1|transform<<1, 3) }
	s := &stream{care: r.care, w: m.W, h: m.H, channels: 1}
	var load loader
	if r.indexed {
		size := len(colours)
		if r.unbundled {
			size = max(size, maxBundled+1)
		}
		begin(transformIndexing)
		writePalette(ctx, w, colours, size)
		s.fixedBytes = len(w.Bytes)
		s.w, load = indexLoader(m, size)
	} else {
		if !r.keepGreen {
			begin(transformSubtractGreen)
		}
		s.shift, s.channels, load = 2, 4, colourLoader(m, r.keepGreen)
		s.cacheBits = r.cacheBits
		if r.prediction != noPrediction && m.Opaque() {
			s.channels = 3
		}
	}
	stride := s.w << s.shift
	switch {
	case r.prediction != noPrediction:
		s.pix = make([]byte, s.h*stride)
		begin(transformPredictor)
		s.predict(ctx, load, r).write(ctx, w)
	case r.indexed && s.w == m.W:
		s.pix = m.Pix
	default:
		s.pix = make([]byte, s.h*stride)
		s.eachBand(ctx, func(top, bottom int) {
			for y := top; y < bottom; y++ {
				load(s.pix[y*stride:][:stride], y)
			}
		})
	}
	if r.crossColour {
		begin(transformColour)
		s.decorrelate(ctx).write(ctx, w)
	}
	w.Put(0, 1)
	s.cut(r.groupBits)
	return s
}

// bandRows are transformed together.
const bandRows = 32

// eachBand calls do for the rows of each band, on all cores.
func (s *stream) eachBand(ctx context.Context, do func(top, bottom int)) {
	parallel.For((s.h-1)/bandRows+1, func(band int) {
		if parallel.Yield(ctx) == nil {
			do(band*bandRows, min((band+1)*bandRows, s.h))
		}
	})
}

// indexLoader packs as many indexes of m into a pixel as a palette of that size takes, and returns
// how many pixels that makes of a row.
func indexLoader(m *raster.Image, size int) (int, loader) {
	if size > maxBundled {
		return m.W, func(row []byte, y int) { copy(row, m.Pix[y*m.W:]) }
	}
	shift := 1
	for shift < 3 && size <= 1<<(4>>shift) {
		shift++
	}
	return tilesAcross(m.W, shift), func(row []byte, y int) {
		clear(row)
		for x, index := range m.Pix[y*m.W:][:m.W] {
			row[x>>(shift&3)] |= index << (x << ((3 - shift) & 3) & 7)
		}
	}
}

func colourLoader(m *raster.Image, keepGreen bool) loader {
	taken := uint32(0x00ff00ff)
	if keepGreen {
		taken = 0
	}
	return func(row []byte, y int) {
		if m.Palette == nil {
			subtractGreen(row, m.Pix[y*len(row):][:len(row)], taken)
			return
		}
		m.Palette.Expand(row, m.Pix[y*m.W:][:m.W])
		subtractGreen(row, row, taken)
	}
}

// subtractGreenPlain writes the raster pixels of src to dst as those of a stream. It takes their
// green from red and blue, under a mask.
func subtractGreenPlain(dst, src []byte, mask uint32) {
	masks := uint64(mask)<<32 | uint64(mask)
	convert := func(two uint64) uint64 { return subtract(fromRaster(two), two>>8&firstBytes*0x010001&masks) }
	for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[8:], src[8:] {
		le.PutUint64(dst, convert(le.Uint64(src)))
	}
	if len(src) > 0 {
		le.PutUint32(dst, uint32(convert(uint64(le.Uint32(src)))))
	}
}

// firstBytes masks the first byte of each of two pixels.
const firstBytes = 0xff000000ff

// fromRaster swaps the red and blue of two pixels.
func fromRaster(two uint64) uint64 {
	return two&0xff00ff00ff00ff00 | two>>16&firstBytes | two&firstBytes<<16
}
