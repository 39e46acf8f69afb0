// Package fidelity measures what a lossy encoding did to a page.
package fidelity

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Loss is the difference between a page and what its file shows.
type Loss struct {
	SquaredError int64 // summed over the four channels of every pixel; 0 only for an exact copy
	Visible      int64 // the pixels of the page that are not fully transparent
}

// Options say what the pixels of a page mean.
type Options struct {
	// AsIs says that colour is already multiplied by alpha, or that the channels are data.
	// Otherwise colour counts after it is multiplied.
	AsIs bool
	// HiddenColour says that an exact copy must also keep the colour under alpha 0.
	HiddenColour bool
}

// Measure compares a four-byte page with a picture of the same size. Colour that is hidden in both
// adds no error.
func Measure(page *raster.Image, shown raster.RowSource, o Options) Loss {
	const bandPixels = 1 << 17
	rows := 1 + bandPixels/max(page.W, 1)
	bands := make([]Difference, (page.H+rows-1)/rows)
	parallel.For(len(bands), func(n int) {
		var band Difference
		room := make([]byte, 4*page.W)
		for y := n * rows; y < min((n+1)*rows, page.H); y++ {
			want, got := page.Row(y, nil), shown.Row(y, room)
			for start := 0; start < len(want); start += 4 * batch {
				end := min(start+4*batch, len(want))
				band.Add(Compare(want[start:end], got[start:end], o))
			}
		}
		bands[n] = band
	})
	var all Difference
	for _, band := range bands {
		all.Add(band)
	}
	return all.Loss()
}

// Difference is the part of a Loss that some pixels have.
type Difference struct {
	loss    Loss
	inexact bool
}

// Compare takes up to 1024 pixels of four bytes, and their copies.
func Compare(want, got []byte, o Options) Difference {
	var t tally
	t.add(want, got, o.AsIs)
	return Difference{Loss{int64(t.squaredError), int64(t.visible)}, t.changed > 0 || o.HiddenColour && !bytes.Equal(want, got)}
}

// Add takes in the difference of other pixels.
func (d *Difference) Add(other Difference) {
	d.loss.SquaredError += other.loss.SquaredError
	d.loss.Visible += other.loss.Visible
	d.inexact = d.inexact || other.inexact
}

// Loss is for a difference that has all of a page's pixels.
func (d *Difference) Loss() Loss {
	if d.inexact {
		return d.loss.Inexact()
	}
	return d.loss
}

// batch is how many pixels are compared at once. Their error fits in 32 bits.
const batch = 1024

// tally is the difference between some pixels and their copies.
type tally struct {
	squaredError uint32
	visible      uint32
	changed      uint32 // the pixels that differ, and are not hidden in both
}

// addPortable compares four-byte pixels.
func (t *tally) addPortable(wanted, shown []byte, asIs bool) {
	for i := 0; i+4 <= len(wanted); i += 4 {
		want, got := binary.LittleEndian.Uint32(wanted[i:]), binary.LittleEndian.Uint32(shown[i:])
		if want>>24 > 0 {
			t.visible++
		}
		if want != got && (want|got)>>24 > 0 {
			t.squaredError += squaredError(want, got, asIs)
			t.changed++
		}
	}
}

// Inexact returns l for a copy that is known to differ. It has at least the smallest error there is.
func (l Loss) Inexact() Loss {
	l.SquaredError = max(l.SquaredError, 1)
	return l
}

func squaredError(a, b uint32, asIs bool) uint32 {
	difference := a>>24 - b>>24
	sum := difference * difference
	for shift := 0; shift < 24; shift += 8 {
		x, y := a>>shift&255, b>>shift&255
		if !asIs {
			x, y = (x*(a>>24)+127)/255, (y*(b>>24)+127)/255
		}
		sum += (x - y) * (x - y)
	}
	return sum
}

// PSNR returns the fidelity in decibels, which is infinite when nothing was lost. The error is
// shared among the visible pixels only, so that empty space does not flatter a page.
func (l Loss) PSNR() float64 {
	return 10 * math.Log10(255*255*4*float64(max(l.Visible, 1))/float64(l.SquaredError))
}

// Limits on what passes for pixel art.
const (
	maxAlphas  = 8
	fewColours = 256
)

// IsPixelArt reports whether a four-byte page has hard edges, and either few colours or mostly
// flat areas. Smoothed outlines and soft effects have many levels of alpha, and paintings and
// photographs have many colours that seldom repeat.
func IsPixelArt(page *raster.Image) bool {
	alphas, colours := map[uint32]bool{}, map[uint32]bool{}
	var known [1024]uint32 // by hash, some of the colours, since a map is slow to ask
	visible, repeated := 0, 0
	last := uint32(0)
	for rest := page.Pix; len(rest) >= 4; rest = rest[4:] {
		c := binary.LittleEndian.Uint32(rest)
		if c>>24 == 0 {
			continue
		}
		visible++
		// Which pixels repeat cannot be predicted, so this is not a branch.
		repeated += int((uint64(c^last) - 1) >> 63)
		if c>>24 != last>>24 {
			alphas[c>>24] = true
			if len(alphas) > maxAlphas {
				return false
			}
		}
		last = c
		if len(colours) > fewColours {
			if visible-2*repeated > len(rest)/4 {
				return false // even if all the rest repeat
			}
		} else if slot := &known[c*0x9e3779b1>>22]; *slot != c {
			*slot, colours[c] = c, true
		}
	}
	return visible > 0 && (len(colours) <= fewColours || 2*repeated >= visible)
}
