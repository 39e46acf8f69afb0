package pngread

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
)

func TestPaethStaysInItsRows(t *testing.T) {
	noise := make([]byte, 1024)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		for _, step := range []int{1, 2, 3, 4, 6, 8} {
			for size := step; size <= 40*step; size += step {
				row, above := guardpage.Copy(side, noise[:size]), guardpage.Copy(side, noise[size:2*size])
				want := bytes.Clone(row)
				undoPaeth(row, above, step)
				undoPaethFrom(want, above, step, 0)
				if !bytes.Equal(row, want) {
					t.Fatalf("%d bytes in pixels of %d differ from the portable result", size, step)
				}
			}
		}
	})
}
