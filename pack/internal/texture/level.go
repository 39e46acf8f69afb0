package texture

import (
	"context"
	"hash/maphash"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

const (
	side      = 4  // of a block, in pixels
	codeBytes = 16 // of a block

	stripBlocks = 2048 // that a core takes at a time
	memoBlocks  = 2048 // that a worker remembers
)

// level is one mip level and its blocks.
type level struct {
	pixels *raster.Image
	codes  []byte
}

// place is where a block lies, in blocks.
type place struct{ column, row int }

func (l level) code(at place) *texel.Code {
	return (*texel.Code)(l.codes[codeBytes*(at.row*blocksAlong(l.pixels.W)+at.column):])
}

// job is a level to encode.
type job struct {
	level
	id      uint64 // unlike that of any other job
	old     level
	options Options
	decode  func(texel.Code, *texel.Block) bool
}

var jobs atomic.Uint64

// outcome is what came of some of a level's blocks.
type outcome struct {
	fidelity.Difference
	fresh int // those that the old level lacked
}

// encodeLevel returns the blocks of m.
func (c Codec) encodeLevel(ctx context.Context, m *raster.Image, old level, o Options) (codes []byte, all outcome) {
	blocks := blocksAlong(m.W) * blocksAlong(m.H)
	j := &job{level{m, make([]byte, codeBytes*blocks)}, jobs.Add(1), old, o, c.decode}
	strips := make([]outcome, (blocks+stripBlocks-1)/stripBlocks)
	parallel.For(len(strips), func(n int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		w := c.workers.Get().(*worker)
		strips[n] = w.run(j, n*stripBlocks, min((n+1)*stripBlocks, blocks))
		c.workers.Put(w)
	})
	for _, strip := range strips {
		all.Add(strip.Difference)
		all.fresh += strip.fresh
	}
	return j.codes, all
}

// worker encodes strips of blocks. It remembers recent ones, since flat art repeats many. What it
// remembers changes only the time, for a code depends on nothing but its pixels and the options.
type worker struct {
	memo    [memoBlocks]entry                             // a ring
	byHash  [2 * memoBlocks]struct{ index, check uint16 } // where in it a block may be, and more of its hash
	next    uint16
	encoder texel.Encoder
	outcome outcome // of the strip

	blocks, old [64]texel.Block // part of a row

	// The blocks that wait for the encoder, and the places that wait for them.
	waiting []*texel.Block
	entries []*entry
	orders  []order
	codes   [texel.MaxBlocks]texel.Code
	shown   [texel.MaxBlocks]texel.Block
}

type entry struct {
	block      texel.Block
	code       texel.Code
	difference fidelity.Difference
	job        uint64
	waits      bool
}

type order struct {
	place
	*entry
}

var seed = maphash.MakeSeed()

// run does the blocks from first to end, row by row.
func (w *worker) run(j *job, first, end int) outcome {
	w.outcome = outcome{}
	columns := blocksAlong(j.pixels.W)
	for first < end {
		at := place{first % columns, first / columns}
		blocks := w.blocks[:min(len(w.blocks), columns-at.column, end-first)]
		first += len(blocks)
		readBlocks(blocks, j.pixels, at)
		old := j.old.read(w.old[:len(blocks)], at)
		var e *entry
		for i := range blocks {
			var code *texel.Code
			if i < len(old) && old[i] == blocks[i] {
				code = j.old.code(at)
			} else {
				w.outcome.fresh++
			}
			if i == 0 || blocks[i] != blocks[i-1] {
				e = w.find(j, &blocks[i], code)
			}
			if e.waits {
				w.orders = append(w.orders, order{at, e})
			} else {
				w.put(j, at, e)
			}
			at.column++
		}
	}
	w.flush(j)
	return w.outcome
}

// find returns the entry for a block, whose code may be known already.
func (w *worker) find(j *job, block *texel.Block, code *texel.Code) *entry {
	hash := maphash.Bytes(seed, block[:])
	slot, check := &w.byHash[hash%uint64(len(w.byHash))], uint16(hash>>48)
	if e := &w.memo[slot.index]; slot.check == check && e.job == j.id && e.block == *block {
		return e
	}
	e := &w.memo[w.next]
	slot.index, slot.check, w.next = w.next, check, (w.next+1)%memoBlocks
	if e.waits || len(w.waiting) == texel.MaxBlocks {
		w.flush(j)
	}
	e.block, e.job = *block, j.id
	switch {
	case code != nil:
		e.code = *code
		j.decode(e.code, &w.shown[0]) // it reads all that the encoder writes
		e.difference = j.compare(block[:], w.shown[0][:])
	case block.Flat():
		e.code, e.difference = w.encoder.Flat([4]byte(block[:])), j.compare(block[:], block[:])
	default:
		e.waits, w.waiting, w.entries = true, append(w.waiting, &e.block), append(w.entries, e)
	}
	return e
}

// flush encodes the blocks that wait.
func (w *worker) flush(j *job) {
	w.encoder.Encode(w.waiting, j.options.Options, w.codes[:], w.shown[:])
	for i, e := range w.entries {
		e.code, e.difference, e.waits = w.codes[i], j.compare(e.block[:], w.shown[i][:]), false
	}
	for _, o := range w.orders {
		w.put(j, o.place, o.entry)
	}
	w.waiting, w.entries, w.orders = w.waiting[:0], w.entries[:0], w.orders[:0]
}

func (j *job) compare(want, got []byte) fidelity.Difference {
	return fidelity.Compare(want, got, j.options.Measure)
}

// put stores a block's code, and counts the loss in as much of it as lies on the page.
func (w *worker) put(j *job, at place, e *entry) {
	*j.code(at) = e.code
	width, height := j.pixels.W-side*at.column, j.pixels.H-side*at.row
	if width >= side && height >= side {
		w.outcome.Add(e.difference)
		return
	}
	j.decode(e.code, &w.shown[0])
	for y := range min(height, side) {
		start, end := 4*side*y, 4*(side*y+min(width, side))
		w.outcome.Add(j.compare(e.block[start:end], w.shown[0][start:end]))
	}
}

// read fills as many of blocks as l has from a place on, and returns those.
func (l level) read(blocks []texel.Block, at place) []texel.Block {
	if l.pixels == nil || at.column >= blocksAlong(l.pixels.W) || at.row >= blocksAlong(l.pixels.H) {
		return nil
	}
	blocks = blocks[:min(len(blocks), blocksAlong(l.pixels.W)-at.column)]
	readBlocks(blocks, l.pixels, at)
	return blocks
}

func blocksAlong(pixels int) int { return (pixels + side - 1) / side }

// blockRow is the pixels of one row of a block.
type blockRow = [4 * side]byte

// readBlocks reads along a row. It repeats the last row and column of m where a block overhangs it.
func readBlocks(blocks []texel.Block, m *raster.Image, at place) {
	for y := range side {
		row := m.Pix[4*min(side*at.row+y, m.H-1)*m.W:][4*side*at.column : 4*m.W]
		for i := range blocks {
			to := (*blockRow)(blocks[i][4*side*y:])
			if len(row) >= len(to) {
				four := blockRow(row)
				*to, row = four, row[len(to):]
				continue
			}
			for n := copy(to[:], row); n < len(to); n += 4 {
				copy(to[n:], row[len(row)-4:])
			}
		}
	}
}
