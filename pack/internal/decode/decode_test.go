package decode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/pack/internal/pngread"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Colours in the layout of a raster.Palette entry.
const (
	none  uint32 = 0
	black uint32 = 0xff000000
	red   uint32 = 0xff0000ff
	green uint32 = 0xff00ff00
	blue  uint32 = 0xffff0000
	white uint32 = 0xffffffff
)

type decoded struct {
	Info
	w, h   int
	frames [][]uint32
}

// colourAt returns pixel number i in the layout of a raster.Palette entry.
func colourAt(m *raster.Image, i int) uint32 {
	if m.Palette != nil {
		return m.Palette[m.Pix[i]]
	}
	return le.Uint32(m.Pix[4*i:])
}

func read(d *Decoder, name string, data []byte) (decoded, error) {
	return readWith(d, name, data, Options{})
}

// readWith decodes as a caller that scribbles on every frame it is lent.
func readWith(d *Decoder, name string, data []byte, o Options) (got decoded, err error) {
	got.Info, err = d.Read(name, data, o, func(m *raster.Image) error {
		pixels := make([]uint32, m.W*m.H)
		for i := range pixels {
			pixels[i] = colourAt(m, i)
		}
		for i := range m.Pix {
			m.Pix[i] = 0x77
		}
		got.w, got.h, got.frames = m.W, m.H, append(got.frames, pixels)
		return nil
	})
	return got, err
}

// used is shared by the tests, so that each finds what another left in its buffers.
var used Decoder

func mustRead(t *testing.T, name string, data []byte) decoded {
	t.Helper()
	got, err := read(&used, name, data)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func (d decoded) want(t *testing.T, frames ...[]uint32) {
	t.Helper()
	if !slices.EqualFunc(d.frames, frames, slices.Equal) {
		t.Errorf("frames\n%08x, want\n%08x", d.frames, frames)
	}
}

func load(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// pack lays values out in a byte order. An int is 16 bits.
func pack(order binary.ByteOrder, values ...any) []byte {
	var b []byte
	for _, v := range values {
		switch t := v.(type) {
		case int:
			v = uint16(t)
		case string:
			v = []byte(t)
		}
		var err error
		if b, err = binary.Append(b, order, v); err != nil {
			panic(err)
		}
	}
	return b
}

// samples lists the files that other programs wrote.
func samples(t testing.TB) []string {
	t.Helper()
	wants, err := filepath.Glob("testdata/*.want.png")
	if err != nil || len(wants) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for i := range wants {
		wants[i] = strings.TrimSuffix(wants[i], ".want.png")
	}
	return wants
}

func TestFilesOfOtherPrograms(t *testing.T) {
	for _, name := range samples(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			want, err := png.Decode(bytes.NewReader(load(t, name+".want.png")))
			if err != nil {
				t.Fatal(err)
			}
			claimed := "sprite.png" // only a TGA needs its true extension
			if filepath.Ext(name) == ".tga" {
				claimed = name
			}
			got := mustRead(t, claimed, load(t, name))
			if size := image.Pt(got.w, got.h*len(got.frames)); size != want.Bounds().Size() {
				t.Fatalf("size %v, want %v", size, want.Bounds().Size())
			}
			tolerance := 0
			if filepath.Ext(name) == ".jpg" {
				tolerance = 3 // the standard leaves rounding open
			}
			for i, c := range slices.Concat(got.frames...) {
				w := color.NRGBAModel.Convert(want.At(i%got.w, i/got.w)).(color.NRGBA)
				if len(got.frames) > 1 && w.A == 0 {
					w, c = color.NRGBA{}, c&black
				}
				for k, v := range []uint8{w.R, w.G, w.B, w.A} {
					if diff := int(uint8(c>>(8*k))) - int(v); max(diff, -diff) > tolerance {
						t.Fatalf("pixel (%d, %d) is %08x, want %v", i%got.w, i/got.w, c, w)
					}
				}
			}
			if len(got.frames) == 1 && (got.Durations != nil || got.Loop != nil) {
				t.Errorf("a still has timing: %+v", got.Info)
			}
			if len(got.frames) > 1 && (!slices.Equal(got.Durations, []int{40, 50, 60}) || !*got.Loop) {
				t.Errorf("timing %+v", got.Info)
			}
		})
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for _, name := range append(samples(t), "testdata/mono.bmp.want.png") {
		data := load(t, name)
		end := len(data)
		if filepath.Ext(name) == ".bmp" {
			end -= 3 // the padding of the last row is optional
		}
		for n := 4; n < end; n++ {
			if _, err := read(&used, name, data[:n:n]); err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Errorf("%s cut to %d of %d bytes: %v", name, n, len(data), err)
				break
			}
		}
	}
}

func TestWhatIsNotArtIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"": "is empty",
		"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n": "git lfs pull",
		"\n<!DOCTYPE html><title>404</title>":                                 "HTML page",
		`<?xml version="1.0"?><svg/>`:                                         "SVG",
		"II*\x00\x08\x00\x00\x00":                                             "TIFF",
		"\x00\x00\x00\x1cftypavif":                                            "AVIF",
		"ASEF\x00\x01\x00\x00":                                                "colour swatch",
		"\x89PNG\n\x1a\n\x00\x00\x00":                                         ".gitattributes",
		"BMX tricks to draw next week":                                        `text (it starts "BMX tricks`,
		"\x00\x00\x00\x00\x00":                                                "zero bytes",
		"\x01\x02\x83\x04":                                                    "starts 01 02 83 04",
		"PK\x03\x04\x14\x00":                                                  "ZIP archive",
	} {
		for _, name := range []string{"a.png", "a.tga"} {
			if got, err := read(&used, name, []byte(content)); err == nil || !strings.Contains(err.Error(), want) || got.frames != nil {
				t.Errorf("%s holding %.20q: %v, want %q", name, content, err, want)
			}
		}
	}
}

func TestLimitsAreRefusedBeforeMemoryIsTaken(t *testing.T) {
	const side, over = spec.MaxSide, spec.MaxSide + 1
	dot := gifDot(0, 0)
	for _, c := range []struct {
		name string
		data []byte
		want string
	}{
		{"huge.png", make([]byte, spec.MaxFileBytes+1), "256 MiB"},
		{"wide.png", pngFile(ihdr(over, 1)), "16384"},
		{"wide.apng", pngFile(ihdr(over, 1), actl(1, 0)), "16384"},
		{"long.apng", pngFile(ihdr(1, 1), actl(spec.MaxFileFrames+1, 0)), "10001 frames"},
		{"heavy.apng", pngFile(ihdr(side, side), actl(2, 0)), "512 million"},
		{"hollow.png", pngFile(ihdr(side, side), idat(pngRow(red))), "damaged"},
		{"hollow.apng", pngFile(ihdr(side, side), actl(1, 0), squareFctl(side), idat(pngRow(red))), "damaged"},
		{"wide.gif", gifFile(over, 1, dot), "16384"},
		{"long.gif", gifFile(1, 1, bytes.Repeat(dot, spec.MaxFileFrames+1)), "10001 frames"},
		{"heavy.gif", gifFile(side, side, dot, dot), "512 million"},
		{"overhanging.gif", gifFile(1, 1, dot, pack(le, ",", 0, 0, side, side, "\x00\x02\x00")), "512 million"},
		{"hollow.gif", gifFile(1, 1, pack(le, ",", 0, 0, side, side, "\x00\x02\x00")), "too few"},
		{"wide.jpg", jpegSized(t, over, 8), "16384"},
		{"hollow.jpg", jpegSized(t, side, side), "cut off"},
		{"wide.webp", pack(le, "RIFF", uint32(22), "WEBPVP8X", uint32(10), uint32(0), side, "\x00\x00\x00\x00"), "16384"},
		{"long.webp", webpFile(1, 1, 0, bytes.Repeat(webpDot(0, 0, 0), spec.MaxFileFrames+1)), "10001 frames"},
		{"heavy.webp", webpFile(side, side, 0, webpDot(0, 0, 0), webpDot(0, 0, 0)), "512 million"},
		{"understated.webp", webpFile(2, 2, 0, bytes.Replace(webpDot(0, 0, 0), []byte("\x2f\x01\x40\x00\x00"), []byte("\x2f\xff\xff\xff\x0f"), 1)), "not the size"},
		{"wide.psd", psd{mode: psdRGB, w: over, channels: [][]byte{nil, nil, nil}}.bytes(), "16384"},
		{"deep.psd", psd{mode: psdRGB, w: side, h: side, channels: make([][]byte, 56)}.bytes(), "56 channels"},
		{"hollow.psd", psd{mode: psdRGB, w: side, h: side, channels: make([][]byte, 3)}.bytes(), "cut off"},
		{"hollow-zip.psd", psd{mode: psdRGB, w: side, h: side, compression: psdZip, channels: make([][]byte, 3)}.bytes(), "cut off"},
		{"hollow-packed.psd", psd{mode: psdRGB, w: side, h: side, compression: psdPackBits, channels: make([][]byte, 3)}.bytes(), "wrong length"},
		{"bomb.kra", claimingSize(archive(t, kritaType, mergedImage, nil), spec.MaxFileBytes+1), "256 MiB"},
		{"wide.bmp", bmpFile(over, 1, 24, bmpPlain, nil, nil), "16384"},
		{"hollow.bmp", bmpFile(side, side, 24, bmpPlain, nil, nil), "cut off"},
		{"hollow-rle.bmp", bmpFile(side, side, 8, bmpRLE8, nil, nil), "cut off"},
		{"wide.tga", tgaFile(tgaColour, over, 1, 24, 0, nil), "16384"},
		{"hollow.tga", tgaFile(tgaColour+tgaRLE, side, side, 24, 0, nil), "cut off"},
		{"wide.qoi", pack(be, "qoif", uint32(over), uint32(1), "\x04\x00"), "16384"},
		{"hollow.qoi", pack(be, "qoif", uint32(side), uint32(side), "\x04\x00", qoiEnd), "cut off"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(&used, c.name, c.data)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", c.name, err, c.want)
		}
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 16<<20 {
			t.Errorf("%s took %d bytes", c.name, taken)
		}
	}
}

func TestAnErrorOfTheCalleeStopsTheRead(t *testing.T) {
	stop := errors.New("stop")
	for _, name := range samples(t) {
		calls := 0
		_, err := used.Read(name, load(t, name), Options{}, func(*raster.Image) error { calls++; return stop })
		if !errors.Is(err, stop) || calls != 1 {
			t.Errorf("%s: %v after %d calls", name, err, calls)
		}
	}
}

func TestPlainPNGAddsNoAllocation(t *testing.T) {
	data := load(t, "testdata/alpha.qoi.want.png")
	var plain pngread.Decoder
	base := testing.AllocsPerRun(20, func() {
		if _, err := plain.Decode(data); err != nil {
			t.Fatal(err)
		}
	})
	got := testing.AllocsPerRun(20, func() {
		if _, err := used.Frames("a.png", data, Options{}, func(*raster.Canvas) error { return nil }); err != nil {
			t.Fatal(err)
		}
	})
	if got > base {
		t.Errorf("%v allocations, against %v for the PNG reader alone", got, base)
	}
}

func TestAsepriteInfo(t *testing.T) {
	dir := need.Shared(t, "conformance", "aseprite")
	got := mustRead(t, "a.ase", load(t, dir, "user_data.aseprite"))
	if len(got.frames) != 8 || len(got.Durations) != 8 || len(got.Tags) != 3 || !slices.Equal(got.Tags[1].Order, []int{3, 4}) {
		t.Errorf("%d frames, %+v", len(got.frames), got.Info)
	}
	got = mustRead(t, "a.ase", load(t, dir, "slice.aseprite"))
	if got.Durations != nil || *Survey("a.ase", load(t, dir, "slice.aseprite")).Aseprite.Pivots[0] != (spec.Pivot{X: 7. / 16, Y: 7. / 16}) {
		t.Errorf("%+v", got.Info)
	}
	_, err := used.Read("a.ase", load(t, dir, "slice.aseprite"), Options{Layers: []string{"absent"}}, nil)
	if err == nil || !strings.Contains(err.Error(), "matches no layer") {
		t.Errorf("an absent layer: %v", err)
	}
}
