// Package colour works out what a file's samples mean, and converts them to sRGB. It goes by what a
// space does and not by its name, since there are many sRGB profiles, and linear ones named after it.
//
// Every processor gives the same bytes.
package colour

import (
	"math"
	"slices"
)

// Space is three tone curves, which turn samples into light, and the colours of those three lights.
type Space struct {
	curves [3]Curve
	toXYZ  matrix // adapted to the white of D50, as profiles hold it
}

// Curve turns a sample into light. Both run from 0 to 1.
type Curve func(float64) float64

// Gamma returns the curve that raises a sample to a power.
func Gamma(exponent float64) Curve { return func(x float64) float64 { return power(x, exponent) } }

// parametric is (ax + b) to the power g, plus e; and below d it is cx + f.
type parametric struct{ g, a, b, c, d, e, f float64 }

func (p parametric) at(x float64) float64 {
	if x < p.d {
		return times(p.c, x) + p.f
	}
	return power(times(p.a, x)+p.b, p.g) + p.e
}

// SRGBCurve is that of sRGB and Display P3.
var SRGBCurve Curve = parametric{g: 2.4, a: 1 / 1.055, b: 0.055 / 1.055, c: 1 / 12.92, d: 0.04045}.at

// Primaries are the chromaticities, x and y, of white, red, green and blue.
type Primaries [4][2]float64

var d65 = [2]float64{0.3127, 0.3290}

// The primaries that files name by a number or a flag.
var (
	SRGB     = Primaries{d65, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}
	AdobeRGB = Primaries{d65, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}

	displayP3 = Primaries{d65, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}
	rec2020   = Primaries{d65, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}
	proPhoto  = Primaries{{0.3457, 0.3585}, {0.7347, 0.2653}, {0.1596, 0.8404}, {0.0366, 0.0001}}
)

var (
	srgbToXYZ = SRGB.toXYZ()
	xyzToSRGB = srgbToXYZ.inverse()
	wideToXYZ = []matrix{displayP3.toXYZ(), AdobeRGB.toXYZ(), proPhoto.toXYZ(), rec2020.toXYZ()}
)

func (p Primaries) toXYZ() matrix {
	xyz := func(c [2]float64) vector { return vector{c[0], c[1], 1 - c[0] - c[1]} }
	lights := matrix{xyz(p[1]), xyz(p[2]), xyz(p[3])}.transposed()
	return adapted(lights.after(diagonal(lights.inverse().apply(xyz(p[0])))))
}

// adapted makes the three lights add up to D50, by Bradford's method. White then stays white.
func adapted(toXYZ matrix) matrix {
	cones := matrix{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}
	from, to := cones.apply(toXYZ.apply(vector{1, 1, 1})), cones.apply(vector{0.9642, 1, 0.8249})
	gains := diagonal(vector{to[0] / from[0], to[1] / from[1], to[2] / from[2]})
	return cones.inverse().after(gains).after(cones).after(toXYZ)
}

// NewSpace returns nil for primaries that no picture could have.
func NewSpace(p Primaries, curve Curve) *Space {
	return newSpace(p.toXYZ(), [3]Curve{curve, curve, curve})
}

// newSpace also refuses curves that do not rise, and the bound on the matrix keeps sums of light within 32 bits.
func newSpace(toXYZ matrix, curves [3]Curve) *Space {
	const largest = 16
	s := &Space{curves, toXYZ}
	for channel := range curves {
		if s.light(channel, 1) <= max(s.light(channel, 0), s.light(channel, 0.25)) {
			return nil
		}
	}
	if !toXYZ.near(matrix{}, largest) {
		return nil
	}
	return s
}

func (s *Space) light(channel int, sample float64) float64 {
	return min(max(s.curves[channel](sample), 0), 1)
}

// follows reports whether all three curves stay within a tolerance of another.
func (s *Space) follows(curve Curve, tolerance float64) bool {
	const steps = 16
	for step := range steps + 1 {
		x := float64(step) / steps
		want := curve(x)
		for channel := range s.curves {
			if math.Abs(s.light(channel, x)-want) > tolerance {
				return false
			}
		}
	}
	return true
}

// IsSRGB reports whether s is one of the many approximations of sRGB, which no conversion would improve.
func (s *Space) IsSRGB() bool { return s.toXYZ.near(srgbToXYZ, 0.002) && s.follows(SRGBCurve, 0.001) }

// LooksLikeSRGB is IsSRGB with room for what hardly shows, such as a plain gamma of 2.2.
func (s *Space) LooksLikeSRGB() bool {
	return looksLikeSRGB(s.toXYZ) && s.follows(SRGBCurve, 0.015)
}

// LookLikeSRGB is Space.LooksLikeSRGB without the curves, which take far longer to compare.
func (p Primaries) LookLikeSRGB() bool { return looksLikeSRGB(p.toXYZ()) }

func looksLikeSRGB(toXYZ matrix) bool { return toXYZ.near(srgbToXYZ, 0.01) }

// IsWide reports whether s has the primaries of Display P3, Adobe RGB, ProPhoto or Rec. 2020. Those
// that were measured on a wide monitor are further off.
func (s *Space) IsWide() bool {
	return slices.ContainsFunc(wideToXYZ, func(m matrix) bool { return s.toXYZ.near(m, 0.003) })
}

// IsLinear reports whether samples are in proportion to light.
func (s *Space) IsLinear() bool { return s.follows(func(x float64) float64 { return x }, 0.005) }
