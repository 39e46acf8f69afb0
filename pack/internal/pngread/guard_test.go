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

func TestRowsStayInTheirBuffers(t *testing.T) {
	const h = 19
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		for channels := 2; channels <= 4; channels++ {
			for w := 1; w <= 40; w++ {
				rows := bytes.Repeat([]byte{filterPaeth}, h*(1+w*channels))
				got, want := guardpage.Copy(side, make([]byte, 4*w*h)), make([]byte, 4*w*h)
				u := Unfilterer{wave: guardpage.Copy(side, make([]byte, 17*(4*w+160)))} // just what a wave needs
				err := u.Rows(got, guardpage.Copy(side, rows), w, h, channels)
				unfilterPortable(want, rows, w, h, channels)
				if err != nil || !bytes.Equal(got, want) {
					t.Fatalf("rows of %d pixels of %d channels differ from the portable result: %v", w, channels, err)
				}
			}
		}
	})
}
