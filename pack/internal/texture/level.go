package texture

import (
	"context"
	"hash/maphash"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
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
	shown   *raster.Image // takes the decoded blocks, unless it is nil
	options texel.Options
	decode  func(texel.Code, *texel.Block) bool
}

var jobs atomic.Uint64

// encodeLevel returns the blocks of m, and how many of them old lacked. It decodes them into
// shown, unless that is nil.
func (c Codec) encodeLevel(ctx context.Context, m *raster.Image, old level, shown *raster.Image, o texel.Options) (codes []byte, encoded int) {
	blocks := blocksAlong(m.W) * blocksAlong(m.H)
	j := &job{level{m, make([]byte, codeBytes*blocks)}, jobs.Add(1), old, shown, o, c.decode}
	var count atomic.Int64
	parallel.For((blocks+stripBlocks-1)/stripBlocks, func(strip int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		w := c.workers.Get().(*worker)
		count.Add(int64(w.run(j, strip*stripBlocks, min((strip+1)*stripBlocks, blocks))))
		c.workers.Put(w)
	})
	return j.codes, int(count.Load())
}

// worker encodes strips of blocks. It remembers recent ones, since flat art repeats many. What it
// remembers changes only the time, for a code depends on nothing but its pixels and the options.
type worker struct {
	memo    [memoBlocks]entry                             // a ring
	byHash  [2 * memoBlocks]struct{ index, check uint16 } // where in it a block may be, and more of its hash
	next    uint16
	encoder texel.Encoder

	blocks, old [64]texel.Block // part of a row

	// The blocks that wait for the encoder, and the places that wait for them.
	waiting []*texel.Block
	entries []*entry
	orders  []order
	codes   [texel.MaxBlocks]texel.Code
	shown   [texel.MaxBlocks]texel.Block
}

type entry struct {
	block, shown texel.Block
	code         texel.Code
	job          uint64
	waits        bool
}

type order struct {
	place
	*entry
}

var seed = maphash.MakeSeed()

// run does the blocks from first to end, row by row, and returns how many the old level lacked.
func (w *worker) run(j *job, first, end int) (fresh int) {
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
				fresh++
			}
			if i == 0 || blocks[i] != blocks[i-1] {
				e = w.find(j, &blocks[i], code)
			}
			if e.waits {
				w.orders = append(w.orders, order{at, e})
			} else {
				j.put(at, e)
			}
			at.column++
		}
	}
	w.flush(j)
	return fresh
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
		j.decode(e.code, &e.shown) // it reads all that the encoder writes
	case block.Flat():
		e.code, e.shown = w.encoder.Flat([4]byte(block[:])), *block
	default:
		e.waits, w.waiting, w.entries = true, append(w.waiting, &e.block), append(w.entries, e)
	}
	return e
}

// flush encodes the blocks that wait.
func (w *worker) flush(j *job) {
	w.encoder.Encode(w.waiting, j.options, w.codes[:], w.shown[:])
	for i, e := range w.entries {
		e.code, e.shown, e.waits = w.codes[i], w.shown[i], false
	}
	for _, o := range w.orders {
		j.put(o.place, o.entry)
	}
	w.waiting, w.entries, w.orders = w.waiting[:0], w.entries[:0], w.orders[:0]
}

func (j *job) put(at place, e *entry) {
	*j.code(at) = e.code
	if j.shown != nil {
		writeBlock(j.shown, &e.shown, at)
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

func writeBlock(m *raster.Image, block *texel.Block, at place) {
	left, top := side*at.column, side*at.row
	for y := range min(side, m.H-top) {
		four, to := blockRow(block[4*side*y:]), m.Pix[4*((top+y)*m.W+left):]
		if left+side <= m.W {
			*(*blockRow)(to) = four
		} else {
			copy(to, four[:4*(m.W-left)])
		}
	}
}
