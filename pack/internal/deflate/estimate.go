package deflate

// wordHash is an odd multiplier with well-mixed bits.
const wordHash = 0x9e3779b185ebca87

// Estimator tells how well data compresses, closely enough to compare two filters and far faster
// than Optimal. The zero value is ready.
type Estimator struct {
	short, long [1 << 14]uint16 // by hash, the low bits of where four and eight bytes were last seen
}

// Size returns the bytes that a greedy parse of the rows in src takes, with matches that start
// where pixels do.
func (e *Estimator) Size(src []byte, shape Shape) int {
	*e = Estimator{}
	var h histogram
	for row := 0; row < len(src); row += shape.Stride {
		h.heads[src[row]]++
		at, end := row+1, row+shape.Stride
		for at < end {
			length, dist := 0, 0
			if at+8 <= len(src) {
				length, dist = e.longest(src, at, min(at+maxMatch, end))
			}
			if length < 4 {
				for _, v := range src[at : at+shape.Step] {
					h.heads[v]++
				}
				at += shape.Step
				continue
			}
			length -= int(uint32(length) % uint32(shape.Step))
			t := match(length, dist)
			h.heads[t.head()]++
			h.tails[t.tail()]++
			at += length
			if at+8 <= len(src) {
				e.swap(src, at-shape.Step)
			}
		}
	}
	return h.entropy() / 8
}

// longest records the place at, and returns the longer match of the two places it replaces.
func (e *Estimator) longest(src []byte, at, end int) (length, dist int) {
	short, long := e.swap(src, at)
	if load64(src, at-long) == load64(src, at) {
		return matchLength(src, at-long, at, end), long
	}
	if load32(src, at-short) == load32(src, at) {
		return matchLength(src, at-short, at, end), short
	}
	return 0, 0
}

// swap records the place at, and returns the distances to the two places it replaces.
func (e *Estimator) swap(src []byte, at int) (int, int) {
	x := load64(src, at)
	short, long := &e.short[x<<32*wordHash>>50], &e.long[x*wordHash>>50]
	toShort, toLong := distance(at, *short), distance(at, *long)
	*short, *long = uint16(at), uint16(at)
	return toShort, toLong
}
