package deflate

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/huffman"
)

// padding is how many bytes after the last row may be read.
const padding = 64

// Rows compresses rows that each hold a filter byte and then four-byte pixels. It looks for matches
// only in whole pixels, a quarter of the places a general encoder must try, and writes one block.
// The zero value is ready, and keeps its buffers from one use to the next.
type Rows struct {
	linker linker
	sparse sparse
	src    []byte
	stride int
	tokens []token
}

// Load returns room for h rows of w pixels, which the caller fills before Append.
func (r *Rows) Load(w, h int) []byte {
	r.stride = 1 + 4*w
	n := h * r.stride
	r.src = slices.Grow(r.src[:0], n+padding)[:n]
	clear(r.src[n : n+padding])
	r.tokens = slices.Grow(r.tokens[:0], h*(1+2*w)+1)
	return r.src[:n:n]
}

// Append appends the loaded rows, compressed, to dst. It passes over matches of fewer than
// shortest pixels, from 1 to LongMatch: small differences cost less as literals.
func (r *Rows) Append(dst []byte, shortest int) []byte {
	w := huffman.Writer{Bytes: dst}
	if shortest == LongMatch {
		r.sparse.parse(r.src[:len(r.src)+padding], r.stride)
		r.sparse.writeBlock(&w, r.src, r.stride)
	} else {
		writeBlock(&w, r.parse(shortest), r.src)
	}
	writeStored(&w, nil)
	return w.Bytes
}

// Estimate returns about how many bits Append would spend on the loaded rows after the first, which
// is there only to be matched. It leaves out the block's header, so that it suits small samples.
func (r *Rows) Estimate(shortest int) int {
	var h histogram
	if shortest == LongMatch {
		r.sparse.parse(r.src[:len(r.src)+padding], r.stride)
		r.sparse.tally(&h, r.src, r.stride, r.stride)
	} else {
		r.linker.reset(r.stride / 4)
		r.linker.row(r.src[:len(r.src)+padding], 1, r.stride)
		h.add(r.parseFrom(r.stride, shortest))
	}
	return h.entropy()
}

func (r *Rows) parse(shortest int) []token {
	r.linker.reset(r.stride / 4)
	return r.parseFrom(0, shortest)
}

// parseFrom returns the tokens of the rows from the place start on.
func (r *Rows) parseFrom(start, shortest int) []token {
	tokens := r.tokens[:0]
	for start < len(r.src) {
		team := make([]row, teamRows)[:min(teamRows, (len(r.src)-start)/r.stride)]
		room := tokens[len(tokens):cap(tokens)]
		for i := range team {
			team[i] = r.rowAt(start, room[1:])
			room = room[1+len(team[i].tokens):]
			start += r.stride
		}
		parseTeam(team, r.src[:len(r.src)+padding], 4*shortest)
		for _, done := range team {
			tokens = append(tokens, literal(r.src[done.at-1]))
			tokens = append(tokens, done.tokens...)
		}
	}
	return tokens
}

// rowAt links the row at start, and gives it as much of room as its tokens can need.
func (r *Rows) rowAt(start int, room []token) row {
	links := r.linker.row(r.src[:len(r.src)+padding], start+1, start+r.stride)
	above := r.stride
	if start == 0 || r.stride > Window {
		above = 1 // with no row in reach, any distance that stays inside src will do
	}
	return row{tokens: room[:2*len(links)], links: links, at: start + 1, above: above}
}
