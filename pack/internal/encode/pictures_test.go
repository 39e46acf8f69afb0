package encode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func paint(w, h int, colour func(x, y int) uint32) *raster.Image {
	m := raster.New(w, h)
	for i := range w * h {
		binary.LittleEndian.PutUint32(m.Pix[4*i:], colour(i%w, i/w))
	}
	return m
}

// mix is a repeatable stand-in for a random colour.
func mix(n int) uint32 { return uint32(rand.NewPCG(uint64(n), 1).Uint64()) }

// painters make the kinds of art that take different paths through the encoders.
var painters = map[string]func(x, y int) uint32{
	"empty":         func(_, _ int) uint32 { return 0 },
	"hidden colour": func(_, _ int) uint32 { return 0x003264c8 },
	"noise":         func(x, y int) uint32 { return mix(x<<16 | y) },
	"two colours":   func(x, y int) uint32 { return mix(int(mix(x<<16|y) % 2)) },
	"pixel art":     func(x, y int) uint32 { return mix(int(mix(x/3<<16|y/3) % 13)) },
	"gradient":      func(x, y int) uint32 { return uint32(x*x/64&255|y&255<<8|(x+y)&255<<16) | 255<<24 },
	"columns":       func(x, y int) uint32 { return uint32(subtractBytes(uint64(mix(x)), uint64(y*y*7))) },
	"rows":          func(x, y int) uint32 { return uint32(subtractBytes(uint64(mix(y)), uint64(x*(1+y%5)&255*0x010101))) },
	"smoke":         func(x, y int) uint32 { return uint32(x*y/9&255)*0x010101 | (uint32(x+y)+mix(x^y)%3)<<24 },
	"brushwork": func(x, y int) uint32 {
		return uint32(x*y/64&127)*0x010101 + uint32(x/3&63)<<8 + mix(x<<16|y)&0x030303 | 255<<24
	},
	"sprites": func(x, y int) uint32 {
		if dx, dy := x%90-20, y%50-20; dx*dx+dy*dy < 300 {
			return mix(x/90+(dx+dy)/8) | 255<<24
		}
		return 0
	},
}

// eachPicture runs test on every kind of art at each size.
func eachPicture(t *testing.T, sizes [][2]int, test func(*testing.T, *raster.Image)) {
	for name, colour := range painters {
		for _, s := range sizes {
			t.Run(fmt.Sprintf("%s %dx%d", name, s[0], s[1]), func(t *testing.T) {
				t.Parallel()
				test(t, paint(s[0], s[1], colour))
			})
		}
	}
}

// A row of 8191 pixels is the longest that leaves the row above inside deflate's window.
var testSizes = [][2]int{{1, 1}, {1, 70}, {2, 2}, {7, 33}, {65, 32}, {300, 100}, {8191, 2}, {8192, 2}, {16384, 2}}

func fromImage(src image.Image) *raster.Image {
	return paint(src.Bounds().Dx(), src.Bounds().Dy(), func(x, y int) uint32 {
		c := color.NRGBAModel.Convert(src.At(x, y)).(color.NRGBA)
		return binary.LittleEndian.Uint32([]byte{c.R, c.G, c.B, c.A})
	})
}

func wantPixels(t *testing.T, got, want *raster.Image) {
	t.Helper()
	if got.W != want.W || got.H != want.H || !bytes.Equal(got.Pix, want.Pix) {
		t.Fatalf("a %dx%d picture came back as %dx%d or with other pixels", want.W, want.H, got.W, got.H)
	}
}

func wantPNG(t *testing.T, file []byte, want *raster.Image) {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	wantPixels(t, fromImage(decoded), want)
}

// runTool returns what an installed program prints about file.
func runTool(t *testing.T, name string, file []byte, args ...string) []byte {
	t.Helper()
	need.Program(t, name)
	path := filepath.Join(t.TempDir(), "page")
	if err := os.WriteFile(path, file, 0o644); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(name, append(args, path)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return out
}

func deflateAll(m *raster.Image) (bands []Band) {
	for y := 0; y < m.H; y += BandRows {
		bands = append(bands, Deflate(strip(m, y, BandRows)))
	}
	return bands
}

func banded(m *raster.Image) []byte { return joined(m.W, m.H, deflateAll(m)) }

// fuzzPicture stretches data into runs and repeats, which random bytes alone would never hold.
func fuzzPicture(data []byte, width uint16) *raster.Image {
	pix := make([]byte, 4)
	for ; len(data) >= 5 && len(pix) < 1<<17; data = data[5:] {
		if data[0] < 128 {
			pix = append(pix, bytes.Repeat(data[1:5], 1+int(data[0]))...)
			continue
		}
		dist := 1 + int(binary.LittleEndian.Uint16(data[1:]))%len(pix)
		for range 4 * (1 + int(data[3])) {
			pix = append(pix, pix[len(pix)-dist]+data[0]&1)
		}
	}
	w := 1 + int(width)%min(len(pix)/4, spec.MaxSide)
	h := min(len(pix)/4/w, spec.MaxSide)
	return &raster.Image{W: w, H: h, Pix: pix[:4*w*h]}
}

func seedPictures(f *testing.F) {
	f.Add([]byte{}, uint16(0))
	f.Add([]byte("\x7fabcd\x00efgh\x80\x03\x00\xff\x00\x81\x27\x00\xff\x00"), uint16(9))
	f.Add(paint(40, 1, painters["noise"]).Pix, uint16(130))
}

func joined(w, h int, bands []Band) []byte { return bytes.Join(Assemble(w, h, bands), nil) }
