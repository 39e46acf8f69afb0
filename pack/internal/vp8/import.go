package vp8

import (
	"bytes"
	"context"
	"encoding/binary"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	bandRows = 2 // of macroblocks, which are converted together
	// reach is how far colour is continued: through every block that has a visible sample, or a rim.
	reach     = 4
	rimWeight = 24 // in 256ths of the weight of the sample that it continues
)

// samples are some of a plane, with how much the error of each counts. One that weighs 0 has no value.
type samples struct{ values, weights []byte }

func (s samples) from(i int) samples { return samples{s.values[i:], s.weights[i:]} }

func (s samples) to(i int) samples { return samples{s.values[:i], s.weights[:i]} }

var bandRooms = sync.Pool{New: func() any { return new([]byte) }}

// importPicture fills the planes with m, in limited-range BT.601 with chroma at half size.
func (e *encoder) importPicture(ctx context.Context, m *raster.Image, leastVisibility uint8) {
	parallel.For((e.luma.rows+bandRows-1)/bandRows, func(band int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		first, stride := band*bandRows, e.luma.stride
		rows := min(bandRows, e.luma.rows-first)
		// A band has the pixels of two more rows at each end, and beyond those a blank row.
		size := (16*rows + 6) * stride
		room := bandRooms.Get().(*[]byte)
		defer bandRooms.Put(room)
		*room = append((*room)[:0], make([]byte, 6*size)...)
		part := func(i int) samples { return samples{(*room)[2*i*size:], (*room)[(2*i+1)*size:]}.to(size) }
		luma, chroma, spare := part(0), part(1), part(2)
		for i := range 8*rows + 2 {
			if y := 16*first + 2*i - 2; y >= 0 && y < m.H {
				importRows(luma.from((2*i+1)*stride+sideMargin), chroma.from((i+1)*stride+sideMargin), stride, m, y, leastVisibility)
			}
		}

		e.luma.fill(luma, spare, first, rows, 3)
		for y := range 16 * rows {
			copy(e.luma.pix[e.luma.offset(0, 16*first+y):][:stride-2*sideMargin], luma.values[(y+3)*stride+sideMargin:])
		}
		clear(spare.weights)
		e.chroma.fill(chroma, spare, first, rows, 2)
		for y := range 8 * rows {
			run.sharpen(e.chroma.pix[e.chroma.offset(0, 8*first+y):][:stride-2*sideMargin], chroma.from((y+1)*stride), stride)
		}
	})
}

// importRows converts rows y and y+1 of m. At an odd edge, the last pixels are taken twice.
func importRows(luma, chroma samples, stride int, m *raster.Image, y int, leastVisibility uint8) {
	upper, lower := m.Pix[4*y*m.W:][:4*m.W], m.Pix[4*min(y+1, m.H-1)*m.W:][:4*m.W]
	whole := m.W &^ 7
	run.toSamples(luma, chroma, stride, upper[:4*whole], lower, int(leastVisibility))
	toSamples(luma.from(whole), chroma.from(whole), stride, upper[4*whole:], lower[4*whole:], int(leastVisibility))
}

// toSamples converts two rows of pixels. Chroma is the mean of four, each by its weight. The
// assembly takes a multiple of 8 pixels.
func toSamples(luma, chroma samples, stride int, upper, lower []byte, leastAlpha int) {
	for x := 0; 4*x < len(upper); x += 2 {
		var blue, red, total int32
		for i := range 4 {
			row, at := upper, x+i&1
			if i >= 2 {
				row, at = lower, at+stride
			}
			c := row[min(4*(x+i&1), len(upper)-4):][:4]
			r, g, b, shows := int32(c[0]), int32(c[1]), int32(c[2]), max(int32(c[3]), int32(leastAlpha))
			weight := (shows*shows + 255) >> 8
			luma.values[at], luma.weights[at] = byte((8414*r+16520*g+3208*b+33<<14)>>15), byte(weight)
			// These keep four bits of fraction, and have a half added.
			blue += weight * ((-4857*r - 9535*g + 14392*b + 257<<14) >> 11)
			red += weight * ((14392*r - 12052*g - 2340*b + 257<<14) >> 11)
			total += weight
		}
		chroma.values[x], chroma.values[x+1] = byte(blue/max(total, 1)>>4), byte(red/max(total, 1)>>4)
		chroma.weights[x], chroma.weights[x+1] = byte((total+3)/4), byte((total+3)/4)
	}
}

// fill weighs the blocks of a band, and continues what is visible into the samples that are not.
// That makes edges cheap, and gives filters something near the right colour to blend in. The band's
// own rows start at top.
func (p *plane) fill(band, spare samples, first, rows, top int) {
	for round := range reach {
		for y := 1; y < p.height*rows+2*top-1; y++ {
			to := spare.from(y*p.stride + sideMargin).to(p.stride - 2*sideMargin)
			run.spread(to, band.from((y-1)*p.stride), p.stride, p.channels)
		}
		band, spare = spare, band
		for row := 0; round == 0 && row < rows; row++ {
			p.weigh(first+row, band.weights[(top+row*p.height)*p.stride+sideMargin:])
		}
	}
}

// weigh gives each block in a row of macroblocks the mean of its samples' weights, rounded up.
func (p *plane) weigh(row int, weights []byte) {
	const evenBytes = 0x00ff00ff00ff00ff
	mean := func(sum uint64) uint8 { return uint8((sum&0xffff + 15) / 16) }
	for y := 0; y < p.height; y += 4 {
		for x := 0; x < 16*p.columns; x += 8 {
			var even, odd uint64
			for i := range 4 {
				eight := binary.LittleEndian.Uint64(weights[(y+i)*p.stride+x:])
				even, odd = even+eight&evenBytes, odd+eight>>8&evenBytes
			}
			out := &p.weights[row*p.columns+x/16]
			if p.channels == 1 {
				sums := even + odd + (even+odd)>>16
				out[y+x%16/4], out[y+x%16/4+1] = mean(sums), mean(sums>>32)
			} else {
				weight := mean(even + even>>16 + even>>32 + even>>48)
				out[y/2+x%16/8], out[4+y/2+x%16/8] = weight, weight
			}
		}
	}
}

// spread copies a row, and gives each sample without a value the mean of its neighbours, which are
// step apart. from starts at the margin of the row above.
func spread(to, from samples, stride, step int) {
	around := [...]int{-step, step, -stride, stride, -stride - step, -stride + step, stride - step, stride + step}
	start := stride + sideMargin
	copy(to.values, from.values[start:])
	copy(to.weights, from.weights[start:])
	if bytes.IndexByte(to.weights, 0) < 0 {
		return
	}
	above, here, below := from.weights[sideMargin-step:], from.weights[start-step:], from.weights[start+stride-step:]
	for x := 0; x < len(to.weights); x++ {
		// Eight bytes hold all the neighbours of at least four samples.
		if x%4 == 0 && binary.LittleEndian.Uint64(above[x:])|binary.LittleEndian.Uint64(here[x:])|binary.LittleEndian.Uint64(below[x:]) == 0 {
			x += 3
			continue
		}
		if to.weights[x] != 0 {
			continue
		}
		var sum, count, heaviest uint32
		for _, offset := range &around {
			if weight := uint32(from.weights[start+x+offset]); weight != 0 {
				share := (weight + 7) / 8 // keeps the sum in 16 bits
				sum, count, heaviest = sum+share*uint32(from.values[start+x+offset]), count+share, max(heaviest, weight)
			}
		}
		if count > 0 {
			to.values[x], to.weights[x] = byte((sum+count/2)/count), byte((heaviest*rimWeight+255)>>8)
		}
	}
}

// sharpen makes up, in a row of chroma, for the blur with which decoders stretch it to full size.
// from is as for spread.
func sharpen(to []byte, from samples, stride int) {
	for x := range to {
		at := stride + sideMargin + x
		v := int32(from.values[at])
		var excess int32
		for _, offset := range [...]int{-2, 2, -stride, stride} {
			if from.weights[at+offset] != 0 {
				excess += v - int32(from.values[at+offset])
			}
		}
		to[x] = byte(clampByte(v + (excess+4)>>3))
	}
}
