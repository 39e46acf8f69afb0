package encode

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func TestAShelfKeepsEveryBandUntilItIsCleared(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	var shelf Shelf
	for range 2 {
		// Noise does not compress, so these fill several boards, and the widest fits none.
		var pictures []*raster.Image
		for _, width := range []int{1, 2000, 1999, 1500, 7, 4200, 2000, 900, 2000, 1} {
			m := raster.New(width, BandRows)
			_, _ = random.Read(m.Pix)
			pictures = append(pictures, m)
		}
		bands := make([]Band, len(pictures))
		parallel.For(len(bands), func(n int) { bands[n] = shelf.Deflate(pictures[n]) })
		for n, m := range pictures {
			if !bytes.Equal(bands[n].Chunk, Deflate(m).Chunk) {
				t.Errorf("band %d has changed", n)
			}
		}
		shelf.Clear()
	}
}
