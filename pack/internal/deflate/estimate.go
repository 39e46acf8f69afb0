package deflate

// wordHash is an odd multiplier with well-mixed bits.
const wordHash = 0x9e3779b185ebca87

// Estimator tells how well data compresses, closely enough to compare two filters and far faster
// than Optimal. The zero value is ready.
type Estimator struct {
	short, long [1 << 14]int32 // by hash, where four and eight bytes were last seen, + 1
}

// Size returns the bytes that a greedy parse of src takes.
func (e *Estimator) Size(src []byte) int {
	*e = Estimator{}
	var h histogram
	at := 0
	for at+8 <= len(src) {
		length, dist := 0, 0
		for _, from := range e.swap(src, at) {
			if from >= 0 && at-from <= Window {
				if n := matchLength(src, from, at, min(at+maxMatch, len(src))); n > length {
					length, dist = n, at-from
				}
			}
		}
		if length < 4 {
			h.heads[src[at]]++
			at++
			continue
		}
		h.add([]token{match(length, dist)})
		end := at + length
		for at = max(at+1, end-8); at < end && at+8 <= len(src); at++ {
			e.swap(src, at)
		}
		at = end
	}
	for _, v := range src[at:] {
		h.heads[v]++
	}
	var b block
	b.plan(&h)
	return b.bits / 8
}

// swap records the place at and returns the two places it replaces, or -1.
func (e *Estimator) swap(src []byte, at int) [2]int {
	x := load64(src, at)
	short, long := &e.short[x<<32*wordHash>>50], &e.long[x*wordHash>>50]
	old := [2]int{int(*short) - 1, int(*long) - 1}
	*short, *long = int32(at+1), int32(at+1)
	return old
}
