package pngread

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

type sample struct {
	name string
	data []byte
}

func sharedFiles(t testing.TB, elem ...string) (files []sample) {
	t.Helper()
	err := filepath.WalkDir(need.Shared(t, elem...), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".png" {
			return err
		}
		data, err := os.ReadFile(path)
		files = append(files, sample{path, data})
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("%d files, %v", len(files), err)
	}
	return files
}

// straight returns the four-byte pixels of a picture from image/png, colour under alpha 0 included.
func straight(m image.Image) []byte {
	size := m.Bounds().Size()
	pix := make([]byte, 0, 4*size.X*size.Y)
	switch m := m.(type) {
	case *image.NRGBA:
		return m.Pix
	case *image.Paletted:
		palette := make([]color.NRGBA, len(m.Palette))
		for i, c := range m.Palette {
			palette[i] = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
		for _, index := range m.Pix {
			c := palette[index]
			pix = append(pix, c.R, c.G, c.B, c.A)
		}
	case *image.NRGBA64:
		for i := 0; i < len(m.Pix); i += 2 {
			pix = append(pix, m.Pix[i])
		}
	default:
		for i := range size.X * size.Y {
			r, g, b, a := m.At(i%size.X, i/size.X).RGBA()
			pix = append(pix, byte(r>>8), byte(g>>8), byte(b>>8), byte(a>>8))
		}
	}
	return pix
}

func checkAgainstStandard(t *testing.T, d *Decoder, f sample) {
	t.Helper()
	want, err := png.Decode(bytes.NewReader(f.data))
	if err != nil {
		t.Fatalf("%s: image/png: %v", f.name, err)
	}
	got, err := d.Decode(f.data)
	if err != nil {
		t.Fatalf("%s: %v", f.name, err)
	}
	if got.Bounds() != want.Bounds() || !bytes.Equal(got.RGBA().Pix, straight(want)) {
		t.Fatalf("%s differs from image/png", f.name)
	}
	// What a caller does to one picture must not reach the next.
	for i := range got.Pix {
		got.Pix[i] = 0xa5
	}
	if got.Palette != nil {
		clear(got.Palette[:])
	}
}

func TestPngSuite(t *testing.T) {
	var d Decoder
	valid := 0
	for _, f := range sharedFiles(t, "conformance", "pngsuite") {
		if !strings.HasPrefix(filepath.Base(f.name), "x") {
			checkAgainstStandard(t, &d, f)
			valid++
		} else if _, err := d.Decode(f.data); err == nil {
			t.Errorf("%s is corrupt, and was read", f.name)
		}
	}
	if valid != 161 {
		t.Errorf("checked %d valid files, want 161", valid)
	}
}

func TestReferenceArt(t *testing.T) {
	var d Decoder
	for _, f := range sharedFiles(t, "art") {
		checkAgainstStandard(t, &d, f)
	}
}
