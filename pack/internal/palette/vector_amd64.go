//go:build !purego

package palette

import (
	"math"

	"golang.org/x/sys/cpu"
)

// The assembly gives exactly what the portable functions give.
var vector = cpu.X86.HasAVX2

// shelves has, for each kind of pixel, the entries that serve it.
type shelves [kinds]shelf

// shelf lays entries out so that all can be tried at once, which is quicker than choosing which to try.
// The nearest to p has the least |e|² - 2p·e. That is worked out times 32, with both points taken from the
// middle of the space so that it fits in 32 bits, and the low five bits hold the number of the group.
type shelf struct {
	groups  [maxColours / 8]group
	indexes [maxColours]uint8
	pairs   int // of groups that are in use
}

// group is eight entries.
type group struct {
	rg, ba [8][2]int16 // times -8, as p will be times 8
	bias   [8]int32
}

func (b *codebook) link() {
	if !vector {
		b.linkPortable()
		return
	}
	const middle = 255 * level / 2
	for k := range kinds {
		s, n := &b.shelves[k], 0
		for i, e := range b.entries {
			if e.kind.serves(k) {
				g, at := &s.groups[n/8], e.at.minus(point{middle, middle, middle, middle})
				g.rg[n%8], g.ba[n%8] = [2]int16{-8 * at.r, -8 * at.g}, [2]int16{-8 * at.b, -8 * at.a}
				g.bias[n%8], s.indexes[n] = at.dot(at)*32+int32(n/8), uint8(i)
				n++
			}
		}
		for ; n%16 != 0 || n == 0; n++ {
			s.groups[n/8].bias[n%8] = math.MaxInt32
		}
		s.pairs = n / 16
	}
}

//go:noescape
func nearestAVX2(s *shelf, p point) uint8

func (b *codebook) nearest(p point, k kind, guess uint8) uint8 {
	if !vector {
		return b.nearestPortable(p, k, guess)
	}
	return nearestAVX2(&b.shelves[k], p)
}

// pointsAVX2 needs a multiple of four points, and at least four.
//
//go:noescape
func pointsAVX2(dst []point, pixels *byte, w *weighting)

func (s *space) points(dst []point, pixels []byte) {
	whole := 0
	if vector && len(dst) >= 4 {
		whole = len(dst) &^ 3
		pointsAVX2(dst[:whole], &pixels[:4*whole][0], &s.weighting)
	}
	s.pointsPortable(dst[whole:], pixels[4*whole:])
}

// sumDistancesAVX2 needs a multiple of four points, and at least four.
//
//go:noescape
func sumDistancesAVX2(a []point, b *point) int64

func sumDistances(a, b []point) int64 {
	if !vector || len(a) < 4 {
		return sumDistancesPortable(a, b)
	}
	whole := len(a) &^ 3
	return sumDistancesAVX2(a[:whole], &b[:whole][0]) + sumDistancesPortable(a[whole:], b[whole:])
}

//go:noescape
func advanceAVX2(t *tracks, s *stage, points *[block]point, prices *tariff)

func (t *tracks) advance(s *stage, points *[block]point, prices *tariff) {
	if !vector {
		t.advancePortable(s, points, prices)
		return
	}
	advanceAVX2(t, s, points, prices)
}
