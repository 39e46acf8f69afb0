package multihash

import (
	"crypto/sha256"
	"math/rand/v2"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
)

func TestSumsAreThoseOfTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	noise := make([]byte, 1<<18)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	// Every length around the two edges of the padding, and then sets of any number and size.
	sets := [][]int{r.Perm(200)}
	for count := range 40 {
		sizes, most := make([]int, count), 1+r.IntN(18)
		for i := range sizes {
			sizes[i] = r.IntN(1 << most)
		}
		sets = append(sets, sizes)
	}
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		for _, sizes := range sets {
			var files [][]byte
			for _, size := range sizes {
				files = append(files, guardpage.Copy(side, noise[r.IntN(len(noise)-size):][:size]))
			}
			for i, sum := range Sums(files) {
				if sum != sha256.Sum256(files[i]) {
					t.Fatalf("the sum of file %d is wrong among sizes %v", i, sizes)
				}
			}
		}
	})
}
