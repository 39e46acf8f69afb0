package raster

import (
	"image"
	"math/rand/v2"
	"testing"
)

func anyRect(r *rand.Rand, w, h int) image.Rectangle {
	corner := image.Pt(r.IntN(w+20)-20, r.IntN(h+20)-20)
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(1+r.IntN(w), 1+r.IntN(h)))}
}

// cutOut returns an area of m, which is zero beyond its edges.
func cutOut(m *Image, area image.Rectangle) *Image {
	return paint(area.Dx(), area.Dy(), func(x, y int) pixel {
		if p := area.Min.Add(image.Pt(x, y)); p.In(m.Bounds()) {
			return at(m, p.X, p.Y)
		}
		return pixel{}
	})
}

// eachCanvas calls f with canvases of several tiles, each beside a plain picture that has been
// painted and erased alike.
func eachCanvas(t *testing.T, f func(r *rand.Rand, c *Canvas, plain *Image)) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		w, h := 1+r.IntN(3*TileSide), 1+r.IntN(3*TileSide)
		c, plain := NewCanvas(w, h), New(w, h)
		for range r.IntN(8) {
			area := anyRect(r, w, h).Intersect(plain.Bounds())
			patch := New(area.Dx(), area.Dy())
			if r.IntN(3) == 0 {
				c.Erase(area)
			} else {
				patch = paint(min(patch.W, 60), min(patch.H, 60), func(int, int) pixel {
					return pixel{byte(r.Uint32()), 2, 3, byte(r.IntN(3) * 127)}
				})
				if err := c.Paint(area.Min, new(CanvasOf(patch)), Replace); err != nil {
					t.Fatal(err)
				}
			}
			Draw(plain, area.Min.X, area.Min.Y, patch, Upright)
		}
		f(r, c, plain)
	}
	eachPicture(func(r *rand.Rand, m *Image) { f(r, new(CanvasOf(m)), m) })
}

func TestCanvasReadsAsAPicture(t *testing.T) {
	eachCanvas(t, func(r *rand.Rand, c *Canvas, plain *Image) {
		same(t, c.Picture(), plain)
		area, threshold := anyRect(r, c.W, c.H), uint8(r.IntN(2)*127)
		want := cutOut(plain, area)
		same(t, c.Crop(area), want)
		if got, want := c.Visible(area, threshold), plain.Visible(area, threshold); got != want {
			t.Fatalf("%v is visible in %v, want %v", got, area, want)
		}
		if got := c.At(area.Min); got != want.colour(0) {
			t.Fatalf("the pixel at %v is %#x, want %#x", area.Min, got, want.colour(0))
		}
	})
}

func TestCanvasScalesAsAPicture(t *testing.T) {
	eachCanvas(t, func(r *rand.Rand, c *Canvas, plain *Image) {
		area := anyRect(r, c.W, c.H)
		size := image.Pt(1+r.IntN(2*area.Dx()), 1+r.IntN(2*area.Dy()))
		window := anyRect(r, size.X, size.Y).Intersect(image.Rectangle{Max: size})
		for _, smooth := range []bool{false, true} {
			same(t, c.Scale(area, size, smooth, window), cutOut(plain, area).Scale(size.X, size.Y, smooth).Crop(window))
		}
	})
}

func TestExtractTurns(t *testing.T) {
	eachCanvas(t, func(r *rand.Rand, c *Canvas, plain *Image) {
		area := anyRect(r, c.W, c.H)
		want := cutOut(plain, area)
		for _, turn := range []Turn{Clockwise, UpsideDown, CounterClockwise, Upright} {
			before := want
			want = paint(before.H, before.W, func(x, y int) pixel { return at(before, y, before.H-1-x) })
			shown := anyRect(r, want.W, want.H)
			got, err := c.Extract(area, turn, shown.Size(), shown.Min.Mul(-1))
			if err != nil {
				t.Fatal(err)
			}
			same(t, got.Picture(), cutOut(want, shown))
		}
	})
}

func TestZerosTakeNoTiles(t *testing.T) {
	c, row := NewCanvas(1000, 1000), New(1000, 1)
	row.Pix[4*700] = 1 // colour under alpha 0 is kept
	if err := c.PaintRow(image.Pt(0, 300), row.Pix, Replace); err != nil {
		t.Fatal(err)
	}
	var held []image.Point
	for at := range c.Tiles(c.Bounds()) {
		held = append(held, at)
	}
	if len(held) != 1 || c.At(image.Pt(700, 300)) != 1 {
		t.Errorf("it holds tiles at %v, and the pixel is %#x", held, c.At(image.Pt(700, 300)))
	}
}
