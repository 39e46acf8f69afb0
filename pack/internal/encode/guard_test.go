package encode

import (
	"bytes"
	"hash/adler32"
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
)

func TestVectorLoopsStayInTheirBuffers(t *testing.T) {
	noise := make([]byte, 3*adlerRun)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	sizes := []int{adlerRun - 1, adlerRun, adlerRun + 1, adlerRun + 32, 2 * adlerRun}
	for size := range 200 {
		sizes = append(sizes, size)
	}
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		for _, size := range sizes {
			a, b := guardpage.Copy(side, noise[:size]), guardpage.Copy(side, noise[7:7+size])
			dst := guardpage.Copy(side, make([]byte, size))
			subtract(dst, a, b)
			for i := range dst {
				if dst[i] != a[i]-b[i] {
					t.Fatalf("byte %d of %d is subtracted wrongly", i, size)
				}
			}
			want := make([]byte, size)
			subtractAverage(dst, a, b, a)
			subtractAveragePortable(want, a, b, a)
			if !bytes.Equal(dst, want) {
				t.Fatalf("the means of %d bytes differ", size)
			}
			subtractPaeth(dst, a, b, a, b)
			subtractPaethPortable(want, a, b, a, b)
			if !bytes.Equal(dst, want) {
				t.Fatalf("the Paeth filter of %d bytes differs", size)
			}
			if adler(a) != adler32.Checksum(a) {
				t.Fatalf("the sum of %d bytes is wrong", size)
			}
		}
	})
}
