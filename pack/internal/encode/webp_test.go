package encode

import (
	"bytes"
	"testing"

	"golang.org/x/image/webp"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// checkWebP returns the files of both writers, having read them back.
func checkWebP(t *testing.T, m *raster.Image) [][]byte {
	t.Helper()
	file, err := WebP(m)
	if err != nil {
		t.Fatal(err)
	}
	files := [][]byte{file, plainWebP(m)}
	for _, file := range files {
		decoded, err := webp.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		wantPixels(t, fromImage(decoded), m)
	}
	return files
}

func checkWebPWithLibwebp(t *testing.T, m *raster.Image) {
	for _, file := range checkWebP(t, m) {
		if out := runTool(t, "dwebp", file, "-quiet", "-pam", "-o", "-"); !bytes.HasSuffix(out, m.Pix) {
			t.Error("dwebp reads other pixels")
		}
	}
}

func TestWebPRoundTrip(t *testing.T) {
	eachPicture(t, [][2]int{{1, 1}, {1, 70}, {7, 33}, {600, 40}, {16384, 2}, {1, 16384}}, checkWebPWithLibwebp)
}

func TestWebPOfFlatHistogram(t *testing.T) {
	checkWebPWithLibwebp(t, paint(256, 256, painters["noise"]))
}

func TestWebPRefusesSize(t *testing.T) {
	for _, m := range []*raster.Image{raster.New(0, 1), raster.New(1, 16385)} {
		if _, err := WebP(m); err == nil {
			t.Errorf("%dx%d was taken", m.W, m.H)
		}
	}
}

func FuzzWebP(f *testing.F) {
	seedPictures(f)
	f.Fuzz(func(t *testing.T, data []byte, width uint16) { checkWebP(t, fuzzPicture(data, width)) })
}
