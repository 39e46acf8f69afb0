package vp8l

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const (
	nearCodes   = 120
	nearTried   = 4 // the short codes that are tried at every pixel
	maxDistance = 1<<20 - nearCodes
)

// nearOffsets lists how far left and up each short distance code reaches. The format orders them by
// distance, then from the steepest, then left before right.
var nearOffsets = func() (offsets [][2]int) {
	for up := range 8 {
		for left := -7; left <= 8; left++ {
			if up > 0 || left > 0 {
				offsets = append(offsets, [2]int{left, up})
			}
		}
	}
	slices.SortFunc(offsets, func(a, b [2]int) int {
		return cmp.Or(cmp.Compare(a[0]*a[0]+a[1]*a[1], b[0]*b[0]+b[1]*b[1]), cmp.Compare(b[1], a[1]), cmp.Compare(b[0], a[0]))
	})
	return offsets
}()

// finder knows where the pixels at each place have been seen before.
type finder struct {
	pix []uint32
	// earlier gives for each place the last one that starts alike, or -1. Two places start alike
	// when their first runs are equal and so is what follows, which keeps flat areas out of long chains.
	earlier []int32
	near    []int   // the distances of the first codes
	codes   []uint8 // by distance, the short code if there is one
}

func newFinder(ctx context.Context, s *stream) *finder {
	f := &finder{pix: s.pix, earlier: make([]int32, len(s.pix)), codes: make([]uint8, 8*s.w+9)}
	for i, offset := range nearOffsets {
		distance := offset[0] + offset[1]*s.w
		if distance > 0 && f.codes[distance] == 0 {
			f.codes[distance] = uint8(i + 1)
			if i < nearTried {
				f.near = append(f.near, distance)
			}
		}
	}
	hashBits := min(bits.Len(uint(len(s.pix))), 18)
	latest := make([]int32, 1<<hashBits) // place + 1
	follow := 1
	if s.indexed {
		follow = 2 // One index says too little.
	}
	const multiplier = 0x9e3779b97f4a7c15
	for at, steps := 0, 0; at < len(s.pix); steps++ {
		if steps%(1<<16) == 0 && parallel.Yield(ctx) != nil {
			break // The parsers stop too, and so read no more.
		}
		end := at + 1
		for end < len(s.pix) && s.pix[end] == s.pix[at] {
			end++
		}
		key := uint64(s.pix[at]) * multiplier
		for _, p := range s.pix[end:min(end+follow, len(s.pix))] {
			key = (bits.RotateLeft64(key, 29) + uint64(p)) * multiplier
		}
		for ; at < end; at++ {
			slot := &latest[(key+uint64(end-at))*multiplier>>(64-hashBits)]
			f.earlier[at], *slot = *slot-1, int32(at+1)
		}
	}
	return f
}

func (f *finder) code(distance int) int {
	if distance < len(f.codes) && f.codes[distance] != 0 {
		return int(f.codes[distance])
	}
	return distance + nearCodes
}

// reach returns where the pixels from at stop repeating those a distance before, or limit.
func (f *finder) reach(at, distance, limit int) int {
	ahead := f.pix[at:limit]
	behind := f.pix[at-distance:][:len(ahead)]
	for i, p := range ahead {
		if p != behind[i] {
			return at + i
		}
	}
	return limit
}

// source is a distance to copy from, and the place up to which that works.
type source struct{ distance, end int }

// search appends to found the sources for at that reach beyond end, each further than the last.
func (f *finder) search(found []source, at, end, limit, depth int) []source {
	from := int(f.earlier[at])
	for ; depth > 0 && end < limit && from >= 0 && at-from <= maxDistance; depth-- {
		if f.pix[end] == f.pix[end-at+from] {
			reached := f.reach(at, at-from, limit)
			if reached > end {
				found, end = append(found, source{at - from, reached}), reached
			}
		}
		from = int(f.earlier[from])
	}
	return found
}
