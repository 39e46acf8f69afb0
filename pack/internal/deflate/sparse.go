package deflate

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// LongMatch is the fewest pixels that a sparse parse looks for.
const LongMatch = 5

const (
	sparseBits = 13 // of the table's index
	// sparseCode is the longest code for a literal, so that those of a pixel fit one word.
	sparseCode = 14
	// Of more than manyLiterals, one row in sampledRows gives codes as good as all would.
	manyLiterals = 24 << 10
	sampledRows  = 3
)

// sparse is the parse for painted art, which is mostly literals. One pass marks the few pixels where a
// long match may start, and the parse leaps from one to the next. Literals never become tokens.
type sparse struct {
	// seen holds, by the upper bits of a hash, its other bits plus the place that last had it. So two
	// entries of one hash differ by their distance, and those of two hashes by far more.
	seen      [1 << sparseBits]uint32
	distances []uint16 // by pixel of the row; only a marked pixel's means anything
	marks     []byte   // a bit for each pixel, the highest first

	matches  []placedMatch
	literals int
}

// placedMatch is a match for the bytes from start up to end.
type placedMatch struct {
	start, end uint32
	token      token
}

// parse finds the matches in src, which is rows of stride bytes and then padding.
func (s *sparse) parse(src []byte, stride int) {
	w := stride / 4
	groups := (w + groupPixels - 1) / groupPixels
	clear(s.seen[:])
	s.distances = slices.Grow(s.distances[:0], groups*groupPixels)[:groups*groupPixels]
	s.marks = slices.Grow(s.marks[:0], groups+8)[:groups+8]
	s.matches, s.literals = s.matches[:0], len(src)-padding
	for at := 1; at < len(src)-padding; at += stride {
		s.mark(src, at, groups)
		s.parseRow(src, at, w)
	}
}

// markPortable marks each pixel, of so many groups from at on, whose next LongMatch pixels seem to
// be in the window. Inside a run of one colour it looks nothing up.
func (s *sparse) markPortable(src []byte, at, groups int) {
	for g := range groups {
		pixels, distances := (*[groupBytes + 16]byte)(src[at:]), (*[groupPixels]uint16)(s.distances[g*groupPixels:])
		if g > 0 && *pixels == [groupBytes + 16]byte(src[at-4:]) {
			s.marks[g], *distances = 0xff, [groupPixels]uint16{4, 4, 4, 4, 4, 4, 4, 4}
			at += groupBytes
			continue
		}
		var marks uint64
		for i := range distances {
			p := pixels[4*i:][:4*LongMatch]
			hash := (load32(p, 0) + load32(p, 4)<<4) * pixelHash
			hash = (hash>>foldBits ^ hash + load32(p, 8) + load32(p, 12)<<4) * pixelHash
			hash = (hash>>foldBits ^ hash + load32(p, 16)) * pixelHash
			seen, entry := &s.seen[hash>>(32-sparseBits)], hash<<sparseBits+uint32(at)
			dist := entry - *seen
			*seen, distances[i] = entry, uint16(dist)
			marks = marks<<1 | (uint64(dist)-(Window+1))>>63
			at += 4
		}
		s.marks[g] = byte(marks)
	}
}

// parseRow takes the matches of the w marked pixels from start on, and stretches each by single bytes.
func (s *sparse) parseRow(src []byte, start, w int) {
	free, end := start, start+4*w // no match covers the bytes from free on
	for x := 0; x < w; {
		marks := binary.BigEndian.Uint64(s.marks[x>>3:]) << (x & 7)
		if marks == 0 {
			x += 64 - x&7
			continue
		}
		if x += bits.LeadingZeros64(marks); x >= w {
			return
		}
		at, dist := start+4*x, int(s.distances[x])
		x++
		if dist == 0 || dist > at {
			continue
		}
		at, to, dist := longerMatch(src, at, end, dist)
		for at > max(free, dist) && src[at-1] == src[at-1-dist] {
			at--
		}
		if to-at < 4*(LongMatch-1) {
			continue
		}
		s.add(at, to, dist)
		free, x = to, (to-start+3)>>2
	}
}

// longerMatch returns the match at some distance, or a run of one colour from the next pixel on that
// goes as far. That distance is the cheapest, and worth a literal or two.
func longerMatch(src []byte, at, end, dist int) (from, to, chosen int) {
	run := 0
	if dist != 4 && load64(src, at) == load64(src, at+4) && at+4 < end {
		run = at + 4 + longMatchLength(src, at, at+4, end)
		if run == end || src[run] != src[run-dist] {
			return at + 4, run, 4
		}
	}
	if to = at + longMatchLength(src, at-dist, at, end); to > run {
		return at, to, dist
	}
	return at + 4, run, 4
}

func (s *sparse) add(start, end, dist int) {
	s.literals -= end - start
	for start < end {
		length := firstPart(end - start)
		s.matches = append(s.matches, placedMatch{uint32(start), uint32(start + length), match(length, dist)})
		start += length
	}
}

// count adds to h the literals among the bytes from start up to end, which are a whole row. It returns the
// matches after those.
func (h *histogram) count(matches []placedMatch, src []byte, start, end int) []placedMatch {
	for ; len(matches) > 0 && int(matches[0].start) < end; matches = matches[1:] {
		if m := &matches[0]; int(m.start) >= start {
			h.countLiterals(src[start:m.start])
			start = int(m.end)
		}
	}
	h.countLiterals(src[start:end])
	return matches
}

func (h *histogram) countLiterals(b []byte) {
	for ; len(b) >= 4; b = b[4:] {
		h.heads[b[0]]++
		h.tails[b[1]]++
		h.heads[b[2]]++
		h.tails[b[3]]++
	}
	for _, v := range b {
		h.heads[v]++
	}
}

// tally counts the symbols of the parse of src, from the row at start on. Literals may be estimated,
// and then none has a count of zero.
func (s *sparse) tally(h *histogram, src []byte, start, stride int) {
	step := 1
	if s.literals > manyLiterals && len(src) >= 8*sampledRows*stride {
		step = sampledRows
	}
	matches := s.matches
	for at := start + step/2*stride; at < len(src); at += step * stride {
		matches = h.count(matches, src, at, at+stride)
	}
	for v := 0; step > 1 && v < 256; v++ {
		h.heads[v], h.tails[v] = (h.heads[v]+h.tails[v])*sampledRows+1, 0
	}
	for _, m := range s.matches {
		if int(m.start) >= start {
			h.heads[m.token.head()]++
			h.tails[m.token.tail()]++
		}
	}
}

// writeBlock writes the parse of src, or src itself where that is shorter.
func (s *sparse) writeBlock(w *huffman.Writer, src []byte, stride int) {
	var h histogram
	s.tally(&h, src, 0, stride)
	var b block
	b.planWithin(&h, sparseCode)
	var book codebook
	book.fill(&b)
	before := *w
	b.header.write(w)
	// The counts may be estimates, so there is room for the longest codes.
	w.Bytes = slices.Grow(w.Bytes, 2*s.literals+6*len(s.matches)+16)
	book.writeSparse(w, s.matches, src)
	w.Put(uint64(book.end.bits), uint(book.end.length))
	if len(w.Bytes)-len(before.Bytes) >= storedSize(src) {
		*w = before
		writePlain(w, src)
	}
}

// writeSparsePortable writes src, as literals but for some matches. No literal's code may be longer than
// sparseCode, and w.Bytes must have room for eight bytes more than they all take.
func (c *codebook) writeSparsePortable(w *huffman.Writer, matches []placedMatch, src []byte) {
	at := uint32(0)
	for _, m := range matches {
		c.writeLiterals(w, src[at:m.start])
		c.writePortable(w, []token{m.token})
		at = m.end
	}
	c.writeLiterals(w, src[at:])
}

func (c *codebook) writeLiterals(w *huffman.Writer, literals []byte) {
	out, at := w.Bytes[:cap(w.Bytes)], len(w.Bytes)
	pending, count := w.Pending, w.Count
	put := func(literal byte) {
		code := &c.heads[literal]
		pending |= uint64(code.bits) << (count & 63)
		count += uint(code.length)
	}
	for len(literals) > 0 {
		if len(literals) >= 4 {
			put(literals[0])
			put(literals[1])
			put(literals[2])
			literals = literals[3:]
		}
		put(literals[0])
		literals = literals[1:]
		binary.LittleEndian.PutUint64(out[at:at+8:at+8], pending)
		at += int(count >> 3)
		pending >>= count & 56
		count &= 7
	}
	w.Bytes, w.Pending, w.Count = out[:at], pending, count
}
