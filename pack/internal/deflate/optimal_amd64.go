//go:build !purego

package deflate

import (
	"slices"
	"unsafe"
)

// descendAVX2 needs room for treeDepth candidates and one more, and the bytes of a whole match and
// lookAhead more after at. It returns the bytes of the candidates that it found.
//
//go:noescape
func descendAVX2(f *finder, found *candidate, src *byte, at, from, best int) int

func (f *finder) descend(src []byte, at, from, best, dist int) (int, int) {
	if !vector || at+maxMatch+lookAhead > len(src) {
		return f.descendPortable(src, at, from, best, dist)
	}
	known := len(f.here)
	f.here = slices.Grow(f.here, treeDepth+1)
	found := descendAVX2(f, &f.here[:known+1][known], &src[0], at, from, best) / int(unsafe.Sizeof(candidate{}))
	f.here = f.here[:known+found]
	if found == 0 {
		return best, dist
	}
	longest := &f.here[len(f.here)-1]
	return longest.length, longest.dist
}

// planAVX2 needs what plan checks, and lists that the finder made.
//
//go:noescape
func planAVX2(steps *step, src []byte, first *int32, found *token, p *prices)

func plan(steps []step, src []byte, first []int32, found []token, p *prices) {
	if !vector || len(found) == 0 || len(src) == 0 {
		planPortable(steps, src, first, found, p)
		return
	}
	clear(steps[len(src) : len(src)+1+spareSteps])
	_ = found[:first[len(src)]]
	planAVX2(&steps[0], src, &first[0], &found[0], p)
}
