package encode

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

func TestBestRoundTrip(t *testing.T) {
	eachPicture(t, testSizes, func(t *testing.T, m *raster.Image) {
		file := best(t, m)
		wantPNG(t, file, m)
		if fast := banded(m); len(file) > len(fast) {
			t.Errorf("best takes %d bytes and fast %d", len(file), len(fast))
		}
	})
}

func TestBestForms(t *testing.T) {
	for name, c := range map[string]struct {
		colours           uint32
		colour            func(n uint32) uint32
		depth, colourType byte
	}{
		"2 colours":   {2, func(n uint32) uint32 { return mix(int(n)) }, 1, typeIndexed},
		"3 colours":   {3, func(n uint32) uint32 { return mix(int(n)) }, 2, typeIndexed},
		"16 opaque":   {16, func(n uint32) uint32 { return mix(int(n)) | 255<<24 }, 4, typeIndexed},
		"256 colours": {256, func(n uint32) uint32 { return mix(int(n)) }, 8, typeIndexed},
		"257 colours": {257, func(n uint32) uint32 { return mix(int(n)) }, 8, typeRGBA},
		"grey":        {256, func(n uint32) uint32 { return n*0x010101 | 255<<24 }, 8, typeGrey},
		"grey, alpha": {1 << 16, func(n uint32) uint32 { return n&255*0x010101 | n>>8<<24 }, 8, typeGreyAlpha},
		"opaque":      {1 << 24, func(n uint32) uint32 { return n | 255<<24 }, 8, typeRGB},
	} {
		t.Run(name, func(t *testing.T) {
			m := paint(101, 90, func(x, y int) uint32 { return c.colour(mix(x<<16|y) % c.colours) })
			file := best(t, m)
			wantPNG(t, file, m)
			if file[24] != c.depth || file[25] != c.colourType {
				t.Errorf("depth %d and type %d, want %d and %d", file[24], file[25], c.depth, c.colourType)
			}
			runTool(t, "pngcheck", file, "-q")
		})
	}
}

func TestBestPiecesOnAnyCores(t *testing.T) {
	kinds := []string{"sprites", "gradient", "smoke", "columns", "rows"}
	m := paint(512, pieceBytes/2048+70, func(x, y int) uint32 { return painters[kinds[y/70%len(kinds)]](x, y) })
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	file := best(t, m)
	wantPNG(t, file, m)
	runtime.GOMAXPROCS(3)
	if !bytes.Equal(best(t, m), file) {
		t.Error("the file depends on the number of cores")
	}
}

// Best keeps only the filter that wins, so each is also read back on its own.
func TestEveryFilter(t *testing.T) {
	m := paint(40, 20, func(x, y int) uint32 { return mix(x<<16|y) & 0x83830303 })
	for filter := range byte(filterPaeth + 1) {
		var c compressor
		sum := c.addBy(method{filter, 1}, m)
		chunk := appendChunk(nil, "IDAT", c.out)
		wantPNG(t, joined(m.W, m.H, []Band{{chunk, sum}}), m)
		back := raster.New(m.W, m.H)
		err := Inflate(chunk, back)
		if err != nil {
			t.Fatal(err)
		}
		wantPixels(t, back, m)
	}
}

func FuzzBest(f *testing.F) {
	seedPictures(f)
	f.Fuzz(func(t *testing.T, data []byte, width uint16) {
		m := fuzzPicture(data, width)
		wantPNG(t, best(t, m), m)
	})
}

func best(t *testing.T, m *raster.Image) []byte {
	t.Helper()
	file, err := Best(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return file
}
