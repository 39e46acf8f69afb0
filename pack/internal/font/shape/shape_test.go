package shape

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func polygon(corners ...Vec) []Curve {
	var contour []Curve
	for i := 1; i < len(corners); i++ {
		contour = append(contour, Curve{Degree: 1, Points: [4]Vec{corners[i-1], corners[i]}})
	}
	return contour
}

func rectangle(left, top, right, bottom float64) []Curve {
	return polygon(Vec{left, top}, Vec{right, top}, Vec{right, bottom}, Vec{left, bottom})
}

// tangle returns polygons within 8 pixels of the origin that cross themselves and each other. On a coarse grid they
// also share points and lines.
func tangle(dice *rand.Rand) Path {
	steps := []int{3, 5, 8, 1000}[dice.IntN(4)]
	path := make(Path, 1+dice.IntN(4))
	for i := range path {
		corners := make([]Vec, 2+dice.IntN(7))
		for j := range corners {
			corners[j] = Vec{float64(dice.IntN(steps)), float64(dice.IntN(steps))}.times(7.3 / float64(steps-1)).minus(Vec{3, 3})
		}
		path[i] = polygon(corners...)
	}
	return path
}

// fills is the plain non-zero rule, for polygons.
func (p Path) fills(at Vec) bool {
	winding := 0
	for _, contour := range p {
		from := contour[len(contour)-1].end()
		for i := -1; i < len(contour); i++ {
			to := contour[0].Points[0]
			if i >= 0 {
				to = contour[i].end()
			}
			if (from.Y <= at.Y) != (to.Y <= at.Y) && from.X+(at.Y-from.Y)/(to.Y-from.Y)*(to.X-from.X) < at.X {
				winding += int(math.Copysign(1, to.Y-from.Y))
			}
			from = to
		}
	}
	return winding != 0
}

// at returns a pixel, which is zero outside the picture.
func (p Picture) at(x, y int) [4]uint8 {
	if x, y = x-p.At.X, y-p.At.Y; p.Image == nil || x < 0 || y < 0 || x >= p.W || y >= p.H {
		return [4]uint8{}
	}
	return [4]uint8(p.Pix[4*(y*p.W+x):])
}

func TestCoverageFollowsTheNonZeroRule(t *testing.T) {
	const samples = 233 // a Fibonacci lattice, which no line is in step with
	dice := rand.New(rand.NewPCG(1, 2))
	for n := range 150 {
		path := tangle(dice)
		got, err := path.Bitmap()
		if err != nil {
			t.Fatal(err)
		}
		for y := -3; y < 5; y++ {
			for x := -3; x < 5; x++ {
				inside := 0
				for i := range samples {
					if path.fills(Vec{float64(x) + (float64(i)+0.51)/samples, float64(y) + (float64(i*144%samples)+0.47)/samples}) {
						inside++
					}
				}
				if want := 255 * float64(inside) / samples; math.Abs(float64(got.at(x, y)[3])-want) > 20 {
					t.Fatalf("tangle %d has %d at %d,%d, want about %.0f", n, got.at(x, y)[3], x, y, want)
				}
			}
		}
	}
}

func TestBoundariesOfTanglesAreClosedLoops(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	for n := range 3000 {
		path := tangle(dice)
		boundary, err := path.boundary()
		if err != nil {
			t.Fatalf("tangle %d: %v", n, err)
		}
		for _, loop := range loops(boundary) {
			for i, s := range loop {
				if s.to != loop[(i+1)%len(loop)].from {
					t.Fatalf("tangle %d has a gap", n)
				}
			}
		}
		if n%30 == 0 {
			if _, err := path.Field(2 + n%7); err != nil {
				t.Fatalf("tangle %d: %v", n, err)
			}
		}
	}
}

func TestPiecesDrawAsTheirUnion(t *testing.T) {
	whole := Path{rectangle(0.3, 0.6, 12.3, 9.1)}
	for name, pieces := range map[string]Path{
		"overlapping": {rectangle(0.3, 0.6, 8.4, 9.1), rectangle(4.7, 0.6, 12.3, 9.1)},
		"abutting":    {rectangle(0.3, 0.6, 6.5, 9.1), rectangle(6.5, 0.6, 12.3, 9.1)},
		"doubled":     {whole[0], whole[0]},
		"nested":      {whole[0], rectangle(1, 1, 5, 5)},
		"backward":    {rectangle(12.3, 0.6, 0.3, 9.1)},
	} {
		want, _ := whole.Bitmap()
		if got, err := pieces.Bitmap(); err != nil || got.At != want.At || !slices.Equal(got.Pix, want.Pix) {
			t.Errorf("%s: the bitmap differs (%v)", name, err)
		}
		want, _ = whole.Field(4)
		got, err := pieces.Field(4)
		if err != nil || got.At != want.At || got.Bounds() != want.Bounds() {
			t.Fatalf("%s: the field lies elsewhere (%v)", name, err)
		}
		for i := 0; i < len(want.Pix); i += 4 {
			if d := int(texel(got.Pix[i:]).median()) - int(texel(want.Pix[i:]).median()); d < -2 || d > 2 {
				t.Fatalf("%s: pixel %d of the field differs by %d", name, i/4, d)
			}
		}
	}
}

func TestAFieldSpansItsWidth(t *testing.T) {
	const left = 0.2
	for _, width := range []int{2, 3, 4, 16} {
		got, err := Path{rectangle(left, 0, 40, 40)}.Field(width)
		if err != nil {
			t.Fatal(err)
		}
		if margin := left - float64(got.At.X); margin < float64(width)/2 || margin >= float64(width)/2+1 {
			t.Errorf("a width of %d has a margin of %.1f", width, margin)
		}
		for x := got.At.X; x < 20; x++ {
			pixel, want := got.at(x, 20), 255*min(max(0.5+(float64(x)+0.5-left)/float64(width), 0), 1)
			if level := texel(pixel[:]).median(); math.Abs(float64(level)-want) > 1 || pixel[3] != 255 {
				t.Errorf("a width of %d has %v at %d, want a median of %.1f", width, pixel, x, want)
			}
		}
	}
}

func TestAScribbleIsRefused(t *testing.T) {
	dice, corners := rand.New(rand.NewPCG(5, 6)), make([]Vec, 60000)
	for i := range corners {
		corners[i] = Vec{dice.Float64(), dice.Float64()}.times(100)
	}
	for _, n := range []int{3000, len(corners)} {
		if _, err := (Path{polygon(corners[:n]...)}).Bitmap(); !errors.Is(err, errTooIntricate) {
			t.Errorf("%d lines: got %v", n, err)
		}
	}
}
