package deflate

import "slices"

const (
	treeLength = 128 // bytes by which the trees are sorted
	treeDepth  = 32
	noPlace    = -Window - 1
)

// finder lists the matches at every byte. Places that start with the same four bytes form a binary
// search tree with the newest at its root, so a walk meets near matches before far ones.
type finder struct {
	triples  [1 << 15]int32
	roots    [1 << 16]int32
	children [][2]int32 // by place: those that sort before it, and after it

	found []token // the matches of each place, in order of length
	first []int32 // by place, into found; one more entry ends the last list
}

func (f *finder) at(place int) []token { return f.found[f.first[place]:f.first[place+1]] }

// search fills the lists for all of src. The distance stride is always tried, since the trees do not
// see which of several long matches goes on the longest.
func (f *finder) search(src []byte, stride int) {
	for i := range f.triples {
		f.triples[i] = noPlace
	}
	for i := range f.roots {
		f.roots[i] = noPlace
	}
	f.children = slices.Grow(f.children[:0], len(src))[:len(src)]
	f.found, f.first = f.found[:0], f.first[:0]
	longDist, longEnd, aboveEnd := 0, 0, 0
	for at := range src {
		f.first = append(f.first, int32(len(f.found)))
		if at+4 > len(src) {
			continue
		}
		best := 0
		// Inside a long match the trees would learn little, and slowly.
		if longEnd-at > treeLength {
			best = min(longEnd-at, maxMatch)
			f.add(best, longDist)
		} else if best, longDist = f.insert(src, at); best == treeLength {
			longEnd = at + matchLength(src, at-longDist, at, len(src))
			best = min(longEnd-at, maxMatch)
			f.found[len(f.found)-1] = match(best, longDist)
		}
		if at >= aboveEnd && stride <= min(at, Window) {
			aboveEnd = at + matchLength(src, at-stride, at, len(src))
		}
		if n := min(aboveEnd-at, maxMatch); n > max(best, minMatch-1) {
			f.add(n, stride)
		}
	}
	f.first = append(f.first, int32(len(f.found)))
}

func (f *finder) add(length, dist int) {
	f.found = append(f.found, match(length, dist))
}

// insert makes at the root of its tree, lists the ever longer matches it meets on the way down, and
// returns the longest.
func (f *finder) insert(src []byte, at int) (best, dist int) {
	x, end := load32(src, at), min(at+treeLength, len(src))
	best = minMatch - 1
	triple, root := &f.triples[x<<8*0x9e3779b1>>17], &f.roots[x*0x9e3779b1>>16]
	if from := int(*triple); at-from <= Window && load32(src, from)<<8 == x<<8 {
		best, dist = matchLength(src, from, at, end), at-from
		f.add(best, dist)
	}
	from := int(*root)
	*triple, *root = int32(at), int32(at)

	before, after := &f.children[at][0], &f.children[at][1]
	beforeLength, afterLength := 0, 0
	for depth := 0; depth < treeDepth && at-from <= Window; depth++ {
		n := min(beforeLength, afterLength)
		n += matchLength(src, from+n, at+n, end)
		if n > best {
			best, dist = n, at-from
			f.add(best, dist)
		}
		node := &f.children[from]
		if at+n == end {
			*before, *after = node[0], node[1]
			return best, dist
		}
		if src[from+n] < src[at+n] {
			*before, before, beforeLength = int32(from), &node[1], n
			from = int(node[1])
		} else {
			*after, after, afterLength = int32(from), &node[0], n
			from = int(node[0])
		}
	}
	*before, *after = noPlace, noPlace
	return best, dist
}
