package inflate

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
)

func TestRawStaysInItsBuffers(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	var plains [][]byte
	for range 30 {
		plains = append(plains, mixed(r, 1+r.IntN(1<<r.IntN(17))))
	}
	// Each short distance has its own way of copying, and here its first match reaches the first byte.
	for distance := 1; distance <= 40; distance++ {
		plains = append(plains, bytes.Repeat(mixed(r, distance), 1+(300+distance)/distance))
	}
	for i, plain := range plains {
		packed := deflate(t, plain, levels[len(levels)-1-i%2], i%3 == 0)
		guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
			d := guardpage.New(side, Decoder{})
			dst, src := guardpage.Copy(side, make([]byte, len(plain))), guardpage.Copy(side, packed)
			err := d.Raw(dst, src)
			if err != nil || !bytes.Equal(dst, plain) {
				t.Fatalf("%d bytes changed: %v", len(plain), err)
			}
			for short := 1; short <= min(len(plain), 40); short++ {
				err := d.Raw(guardpage.Copy(side, dst[short:]), src)
				if err == nil {
					t.Fatalf("%d bytes fitted in %d", len(plain), len(plain)-short)
				}
			}
			// Damaged input may be accepted or refused. It only has to stay inside the buffers.
			for size := max(len(packed)-24, 0); size < len(packed); size++ {
				_ = d.Raw(dst, guardpage.Copy(side, packed[:size]))
			}
			for range 40 {
				copy(src, packed)
				src[r.IntN(len(src))] ^= 1 << r.IntN(8)
				_ = d.Raw(dst, src)
			}
		})
	}
}
