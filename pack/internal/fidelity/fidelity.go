// Package fidelity measures what a lossy encoding did to a page.
package fidelity

import (
	"encoding/binary"
	"math"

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

// Measure compares a four-byte page with a picture of the same size, which may be indexed.
// Colour that is hidden in both adds no error.
func Measure(page, shown *raster.Image, o Options) Loss {
	var loss Loss
	exact := true
	for i := range page.W * page.H {
		want, got := pixel(page, i), pixel(shown, i)
		if want>>24 > 0 {
			loss.Visible++
		}
		switch {
		case want == got:
		case (want|got)>>24 > 0:
			loss.SquaredError += squaredError(want, got, o.AsIs)
			exact = false
		case o.HiddenColour:
			exact = false
		}
	}
	if !exact {
		return loss.Inexact()
	}
	return loss
}

// Inexact returns l for a copy that is known to differ. It has at least the smallest error there is.
func (l Loss) Inexact() Loss {
	l.SquaredError = max(l.SquaredError, 1)
	return l
}

func pixel(m *raster.Image, i int) uint32 {
	if m.Palette != nil {
		return m.Palette[m.Pix[i]]
	}
	return binary.LittleEndian.Uint32(m.Pix[4*i:])
}

func squaredError(a, b uint32, asIs bool) int64 {
	difference := int64(a>>24) - int64(b>>24)
	sum := difference * difference
	for shift := 0; shift < 24; shift += 8 {
		x, y := a>>shift&255, b>>shift&255
		if !asIs {
			x, y = (x*(a>>24)+127)/255, (y*(b>>24)+127)/255
		}
		difference = int64(x) - int64(y)
		sum += difference * difference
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
	visible, repeated := 0, 0
	last := uint32(0)
	for i := range page.W * page.H {
		c := pixel(page, i)
		if c>>24 == 0 {
			continue
		}
		visible++
		if c == last {
			repeated++
			continue
		}
		if c>>24 != last>>24 {
			alphas[c>>24] = true
			if len(alphas) > maxAlphas {
				return false
			}
		}
		if len(colours) <= fewColours {
			colours[c] = true
		}
		last = c
	}
	return visible > 0 && (len(colours) <= fewColours || 2*repeated >= visible)
}
