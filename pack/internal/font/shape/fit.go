package shape

import (
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	fitRounds = 5
	// An error is the sum of the squares by which samples miss their shades.
	// A slight one is what a boundary makes that is a hundredth of a pixel out of place.
	slightError = 15_000
)

// A fitting moves the pixels of a field until what a game interpolates between them is nearest to the shape.
// That removes the specks where channels clash, and restores strokes that are thinner than a pixel.
type fitting struct {
	*scale
	m       *raster.Image
	samples []sample
	stride  int
}

func fit(m *raster.Image, strokes []stroke, width float64) {
	seen := sightings(strokes, image.Pt(m.W, m.H).Mul(fine))
	f := &fitting{scale: newScale(width), m: m, samples: make([]sample, len(seen)), stride: fine * m.W}
	pending := make([]bool, m.W*m.H)
	mark := func(r image.Rectangle) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				pending[y*m.W+x] = true
			}
		}
	}
	for y := range m.H - 1 {
		for x := range m.W - 1 {
			if f.aim(x, y, seen) > slightError {
				mark(image.Rect(x, y, x+2, y+2))
			}
		}
	}
	for range fitRounds {
		for y := 1; y < m.H-1; y++ {
			for x := 1; x < m.W-1; x++ {
				if !pending[y*m.W+x] {
					continue
				}
				pending[y*m.W+x] = false
				if f.improve(x, y) > slightError {
					mark(image.Rect(x-1, y-1, x+2, y+2))
				}
			}
		}
	}
}

func (f *fitting) texel(x, y int) *texel { return (*texel)(f.m.Pix[4*(y*f.m.W+x):]) }

// tent is a pixel's weight in the samples across it.
var tent = [2*fine - 1]int32{1, 2, 3, 4, 3, 2, 1}

// A window is the samples in which a pixel has a part.
type window [len(tent)]*[len(tent)]sample

// improve tries a few changes of a pixel, makes the best, and returns how much less the error is.
func (f *fitting) improve(x, y int) int64 {
	var w window
	for j := range w {
		w[j] = (*[len(tent)]sample)(f.samples[((y-1)*fine+1+j)*f.stride+(x-1)*fine+1:])
	}
	old := *f.texel(x, y)
	cost, stepped := f.descend(&w, old)
	best, least := old, cost
	try := func(t texel, worthwhile int64) {
		if t == old || least < worthwhile {
			return
		}
		if c := f.costOf(&w, old, t, least); c < least {
			best, least = t, c
		}
	}
	try(stepped, slightError)
	// A step finds only what is near. Where that is not enough, the pixel may do better grey, or in other colours.
	try(grey(old.median()), 2*slightError)
	try(texel{old[1], old[2], old[0]}, 12*slightError)
	try(texel{old[2], old[0], old[1]}, 12*slightError)
	if best != old {
		w.change(old, best)
		*f.texel(x, y) = best
	}
	return cost - least
}

// descend returns the error in a window, and its pixel after a step of Gauss and Newton's method.
func (s *scale) descend(w *window, t texel) (cost int64, _ texel) {
	var pull, stiffness [3]int64
	for j, row := range w {
		for i := range row {
			at := &row[i]
			v := median(int32(at.values[0]), int32(at.values[1]), int32(at.values[2]))
			miss, slope := int64(int32(at.want)-s.shade(v)), int64(tent[i]*tent[j]*s.slope(v))
			channel := 0
			if int16(v) == at.values[1] {
				channel = 1
			}
			if int16(v) == at.values[2] {
				channel = 2
			}
			cost += miss * miss
			pull[channel] += miss * slope
			stiffness[channel] += slope * slope
		}
	}
	const (
		overshoot = slopeUnit * 11 / 8 // going too far gets there in fewer rounds
		damping   = 2000
	)
	for c := range t {
		t[c] = uint8(min(max(int64(t[c])+overshoot*pull[c]/(stiffness[c]+damping), 0), 255))
	}
	return cost, t
}

// costOf returns the error in a window if its pixel were changed, or else something no less than limit.
func (s *scale) costOf(w *window, from, to texel, limit int64) (cost int64) {
	r, g, b := int32(to[0])-int32(from[0]), int32(to[1])-int32(from[1]), int32(to[2])-int32(from[2])
	for j := 0; j < len(w) && cost < limit; j++ {
		row, r, g, b := w[j], r*tent[j], g*tent[j], b*tent[j]
		for i := range row {
			at, weight := &row[i], tent[i]
			miss := int32(at.want) - s.shade(median(int32(at.values[0])+weight*r, int32(at.values[1])+weight*g, int32(at.values[2])+weight*b))
			cost += int64(miss * miss)
		}
	}
	return cost
}

func (w *window) change(from, to texel) {
	r, g, b := int16(to[0])-int16(from[0]), int16(to[1])-int16(from[1]), int16(to[2])-int16(from[2])
	for j, row := range w {
		for i := range row {
			v, weight := &row[i].values, int16(tent[i]*tent[j])
			v[0], v[1], v[2] = v[0]+weight*r, v[1]+weight*g, v[2]+weight*b
		}
	}
}
