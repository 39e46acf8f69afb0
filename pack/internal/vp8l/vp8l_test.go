package vp8l

import (
	"bytes"
	"image"
	"slices"
	"testing"

	peer "golang.org/x/image/vp8l"
	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/pack/internal/huffman"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

func readsBackAs(data []byte, m *raster.Image) bool {
	got, err := peer.Decode(bytes.NewReader(data))
	return err == nil && got.Bounds() == m.Bounds() && bytes.Equal(got.(*image.NRGBA).Pix, m.RGBA().Pix)
}

func withColours(w, h, n int) *raster.Image {
	return palette.Exact(testart.Draw(w, h, func(x, y int) [4]int {
		i := (x*x/7 + x*y/5 + y) % n
		return [4]int{i, i * 37 % 256, 9, i * 101 % 256}
	}))
}

func TestEveryRecipeReadsBack(t *testing.T) {
	pictures := []*raster.Image{
		testart.Painting(131, 140), testart.Cutout(70, 45), testart.Discs(200, 90), testart.Noise(65, 33),
		testart.Noise(1, 1), testart.Noise(1, 50), testart.Noise(50, 1), testart.Noise(2, 9), raster.New(300, 300),
	}
	for _, n := range []int{1, 2, 3, 4, 5, 16, 17, 256} {
		pictures = append(pictures, withColours(61, 37, n), withColours(3, 20, n))
	}
	for i, m := range pictures {
		colours := usedColours(m)
		for _, r := range recipes(len(colours)) {
			w := new(huffman.Writer)
			writeHeader(w, m)
			data, err := r.encode(t.Context(), w, m, colours)
			if err != nil || !readsBackAs(data, m) {
				t.Errorf("picture %d with %+v does not read back (%v)", i, r, err)
			}
		}
	}
}

// Patches of a few colours, repeated at any offset, reach the short distance codes at every width.
func TestRandomPatchworkReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := raster.New(rapid.IntRange(1, 40).Draw(t, "w"), rapid.IntRange(1, 30).Draw(t, "h"))
		noise := testart.Noise(m.W, m.H).Pix
		for at := 0; at < len(m.Pix); {
			distance := 4 * rapid.IntRange(0, min(at/4, 9*m.W)).Draw(t, "distance")
			for end := min(at+4*rapid.IntRange(1, 30).Draw(t, "length"), len(m.Pix)); at < end; at++ {
				m.Pix[at] = noise[at]
				m.Pix[at] = m.Pix[at-distance]
			}
		}
		data, err := Encode(t.Context(), m)
		if err != nil || !readsBackAs(data, m) {
			t.Fatalf("it does not read back (%v)", err)
		}
	})
}

func TestCopiesStayInsideTheWindow(t *testing.T) {
	patch := testart.Noise(500, 1).Pix
	sizes := []int{}
	for _, distance := range []int{maxDistance, maxDistance + 1} {
		m := raster.New(1024, 1025)
		copy(m.Pix, patch)
		copy(m.Pix[4*distance:], patch)
		w := new(huffman.Writer)
		writeHeader(w, m)
		data, err := recipe{}.encode(t.Context(), w, m, nil)
		if err != nil || !readsBackAs(data, m) {
			t.Fatalf("a repeat %d pixels back does not read back (%v)", distance, err)
		}
		sizes = append(sizes, len(data))
	}
	if sizes[0]+300 > sizes[1] {
		t.Errorf("the furthest copy was not used: %v bytes", sizes)
	}
}

func TestResidualsEqualThePlainDefinition(t *testing.T) {
	const w = 3000
	s := load(testart.Noise(w, 2), false)
	for i := range s.pix {
		if i%w > w/2 {
			s.pix[i] &= 0x81038301 // Small differences make ties.
		}
	}
	abs := func(v int) int { return max(v, -v) }
	got := make([]uint32, w-1)
	for mode := predictLeft; mode < predictors; mode++ {
		s.residuals(got, w+1, mode)
		for i, residual := range got {
			at := w + 1 + i
			channel := func(offset, c int) int { return int(s.pix[at+offset] >> (8 * c) & 255) }
			leftIsNearer := 0
			for c := range 4 {
				leftIsNearer += abs(channel(-1, c)-channel(-w-1, c)) - abs(channel(-w, c)-channel(-w-1, c))
			}
			for c := range 4 {
				l, top, tl, tr := channel(-1, c), channel(-w, c), channel(-w-1, c), channel(-w+1, c)
				selected, middle := top, (l+top)/2
				if leftIsNearer > 0 {
					selected = l
				}
				predictions := []int{
					0, l, top, tr, tl, ((l+tr)/2 + top) / 2, (l + tl) / 2, middle, (tl + top) / 2, (top + tr) / 2,
					((l+tl)/2 + (top+tr)/2) / 2, selected, l + top - tl, middle + (middle-tl)/2,
				}
				if byte(residual>>(8*c)) != byte(channel(0, c)-min(max(predictions[mode], 0), 255)) {
					t.Fatalf("predictor %d is wrong at %d", mode, at)
				}
			}
		}
	}
}

func TestAlphaIsInGreen(t *testing.T) {
	m := testart.Discs(100, 70)
	data, err := EncodeAlpha(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	w := new(huffman.Writer)
	writeHeader(w, m)
	want := testart.Draw(m.W, m.H, func(x, y int) [4]int { return [4]int{0, int(m.Pix[4*(y*m.W+x)+3]), 0, 255} })
	if !readsBackAs(slices.Concat(w.Bytes, data), want) {
		t.Error("it does not read back")
	}
}
