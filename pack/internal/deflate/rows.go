package deflate

import (
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

const (
	tableBits = 13
	lookAhead = 32 // bytes over which candidates are compared

	// Odd multipliers with well-mixed bits.
	hashA = 0x9e3779b185ebca87
	hashB = 0xc2b2ae3d27d4eb4f
)

// Rows compresses rows that each hold a filter byte and then four-byte pixels. It looks for matches
// only in whole pixels, a quarter of the places a general encoder must try, and writes one block.
// The zero value is ready, and keeps its buffers from one use to the next.
type Rows struct {
	seen   recent
	src    []byte
	stride int
	tokens []token
}

// recent holds, by hash, the low bits of the place where a run of one, two or four pixels was last
// seen. An entry is only a guess, and a stale one still points into the window.
type recent struct {
	one, two, four [1 << tableBits]uint16
}

// Load returns room for h rows of w pixels, which the caller fills before Append.
func (r *Rows) Load(w, h int) []byte {
	r.stride = 1 + 4*w
	n := h * r.stride
	r.src = slices.Grow(r.src[:0], n+lookAhead)[:n]
	clear(r.src[n : n+lookAhead])
	r.tokens = slices.Grow(r.tokens[:0], h*(1+2*w)+1)
	return r.src[:n:n]
}

// Append appends the loaded rows, compressed, to dst.
func (r *Rows) Append(dst []byte) []byte {
	w := huffman.Writer{Bytes: dst}
	writeBlock(&w, r.parse(), r.src)
	writeStored(&w, nil)
	return w.Bytes
}

func (r *Rows) parse() []token {
	r.seen = recent{}
	src, tokens := r.src[:len(r.src)+lookAhead], r.tokens[:cap(r.tokens)]
	n, above := 0, 1 // with no row in reach, any distance that stays inside src will do
	for row := 0; row < len(r.src); row += r.stride {
		tokens[n] = literal(src[row])
		n += 1 + r.seen.parseRow(tokens[n+1:], src, row+1, row+r.stride, above)
		if r.stride <= Window {
			above = r.stride
		}
	}
	return tokens[:n]
}

// parseRowPortable turns the pixels of src[at:end] into tokens and returns how many. At each step
// it takes the longest, then the nearest, of four candidates: the distance above and the three in
// recent. src must go on for lookAhead bytes after end.
func (r *recent) parseRowPortable(tokens []token, src []byte, at, end, above int) int {
	n := 0
	for at < end {
		x := load64(src, at)
		one, two, four := r.slots(x, load64(src, at+8))
		best := max(
			rank(src, at, above, x),
			rank(src, at, distance(at, *one), x),
			rank(src, at, distance(at, *two), x),
			rank(src, at, distance(at, *four), x))
		*one, *two, *four = uint16(at), uint16(at), uint16(at)
		length, dist := best>>16, Window-best&(Window-1)
		if length == 0 {
			tokens[n], tokens[n+1] = literals(byte(x), byte(x>>8)), literals(byte(x>>16), byte(x>>24))
			n += 2
			at += 4
			continue
		}
		if length == lookAhead {
			length += matchLength(src, at+lookAhead-dist, at+lookAhead, end) &^ 3
		}
		length = min(length, end-at)
		at += length
		for ; length > maxMatch; n++ {
			part := maxMatch
			if length < maxMatch+minMatch {
				part = maxMatch / 2
			}
			tokens[n] = match(part, dist)
			length -= part
		}
		tokens[n] = match(length, dist)
		n++
		one, two, four = r.slots(load64(src, at-4), load64(src, at+4))
		*one, *two, *four = uint16(at-4), uint16(at-4), uint16(at-4)
	}
	return n
}

// slots returns the entries for the four pixels in x and y.
func (r *recent) slots(x, y uint64) (one, two, four *uint16) {
	const shift = 64 - tableBits
	return &r.one[uint64(uint32(x))*hashA>>shift], &r.two[x*hashA>>shift], &r.four[(x*hashA+y*hashB)>>shift]
}

func distance(at int, entry uint16) int { return Window - (int(entry)-at)&(Window-1) }

// rank returns how many bytes of whole pixels match, up to lookAhead, <<16 | Window - dist.
// x is the eight bytes at at.
func rank(src []byte, at, dist int, x uint64) int {
	n, diff := 0, x^load64(src, at-dist)
	for diff == 0 && n < lookAhead-8 {
		n += 8
		diff = load64(src, at+n) ^ load64(src, at+n-dist)
	}
	return (n+bits.TrailingZeros64(diff)>>5<<2)<<16 | (Window - dist)
}
