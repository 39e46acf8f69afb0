package cutout

import (
	"bytes"
	"image"
	"testing"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func firstFrame(t *testing.T, m *raster.Image, page *sheetfile.Page) *raster.Image {
	t.Helper()
	frame, err := Frame(new(raster.CanvasOf(m)), page, 0)
	if err != nil {
		t.Fatal(err)
	}
	return frame.Picture()
}

func TestTurnsAndOffsets(t *testing.T) {
	var palette raster.Palette
	for i := range palette {
		palette[i] = 0xff000000 | uint32(i)
	}
	m := &raster.Image{W: 4, H: 3, Pix: []byte("....." + "abc" + ".def"), Palette: &palette}
	for want, f := range map[string]sheetfile.Frame{
		"abcdef":       {Size: image.Pt(3, 2)},
		"cfbead":       {Size: image.Pt(2, 3), Turn: sheetfile.Clockwise},
		"daebfc":       {Size: image.Pt(2, 3), Turn: sheetfile.CounterClockwise},
		"fedcba":       {Size: image.Pt(3, 2), Turn: sheetfile.UpsideDown},
		"_____abc_def": {Size: image.Pt(4, 3), Offset: image.Pt(1, 1)},
		"__bc":         {Size: image.Pt(2, 2), Offset: image.Pt(-1, 1)},
		"_":            {Size: image.Pt(1, 1), Offset: image.Pt(5, 0)},
	} {
		f.Area = image.Rect(1, 1, 4, 3)
		for _, page := range []*raster.Image{m, m.RGBA()} {
			out := firstFrame(t, page, &sheetfile.Page{Frames: []sheetfile.Frame{f}})
			var got []byte
			for i := 0; i < len(out.Pix); i += 4 {
				got = append(got, max(out.Pix[i], '_'))
			}
			if string(got) != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestPremultiplyingAgainGivesThePage(t *testing.T) {
	m := raster.New(256, 256)
	for i := range 256 * 256 {
		m.Pix[4*i], m.Pix[4*i+3] = byte(i), byte(i>>8)
	}
	m.Premultiply()
	out := firstFrame(t, m, &sheetfile.Page{Premultiplied: true, Frames: []sheetfile.Frame{{Area: m.Bounds(), Size: m.Bounds().Max}}})
	out.Premultiply()
	if !bytes.Equal(out.Pix, m.Pix) {
		t.Error("the colours drifted")
	}
}
