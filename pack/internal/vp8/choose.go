package vp8

import (
	"context"
	"slices"
)

// border is what a macroblock leaves for the one below it, or for the one to its right.
type border struct {
	modes [4]uint8
	any   [4]uint8 // 1 where a block has any level
	dcs   uint8    // the same for the block of DCs
}

// side is one edge of each macroblock in a batch.
type side struct {
	pixels     block
	modes, any [4]lanes
	dcs        lanes
}

// chooser decides the macroblocks of one strip of a plane, learning what tokens cost as it goes.
type chooser struct {
	*plane
	end        int               // the column after its strip
	quantisers [kinds]*quantiser // nil for the kinds of the other plane
	seen       census
	aboves     []border // for each column
	// spare is the score that modes may still take. Each macroblock adds allowance.
	spare, allowance int64
	batches          int
	scratch          []token

	// The rest describes the current batch.
	*batch
	source      [256]lanes // block after block
	scales      [16]lanes  // of each block
	above, left side
	corner      lanes
	beyond      [4]lanes // the pixels that follow those above
	whole       whole
	split       split
	either      [2]block // what whole and split make of one block
	shown       [256]lanes
}

func blockOf(macroblock *[256]lanes, i int) *block { return (*block)(macroblock[16*i:]) }

// choose decides every macroblock in a strip of p. It splits them only while their modes stay on course to fit
// in modeBytes.
func (e *encoder) choose(ctx context.Context, p *plane, s strip, modeBytes int64) {
	const otherBits = 3 // about what a macroblock's chroma mode takes, with saying whether it is empty
	c := &chooser{plane: p, end: s.to, aboves: make([]border, p.columns)}
	c.allowance = modeBytes*8*scoreBit*7/8/int64(len(p.choices)) - otherBits*scoreBit
	own, addMode := []int{kindChroma}, decisions.addChromaMode
	if p == e.luma {
		own, addMode = []int{kindLumaAC, kindDCs, kindLuma}, decisions.addLumaMode
	}
	for _, kind := range own {
		c.quantisers[kind] = newQuantiser(&e.settings, kind)
	}
	c.whole.kind = own[0]
	for mode := range uint8(wholeModes) {
		c.whole.modeScores[mode] = addMode(nil, mode).score()
	}
	p.sweep(ctx, s, c.settle, c.decide)
}

// settle deals with a macroblock that does not show, or that is just what modeDC predicts.
func (c *chooser) settle(column, row int) bool {
	i, at := row*c.plane.columns+column, c.start(column, row)
	hidden := c.weights[i] == [16]uint8{}
	line := [16]byte(c.pix[at:])
	for y := c.height - 1; y > 0 && !hidden; y-- {
		if [16]byte(c.pix[at+y*c.stride:]) != line {
			return false
		}
	}
	var predicted [16]byte
	for channel := range c.channels {
		v := c.flat(column, row, channel)
		for x := channel; x < 16; x += c.channels {
			predicted[x] = v
		}
	}
	if !hidden && predicted != line {
		return false
	}
	for y := range c.height {
		*(*[16]byte)(c.pix[at+y*c.stride:]) = predicted
	}
	above, left := &c.aboves[column], &c.lefts[row]
	c.scratch = c.scratch[:0]
	if c.whole.kind == kindLumaAC {
		c.addBlock(kindDCs, nil, 0, 0, &above.dcs, &left.dcs)
	}
	for _, b := range c.blocks {
		c.addBlock(c.whole.kind, nil, 0, 0, &above.any[b.column], &left.any[b.row])
	}
	above.modes, left.modes = [4]uint8{}, [4]uint8{}
	c.spare += c.allowance - int64(c.whole.modeScores[modeDC])
	c.keepTokens(column, row)
	return true
}

// addBlock adds the tokens of a block to c.scratch, and brings its marks in the borders up to date.
func (c *chooser) addBlock(kind int, levels *block, l int, count int16, above, left *uint8) {
	c.scratch = appendBlock(c.scratch, kind, int(*above+*left), levels, l, int(count))
	*above = uint8(min(count, 1))
	*left = *above
}

// keepTokens ends a macroblock.
func (c *chooser) keepTokens(column, row int) {
	tokens := c.tokens[row]
	if cap(tokens)-len(tokens) < len(c.scratch) {
		// A row is likely to go on as it began.
		rest := c.plane.columns - column
		tokens = slices.Grow(tokens, len(c.scratch)+(len(tokens)+len(c.scratch))/(column+1)*min(rest, 8+4*column))
	}
	c.tokens[row] = append(tokens, c.scratch...)
	c.choices[row*c.plane.columns+column].tokens = uint16(len(c.scratch))
}

// decide deals with a batch.
func (c *chooser) decide(b *batch) {
	c.batch = b
	// Odds change quickly at first, and then hardly at all.
	if n := c.batches; n&(n-1) == 0 && n%4 == 0 || n%128 == 0 {
		for _, q := range c.quantisers {
			if q != nil {
				q.learn(&c.seen)
			}
		}
	}
	c.batches++
	c.load()
	c.tryWhole()
	c.showWhole()
	if c.quantisers[kindLuma] != nil {
		c.trySplit()
	}
	for i := 0; i < 16 && c.split.wins != (lanes{}); i++ {
		c.either[0], c.either[1] = *blockOf(&c.shown, i), c.split.shown[i]
		run.pick(c.n, blockOf(&c.shown, i), c.either[:], &c.split.wins)
	}
	for y := range c.height {
		run.scatter(c.n, c.shown[c.rowStart(y):], &c.toBlocks, c.pix[y*c.stride:], &c.at)
	}
	for l := range c.n {
		c.record(l, c.split.wins[l] != 0)
	}
}

// load deals the batch out to the lanes.
func (c *chooser) load() {
	for y := range c.height {
		run.gather(c.n, c.source[c.rowStart(y):], &c.toBlocks, c.pix[y*c.stride:], &c.at)
	}
	scales := &c.quantisers[c.whole.kind].scales
	for l, start := range c.at[:c.n] {
		at, column, row := int(start), c.batch.columns[l], c.batch.rows[l]
		for i, weight := range c.weightsOf(l)[:len(c.blocks)] {
			c.scales[i][l] = scales[weight]
		}
		over := c.pix[at-c.stride:][:20]
		for i, place := range &c.toEdge {
			c.above.pixels[place&15][l] = int16(over[i])
		}
		for channel := range c.channels {
			beside := at - c.channels + channel
			corner, flat := int16(c.pix[beside-c.stride]), int16(c.flat(column, row, channel))
			for y := range c.height {
				i, v := (channel*c.height+y)&15, int16(c.pix[beside+y*c.stride])
				c.left.pixels[i][l], c.whole.lefts[modeTrueMotion][i][l], c.whole.aboves[modeDC][i][l] = v, v-corner, flat
			}
			c.corner[l] = corner
		}
		for i := range c.beyond {
			c.beyond[i][l] = int16(over[15])
			if column < c.end-1 {
				c.beyond[i][l] = int16(over[16+i])
			}
		}
		c.above.load(l, &c.aboves[column])
		c.left.load(l, &c.lefts[row])
	}
}

func (s *side) load(l int, b *border) {
	for i := range 4 {
		s.modes[i][l], s.any[i][l] = int16(b.modes[i]), int16(b.any[i])
	}
	s.dcs[l] = int16(b.dcs)
}

func (c *chooser) indexOf(l int) int { return c.batch.rows[l]*c.plane.columns + c.batch.columns[l] }

func (c *chooser) weightsOf(l int) *[16]uint8 { return &c.weights[c.indexOf(l)] }

// record keeps the modes and the tokens that won in lane l.
func (c *chooser) record(l int, isSplit bool) {
	column, row := c.batch.columns[l], c.batch.rows[l]
	above, left, out := &c.aboves[column], &c.lefts[row], &c.choices[c.indexOf(l)]
	c.scratch = c.scratch[:0]
	var counts int16
	if isSplit {
		for i := range 16 {
			out.modes[i] = uint8(c.split.modes[i][l])
			counts |= c.split.counts[i][l]
			c.addBlock(kindLuma, &c.split.levels[i], l, c.split.counts[i][l], &above.any[i%4], &left.any[i/4])
		}
	} else {
		w, trial := &c.whole, c.whole.winner[l]
		if w.kind == kindLumaAC {
			counts = w.outcomes[dcsBlock][trial].count[l]
			c.addBlock(kindDCs, &w.levels[dcsBlock][trial], l, counts, &above.dcs, &left.dcs)
		}
		for i, b := range c.blocks {
			count := w.outcomes[i][trial].count[l]
			out.modes[i] = uint8(w.mode[l])
			counts |= count
			c.addBlock(w.kind, &w.levels[i][trial], l, count, &above.any[b.column], &left.any[b.row])
		}
	}
	out.split, out.coded = isSplit, counts != 0
	above.modes, left.modes = [4]uint8(out.modes[12:]), [4]uint8{out.modes[3], out.modes[7], out.modes[11], out.modes[15]}
	if c.batches <= 64 || c.batches%4 == 0 {
		c.seen.add(c.scratch)
	}
	c.keepTokens(column, row)
}
