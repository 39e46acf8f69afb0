package webp

import (
	"bytes"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

// landscape returns a sky above checks, whose edges VP8 smears, and which leave a palette
// few colours to spare.
func landscape(sky func(y int) int) *raster.Image {
	const horizon = 768
	return testart.Draw(384, 992, func(x, y int) [4]int {
		if y < horizon {
			return [4]int{sky(y), 20 + sky(y), 60 + sky(y), 255}
		}
		n := x/16 + y/16*131
		return [4]int{60 + n%7*20, n % 8 * 20, n % 9 * 20, 255}
	})
}

func TestAPaletteIsNotTakenIfItBandsTheSky(t *testing.T) {
	smooth, _ := mustLossy(t, landscape(func(y int) int { return y / 6 }), palette.Options{})
	striped, _ := mustLossy(t, landscape(func(y int) int { return y / 64 * 12 }), palette.Options{})
	if firstChunk(smooth) != "VP8 " || firstChunk(striped) != "VP8L" {
		t.Errorf("a smooth sky is %q, and a striped one %q", firstChunk(smooth), firstChunk(striped))
	}
}

// Shapes of one colour and every alpha leave a palette no room for their bleed, whose edges are dear in VP8.
func TestALossyFileIsNoLargerThanTheExactOne(t *testing.T) {
	for _, side := range []int{120, 400} {
		m := testart.Draw(side, side, func(x, y int) [4]int {
			depth := 12 - max(x%30-15, 15-x%30) - max(y%26-13, 13-y%26)
			switch {
			case depth < 0:
				return [4]int{}
			case depth == 0:
				return [4]int{200, 90, 30, 0}
			}
			return [4]int{200, 90, 30, 1 + (x*x*31+y*y*17+x*y)%255}
		})
		lossy, shown := mustLossy(t, m, palette.Options{Bleed: true})
		exact, err := Lossless(t.Context(), m)
		if err != nil || len(lossy) > len(exact) {
			t.Errorf("at %d pixels, the lossy file has %d bytes and the exact one %d: %v", side, len(lossy), len(exact), err)
		}
		if !bytes.Equal(dwebp(t, lossy).Pix, shown.Pix) {
			t.Errorf("at %d pixels, dwebp shows other pixels", side)
		}
	}
}

func TestPicturesThatAreJudgedByASample(t *testing.T) {
	lonely := raster.New(400, 300)
	raster.Draw(lonely, 333, 201, testart.Painting(40, 40), 0)
	for _, c := range []struct {
		name  string
		m     *raster.Image
		chunk string // or empty, if either way will do
	}{
		{"painted", testart.Painting(333, 201), "VP8 "},
		{"painted cut-out", testart.Cutout(334, 202), "VP8X"},
		{"pixel art", testart.Draw(333, 201, func(x, y int) [4]int { return [4]int{x * y % 3 * 120, (x ^ y) % 4 * 80, 40, 255} }), "VP8L"},
		{"blank", raster.New(333, 201), "VP8L"},
		{"nearly blank", lonely, ""},
		{"narrow", testart.Painting(3, 9000), ""},
		{"low", testart.Painting(9000, 3), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			file, shown := mustLossy(t, c.m, palette.Options{})
			if c.chunk != "" && firstChunk(file) != c.chunk {
				t.Errorf("got %q, want %q", firstChunk(file), c.chunk)
			}
			if !bytes.Equal(dwebp(t, file).Pix, shown.Pix) {
				t.Error("dwebp shows other pixels")
			}
		})
	}
}

func TestASampleNoticesRepeats(t *testing.T) {
	tile, tiled := testart.Noise(100, 400), raster.New(600, 400)
	for x := 0; x < tiled.W; x += tile.W {
		raster.Draw(tiled, x, 0, tile, 0)
	}
	many, none := newSample(tiled).repeats, newSample(testart.Noise(600, 400)).repeats
	if many < 90 || none > 0 {
		t.Errorf("%d%% of tiled noise repeats, and %d%% of plain noise", many, none)
	}
}
