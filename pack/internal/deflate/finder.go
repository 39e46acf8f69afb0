package deflate

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	treeDepth = 36
	noPlace   = -Window - 1
)

// finder lists the matches at every byte. It searches only where a pixel starts, and reaches back
// from there to the bytes between. Places that start with the same four bytes form a binary search
// tree with the newest at its root, so a walk meets near matches before far ones.
type finder struct {
	triples  [1 << 14]int32
	roots    [1 << 15]int32
	children [2 * Window][2]int32 // by node: the places that sort before it, and after it
	shift    uint                 // from a place to its node; the nodes of pixels lie close, for the cache

	found []token     // the matches of each place, in order of length
	first []int32     // by place, into found; one more entry ends the last list
	here  []candidate // the matches at the pixel being searched

	// The last match that was longer than a token can be, and the last one with the row above.
	long              token
	longEnd, aboveEnd int
}

// candidate is a match that starts at a pixel.
type candidate struct {
	length, dist int
	back         int   // how many of the four bytes before it match as well
	token        token // less its length
}

func (f *finder) at(place int) []token { return f.found[f.first[place]:f.first[place+1]] }

// search fills the lists for all of src, which starts with a row.
func (f *finder) search(src []byte, shape Shape) {
	for i := range f.triples {
		f.triples[i] = noPlace
	}
	for i := range f.roots {
		f.roots[i] = noPlace
	}
	f.shift = uint(bits.Len(uint(shape.Step)) - 1)
	f.found = slices.Grow(f.found[:0], 2*len(src))
	f.first = slices.Grow(f.first[:0], len(src)+1)[:len(src)+1]
	f.longEnd, f.aboveEnd = 0, 0
	listed := 0
	for row := 0; row < len(src); row += shape.Stride {
		for at := row + 1; at < min(row+shape.Stride, len(src)-3); at += shape.Step {
			// Inside a long match the trees would learn little, and slowly.
			if f.longEnd-at > maxMatch {
				f.listLong(listed, at)
			} else {
				f.searchPixel(src, at, shape.Stride)
				f.list(src, listed, at)
			}
			listed = at + 1
		}
	}
	for ; listed <= len(src); listed++ {
		f.first[listed] = int32(len(f.found))
	}
}

// searchPixel sets f.here. The distance stride is always tried, since the trees forget what lies
// inside long matches.
func (f *finder) searchPixel(src []byte, at, stride int) {
	f.here = f.here[:0]
	best, dist := f.insert(src, at)
	if best == maxMatch {
		f.long = match(maxMatch, dist)
		f.longEnd = at + best + matchLength(src, at+best-dist, at+best, len(src))
		return
	}
	if at >= f.aboveEnd && stride <= min(at, Window) {
		f.aboveEnd = at + matchLength(src, at-stride, at, len(src))
	}
	if f.aboveEnd-at > best {
		f.add(f.aboveEnd-at, stride)
	}
}

func (f *finder) listLong(start, at int) {
	for place := start; place <= at; place++ {
		f.first[place] = int32(len(f.found))
		f.found = append(f.found, f.long)
	}
}

// list gives the place at the matches in f.here, and each place since start those that reach back to it.
func (f *finder) list(src []byte, start, at int) {
	here, furthest := f.here, 0
	for i := range here {
		c := &here[i]
		if at-c.dist >= 4 {
			c.back = bits.LeadingZeros32(load32(src, at-4)^load32(src, at-4-c.dist)) / 8
		}
		c.token = match(minMatch, c.dist) - minMatch
		furthest = max(furthest, c.back)
	}
	n := len(f.found)
	f.found = slices.Grow(f.found, (1+furthest)*len(here)+1)
	found, first := f.found[:cap(f.found)], f.first[start:at+1]
	for k := range first {
		first[k] = int32(n)
		back := len(first) - 1 - k
		if back > furthest {
			continue
		}
		for i := range here {
			c := &here[i]
			found[n] = c.token + token(min(c.length+back, maxMatch))
			// Whether it reaches cannot be predicted, so a sign bit stands in for a branch.
			n += int(uint32(back-1-c.back) >> 31)
		}
	}
	f.found = f.found[:n]
}

func (f *finder) add(length, dist int) {
	f.here = append(f.here, candidate{length: length, dist: dist})
}

// insert makes at the root of its tree, adds the ever longer matches it meets on the way down, and
// returns the longest.
func (f *finder) insert(src []byte, at int) (best, dist int) {
	x, end := load32(src, at), min(at+maxMatch, len(src))
	best = minMatch - 1
	triple, root := &f.triples[x<<8*pixelHash>>18], &f.roots[x*pixelHash>>17]
	from, nearest := int(*root), int(*triple)
	*triple, *root = int32(at), int32(at)
	if nearest != from && at-nearest <= Window && load32(src, nearest)<<8 == x<<8 {
		best, dist = matchLength(src, nearest, at, end), at-nearest
		f.add(best, dist)
	}
	return f.descend(src, at, from, best, dist)
}

// descendPortable splits the tree whose root is from between the two sides of at. It adds each
// match that is longer than the best so far, and returns the longest.
func (f *finder) descendPortable(src []byte, at, from, best, dist int) (int, int) {
	end := min(at+maxMatch, len(src))
	// Each side has the slot that awaits its next place, and the bytes that its last one shared.
	shift := f.shift & 3
	own := &f.children[uint16(at)>>shift]
	slots, shared := [2]*int32{&own[0], &own[1]}, [2]int{}
	for depth := 0; depth < treeDepth && at-from <= Window; depth++ {
		node := &f.children[uint16(from)>>shift]
		n, side := compare(src[from:from+end-at], src[at:end], min(shared[0], shared[1]))
		if n > best {
			best, dist = n, at-from
			f.add(best, dist)
		}
		if at+n == end {
			*slots[0], *slots[1] = node[0], node[1]
			return best, dist
		}
		side &= 1
		*slots[side] = int32(from)
		slots[side], shared[side] = &node[side^1], n
		from = int(node[side^1])
	}
	*slots[0], *slots[1] = noPlace, noPlace
	return best, dist
}

// compare returns how many bytes a and b share, given that n is the least, and 1 if a sorts after b.
func compare(a, b []byte, n int) (int, uint64) {
	b = b[:len(a)]
	for ; n+8 <= len(a); n += 8 {
		x, y := binary.BigEndian.Uint64(a[n:n+8:n+8]), binary.BigEndian.Uint64(b[n:n+8:n+8])
		if x != y {
			_, after := bits.Sub64(y, x, 0)
			return n + bits.LeadingZeros64(x^y)>>3, after
		}
	}
	for ; n < len(a); n++ {
		if a[n] != b[n] {
			return n, uint64(int(b[n])-int(a[n])) >> 63
		}
	}
	return n, 0
}
