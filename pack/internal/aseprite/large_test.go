package aseprite

import (
	"image"
	"maps"
	"runtime"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// painted returns every pixel of a file's one frame that is not zero, and the bytes it took to draw.
func painted(t *testing.T, data []byte) (pixels map[image.Point]pixel, taken uint64) {
	t.Helper()
	pixels = map[image.Point]pixel{}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := mustParse(t, data).Render(nil, func(c *raster.Canvas) error {
		for at, tile := range c.Tiles(c.Bounds()) {
			for i := range tile.W * tile.H {
				if p := pixel(tile.Pix[4*i:]); p != (pixel{}) {
					pixels[at.Add(image.Pt(i%tile.W, i/tile.W))] = p
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return pixels, after.TotalAlloc - before.TotalAlloc
}

func TestLargeCanvasTakesWhatIsDrawn(t *testing.T) {
	const side, far, wide = spec.MaxSide, spec.MaxSide - 1, 5000
	plain, corner := testLayer{}.chunk(), testCel{x: far, y: far}
	var groups [][]byte
	for depth := range 8 {
		groups = append(groups, testLayer{kind: groupLayer, depth: depth}.chunk())
	}
	cells := make([]uint32, side/64*side/64)
	cells[0], cells[len(cells)-1] = 1, 1|flipX|flipY
	tiles := make([]pixel, 2*64*64)
	tiles[64*64] = green
	dots := make([]byte, 4*wide*wide)
	copy(dots, red[:])
	copy(dots[len(dots)-4:], blue[:])

	for name, c := range map[string]struct {
		data []byte
		want map[image.Point]pixel
	}{
		"opposite corners": {
			sprite{w: side, h: side}.file(chunks(plain, plain, corner.row(red), testCel{layer: 1}.row(blue))),
			map[image.Point]pixel{{far, far}: red, {0, 0}: blue},
		},
		"grey": {
			sprite{w: side, h: side, depth: 16}.file(chunks(plain, corner.chunk(rawCel, 1, 1, []byte{7, 9}))),
			map[image.Point]pixel{{far, far}: {7, 7, 7, 9}},
		},
		"indexed": {
			sprite{w: side, h: side, depth: 8}.file(chunks(
				chunk(chunkPalette, []uint32{2, 0, 1}, gap(8), 0, red, 0, green), plain, corner.chunk(rawCel, 1, 1, []byte{1}))),
			map[image.Point]pixel{{far, far}: green},
		},
		"blended groups": {
			sprite{w: side, h: side, flags: 2}.file(append(groups, testLayer{depth: 8}.chunk(), testCel{layer: 8, x: far}.row(red))),
			map[image.Point]pixel{{far, 0}: red},
		},
		"tilemap": {
			sprite{w: side, h: side}.file(chunks(
				tilesetChunk(6, 2, 64, 64, tiles...), testLayer{kind: tilemapLayer}.chunk(), testCel{}.tiles(side/64, side/64, cells...))),
			map[image.Point]pixel{{0, 0}: green, {far, far}: green},
		},
		"one cel that is nearly empty": {
			sprite{w: side, h: side}.file(chunks(plain, testCel{x: 1}.chunk(compressedCel, wide, wide, deflate(dots)))),
			map[image.Point]pixel{{1, 0}: red, {wide, wide - 1}: blue},
		},
	} {
		got, taken := painted(t, c.data)
		if !maps.Equal(got, c.want) || taken > 4<<20 {
			t.Errorf("%s: %v in %d bytes, want %v", name, got, taken, c.want)
		}
	}
}
