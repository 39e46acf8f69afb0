package webp

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	linePitch = 16 // between the rows, and the columns, that are searched for bands
	// A band shows from a width of narrowBand, and no more clearly beyond wideBand.
	narrowBand, wideBand = 6, 32
	strayPixels          = 2 // may lie between two bands
	// Bands count from a smooth stretch of smallArea pixels, and in full from one of largeArea.
	smallArea, largeArea = 96, 192
	// A squared step, over all channels, does not show up to faintStep, and beyond outlineStep ends a stretch.
	faintStep, outlineStep = 8, 800
	// bandWeight is what a step counts for each pixel of the narrower band beside it, against the
	// same error in one pixel.
	bandWeight = 4
)

// banding returns what the bands in indexed should add to its error. The eye finds a long false
// edge in a sky at once, though it adds less error than the grain that nobody sees in a painting.
func banding(m, indexed *raster.Image, o palette.Options) int64 {
	if o.Data {
		return 0
	}
	var sum atomic.Int64
	rows, columns := (m.H+linePitch/2-1)/linePitch, (m.W+linePitch/2-1)/linePitch
	parallel.For(rows, func(i int) { sum.Add(bandsAlong(m, indexed, (i*linePitch+linePitch/2)*m.W, 1, m.W)) })
	parallel.For(columns, func(i int) { sum.Add(bandsAlong(m, indexed, i*linePitch+linePitch/2, m.W, m.H)) })
	const squaredLevel = 256
	return sum.Load() * linePitch * bandWeight * squaredLevel
}

// bandsAlong adds up the steps between two flat runs, on a line of n pixels, where m has no step.
func bandsAlong(m, indexed *raster.Image, start, stride, n int) (sum int64) {
	source := func(i int) uint32 { return binary.LittleEndian.Uint32(m.Pix[4*(start+i*stride):]) }
	var last run // the last that was wide enough
	var area stretch
	for from, to := 0, 0; from < n; from = to {
		index := indexed.Pix[start+from*stride]
		for to++; to < n && indexed.Pix[start+to*stride] == index; {
			to++
		}
		if to-from < narrowBand {
			continue
		}
		here := run{from, to, indexed.Palette[index]}
		gap, trueStep := from-last.to, squaredStep(source(max(last.to-1, 0)), source(from))
		step := squaredStep(last.colour, here.colour)
		switch {
		case last.to == 0 || gap > wideBand || trueStep > outlineStep:
			sum += area.weight(last.to)
			area = stretch{from: from}
		case gap <= strayPixels && step > max(faintStep, 4*trueStep):
			// A step of up to twice the art's own would be a true edge that is merely a little off.
			area.steps += (step - faintStep) * int64(min(last.to-last.from, to-from, wideBand)-narrowBand)
		}
		last = here
	}
	return sum + area.weight(last.to)
}

// run is pixels of one colour on a line.
type run struct {
	from, to int
	colour   uint32
}

// stretch is a smooth part of a line, with the sum of its false steps.
type stretch struct {
	from  int
	steps int64
}

// weight is what the stretch counts if it ends at to. In a small sprite, a few bands pass for shading.
func (s stretch) weight(to int) int64 {
	return s.steps * int64(min(max(to-s.from-smallArea, 0), largeArea-smallArea)) / (largeArea - smallArea)
}

// squaredStep is between two colours, as the mean of what shows over black and over white.
func squaredStep(a, b uint32) int64 {
	var overBlack, overWhite int64
	alphaA, alphaB := int64(a>>24), int64(b>>24)
	for shift := 0; shift < 24; shift += 8 {
		d := int64(a>>shift&255)*alphaA - int64(b>>shift&255)*alphaB
		overBlack += d * d
		d -= 255 * (alphaA - alphaB)
		overWhite += d * d
	}
	return (overBlack + overWhite) / (2 * 255 * 255)
}
