package palette

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/guardpage"
)

var everySpace = []Options{{}, {Bleed: true}, {Premultiplied: true}, {Premultiplied: true, Bleed: true}, {Data: true}}

// extremePixels returns four-byte pixels of which many channels are at or beside their limits.
func extremePixels(random *rand.Rand, n int) []byte {
	pixels := make([]byte, 4*n)
	for i := range pixels {
		pixels[i] = []byte{0, 0, 1, 254, 255, 255, byte(random.Uint32()), byte(random.Uint32())}[random.IntN(8)]
	}
	return pixels
}

// randomBook has entries of every kind, of which some may be equal.
func randomBook(random *rand.Rand, s *space, size int) *codebook {
	b := &codebook{space: s}
	pixels := extremePixels(random, size)
	pixels[3], pixels[7], pixels[11] = 0, 100, 255
	for i := range size {
		c := colourAt(pixels, i)
		b.entries = append(b.entries, entry{at: s.point(c), colour: c, kind: kindOf(c)})
	}
	return b
}

func TestVectorPointsAndDistancesEqualThePlainOnes(t *testing.T) {
	guardpage.Run(t, func(t *testing.T, side guardpage.Side) {
		random := rand.New(rand.NewPCG(1, 2))
		for n := range 100 {
			s := newSpace(everySpace[n%len(everySpace)])
			pixels := guardpage.Copy(side, extremePixels(random, n))
			got, want := guardpage.Copy(side, make([]point, n)), guardpage.Copy(side, make([]point, n))
			s.points(got, pixels)
			s.pointsPortable(want, pixels)
			if !slices.Equal(got, want) {
				t.Fatalf("%d pixels give %v, want %v", n, got, want)
			}
			slices.Reverse(want)
			if sumDistances(got, want) != sumDistancesPortable(got, want) {
				t.Fatalf("the distances of %d points differ", n)
			}
		}
	})
}

func TestNearestEqualsAFullSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for n, size := range []int{3, 4, 8, 15, 16, 17, 33, 100, 255, 256} {
		book := randomBook(random, newSpace(everySpace[n%len(everySpace)]), size)
		book.link()
		book.linkPortable()
		pixels := extremePixels(random, 2000)
		for i := range 2000 {
			p, k := book.point(colourAt(pixels, i)), kindOf(colourAt(pixels, i))
			want := -1
			for j, e := range book.entries {
				if e.kind.serves(k) && (want < 0 || p.distance(e.at) < p.distance(book.entries[want].at)) {
					want = j
				}
			}
			guess := uint8(i % size)
			if got, plain := book.nearest(p, k, guess), book.nearestPortable(p, k, guess); int(got) != want || int(plain) != want {
				t.Fatalf("%v has entries %d and %d of %d, want %d", p, got, plain, size, want)
			}
		}
	}
}

func TestVectorTracksEqualThePlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := range 100 {
		book := randomBook(random, newSpace(everySpace[n%len(everySpace)]), 3+random.IntN(254))
		book.link()
		prices := newTariff(book, Options{Quality: 1 + n%99}.BitPrice(), &webpCosts)
		var got tracks
		for range 50 {
			var s stage
			var points [block]point
			pixels := extremePixels(random, block)
			book.points(points[:], pixels)
			for lane := range literalLane {
				got.entry[lane] = uint16(random.Int64N(30 * prices.price))
				for i := range block {
					s.offers[lane] |= random.Uint64N(uint64(len(book.entries))) << (8 * i)
				}
			}
			for i, p := range points {
				s.offers[literalLane] |= uint64(book.nearest(p, kindOf(colourAt(pixels, i)), 0)) << (8 * i)
			}
			want, plain := got, s
			got.advance(&s, &points, prices)
			want.advancePortable(&plain, &points, prices)
			if got != want || s != plain {
				t.Fatalf("got %v and %v, want %v and %v", got, s, want, plain)
			}
		}
	}
}
