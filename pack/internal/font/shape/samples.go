package shape

import (
	"image"

	"math"
)

const (
	// fine is the number of samples from one pixel to the next.
	fine = 4
	// A value is a channel as a game interpolates it at a sample, times fine², which makes it a whole number.
	maxValue = 255 * fine * fine
	// sampleReach is how far from the boundary a sample is told its exact distance, in pixels.
	sampleReach = 0.75
	// slopeUnit is the slope of one shade to a value.
	slopeUnit = 16
)

// A sample is a place at which the field is compared with the shape.
type sample struct {
	values [3]int16
	want   int16 // a shade
}

// A scale turns values into shades, which are how they look. It is steepest at the boundary, where an error shows most.
type scale struct {
	width float64
	// The tables are a power of two long, so that a mask can stand in for a check of bounds.
	shades, slopes [1 << 12]int16
}

func newScale(width float64) *scale {
	const (
		steep = 1000 // shades from the boundary to far away, half of which lie within the knee
		knee  = 0.25 // pixels
		even  = 100  // more shades for each pixel of distance, for the sake of outlines and shadows
	)
	s := &scale{width: width}
	for v := range s.shades {
		distance := float64((float64(v)/maxValue - 0.5) * width)
		spread := knee + math.Abs(distance)
		s.shades[v] = int16(steep*distance/spread + float64(even*min(max(distance, -8), 8)))
		s.slopes[v] = int16(1 + slopeUnit*(steep*knee/(spread*spread)+even)*width/maxValue)
	}
	return s
}

func (s *scale) slope(value int32) int32 { return int32(s.slopes[value&int32(len(s.slopes)-1)]) }
func (s *scale) shade(value int32) int32 { return int32(s.shades[value&int32(len(s.shades)-1)]) }

// value returns what the field should hold at a distance.
func (s *scale) value(distance float64) int32 {
	return min(max(int32(float64(distance*(maxValue/s.width))+(maxValue/2+0.5)), 0), maxValue)
}

// sightings returns how the nearest stroke lies from each sample that has one within reach.
func sightings(strokes []stroke, size image.Point) []sighting {
	seen := make([]sighting, size.X*size.Y)
	for i := range seen {
		seen[i].squared = sampleReach * sampleReach
	}
	for i := range strokes {
		s := &strokes[i]
		area := s.samplesNear(size)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			row := seen[y*size.X:][:area.Max.X]
			for x := area.Min.X; x < area.Max.X; x++ {
				p := Vec{float64(x), float64(y)}.times(1.0 / fine)
				if t := s.from(p); t.beats(row[x]) {
					row[x] = t
				}
			}
		}
	}
	return seen
}

func (s *stroke) samplesNear(size image.Point) image.Rectangle {
	return s.box.grown(sampleReach * pixel).times(fine).centres().Intersect(image.Rectangle{Max: size})
}

// aim sets the samples between a pixel and the three to its right and below, and returns their error.
func (f *fitting) aim(x, y int, seen []sighting) (cost int32) {
	a, b, c, d := *f.texel(x, y), *f.texel(x+1, y), *f.texel(x, y+1), *f.texel(x+1, y+1)
	// Away from the boundary it is enough that the field makes no bump toward it.
	low := fine * fine * int32(min(a.median(), b.median(), c.median(), d.median()))
	high := fine * fine * int32(max(a.median(), b.median(), c.median(), d.median()))
	if low+high > maxValue {
		low, high = max(low, f.value(0.7*sampleReach)), maxValue
	} else {
		low, high = 0, min(high, f.value(-0.7*sampleReach))
	}
	for j := range int32(fine) {
		var v, step [3]int32
		for k := range v {
			left, right := int32(a[k])*(fine-j)+int32(c[k])*j, int32(b[k])*(fine-j)+int32(d[k])*j
			v[k], step[k] = fine*left, right-left
		}
		at := (y*fine+int(j))*f.stride + x*fine
		red, green, blue := v[0], v[1], v[2]
		for i, t := range seen[at:][:fine] {
			has := median(red, green, blue)
			want := min(max(has, low), high)
			if t.squared < sampleReach*sampleReach {
				want = f.value(t.pseudoDistance())
			}
			f.samples[at+i] = sample{[3]int16{int16(red), int16(green), int16(blue)}, int16(f.shade(want))}
			miss := f.shade(want) - f.shade(has)
			cost += miss * miss
			red, green, blue = red+step[0], green+step[1], blue+step[2]
		}
	}
	return cost
}
