package vp8l

import (
	"context"
	"runtime"
)

// piecePixels is about how many are parsed together. It is fixed, so the number of cores does not show.
const piecePixels = 1 << 15

// care is what a stream spends more time on.
type care struct {
	deep   bool // more matches are sought
	smooth bool // the codes are made shorter to describe
}

// stream is a picture on its way to becoming prefix-coded symbols.
type stream struct {
	care
	w, h int
	// A pixel has 1<<shift bytes: blue, green, red and alpha, or only green.
	shift int
	// channels is how many of green, red, blue and alpha are written. The rest are always zero.
	channels int
	pix      []byte

	predicted  bool // the pixels are residuals
	fixedBytes int  // of the file, which do not grow with the picture

	cacheBits int
	pieces    []piece
	groups    tiling      // each tile's place in counts
	counts    []histogram // for each group of codes
}

// piece is some whole rows of tiles. No copy crosses its ends.
type piece struct {
	start, length, rows int      // in pixels
	groups              []uint8  // by tile
	cache               []uint32 // the colours in the cache at its start
	far                 []match  // beyond the nearest neighbours

	symbols []uint16 // tile by tile
	ends    []int32  // of each tile's symbols
	spans   []span
}

func (p *piece) tile(number int) []uint16 {
	if number == 0 {
		return p.symbols[:p.ends[0]]
	}
	return p.symbols[p.ends[number-1]:p.ends[number]]
}

func newStream(w, h, shift int) *stream {
	return &stream{w: w, h: h, shift: shift, channels: 1 << shift, pix: make([]byte, w*h<<shift)}
}

func (s *stream) pixel(at int) uint32 {
	if s.shift == 0 {
		return uint32(s.pix[at])
	}
	return le.Uint32(s.pix[4*at : 4*at+4])
}

// cut divides s into tiles with sides of so many bits, and those into pieces.
func (s *stream) cut(sideBits int) {
	s.groups = newTiling(s, sideBits, 0)
	rows := tilesAcross(piecePixels/s.w, sideBits) << sideBits
	s.pieces = make([]piece, (s.h-1)/rows+1)
	for i := range s.pieces {
		p, y := &s.pieces[i], i*rows
		p.rows = min(rows, s.h-y)
		p.start, p.length, p.groups = y*s.w, p.rows*s.w, s.groups.pix[y>>sideBits*s.groups.w:]
	}
}

// compress chooses the copies and the groups of codes of the main picture. Once ctx is done, every
// step stops early, and what s writes is of no use.
func (s *stream) compress(ctx context.Context) {
	s.collect()
	s.draft(ctx)
	s.findGroups(ctx, 1, maxDepth)
	s.regroup(ctx)
	s.regroup(ctx)
	s.parse(ctx, s.groupCosts())
	s.mergeGroups()
	s.regroup(ctx)
}

// collect frees what the steps before left behind, if s is large. The heap is mostly pixels, so that
// is quick, and left alone the garbage would add to a build's peak memory.
func (s *stream) collect() {
	if s.w*s.h<<s.shift > 1<<23 {
		runtime.GC()
	}
}
