package layout

import (
	"crypto/sha256"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

// references has the pages and area that spright needs for each atlas of the reference project.
var references = []struct {
	atlas string
	pages int
	area  int64
}{
	{"toon", 3, 11_048_960},
	{"ui", 2, 4_562_944},
	{"particles", 5, 18_510_971},
	{"tiles", 1, 3_810_048},
}

func TestReferenceArtIsTighterThanThePeers(t *testing.T) {
	t.Parallel()
	var total int64
	for _, ref := range references {
		items := referenceItems(t, ref.atlas)
		l := mustPack(t, items, plain)
		verify(t, items, plain, l)
		got := pageArea(l.Pages)
		if got > ref.area || len(l.Pages) > ref.pages {
			t.Errorf("%s: %d pixels on %d pages, want at most %d on %d", ref.atlas, got, len(l.Pages), ref.area, ref.pages)
		}
		t.Logf("%s: %d pixels, %v", ref.atlas, got, l.Pages)
		total += got
	}
	if want := int64(36_600_000); total > want {
		t.Errorf("%d pixels in all, want at most %d", total, want)
	}
}

var referenceCache = map[string][]Item{}

// referenceItems returns the sizes of an atlas's trimmed, distinct sprites in path order.
func referenceItems(t testing.TB, atlas string) []Item {
	t.Helper()
	if items, ok := referenceCache[atlas]; ok {
		return items
	}
	var items []Item
	seen := map[[sha256.Size]byte]bool{}
	err := filepath.WalkDir(need.Shared(t, "art", atlas), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(filepath.Ext(path), ".png") {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		src, err := png.Decode(f)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if it, sum := trimmed(src); !seen[sum] {
			seen[sum] = true
			items = append(items, it)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	referenceCache[atlas] = items
	return items
}

// trimmed returns the size and a hash of the visible part of src.
func trimmed(src image.Image) (Item, [sha256.Size]byte) {
	m, ok := src.(*image.NRGBA)
	if !ok {
		m = image.NewNRGBA(src.Bounds())
		draw.Draw(m, m.Rect, src, image.Point{}, draw.Src)
	}
	x0, y0, x1, y1 := m.Rect.Dx(), m.Rect.Dy(), 0, 0
	for y := range m.Rect.Dy() {
		for x := range m.Rect.Dx() {
			if px := m.Pix[y*m.Stride+4*x:][:4]; px[3] == 0 {
				clear(px)
			} else {
				x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x+1), max(y1, y+1)
			}
		}
	}
	if x1 == 0 {
		x0, y0, x1, y1 = 0, 0, 1, 1
	}
	h := sha256.New()
	fmt.Fprintln(h, x1-x0, y1-y0)
	for y := y0; y < y1; y++ {
		h.Write(m.Pix[y*m.Stride+4*x0 : y*m.Stride+4*x1])
	}
	return Item{W: x1 - x0, H: y1 - y0, Rotate: true}, [sha256.Size]byte(h.Sum(nil))
}
