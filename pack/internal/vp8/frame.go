package vp8

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const (
	maxModeBytes  = 1<<19 - 1
	maxTokenBytes = 1<<24 - 1 // in each partition
)

// frame returns the bytes of all that was chosen.
func (e *encoder) frame(ctx context.Context) ([]byte, error) {
	partitionBits := e.partitionBits()
	n := 1 << partitionBits
	book := newPhrasebook(e.count(ctx, n))

	var modes []byte
	partitions := make([][]byte, n)
	parallel.For(n+1, func(i int) {
		if i == 0 {
			modes = e.modePartition(partitionBits, book)
			return
		}
		w := newBoolWriter()
		var d decisions
		e.eachRun(ctx, i-1, n, func(tokens []token) {
			d = d[:0].addTokens(tokens, book)
			w.write(d)
		})
		partitions[i-1] = w.finish()
	})
	if len(modes) > maxModeBytes {
		return nil, ErrTooLarge
	}
	const shownKeyFrame = 1 << 4
	out := appendUint24(nil, len(modes)<<5|shownKeyFrame)
	out = append(out, 0x9d, 0x01, 0x2a)
	out = binary.LittleEndian.AppendUint16(out, uint16(e.w))
	out = binary.LittleEndian.AppendUint16(out, uint16(e.h))
	out = append(out, modes...)
	for i, p := range partitions {
		if len(p) > maxTokenBytes {
			return nil, ErrTooLarge
		}
		if i < n-1 {
			out = appendUint24(out, len(p))
		}
	}
	return slices.Concat(append([][]byte{out}, partitions...)...), nil
}

// partitionBits is the logarithm of the number of partitions for tokens.
func (e *encoder) partitionBits() int {
	// Partitions are written side by side, and each adds about five bytes.
	const tokensEach = 1 << 15
	tokens := 0
	for row := range e.luma.rows {
		tokens += len(e.luma.tokens[row]) + len(e.chroma.tokens[row])
	}
	return min(bits.Len(uint(tokens/tokensEach/2)), 3)
}

func appendUint24(out []byte, v int) []byte { return append(out, byte(v), byte(v>>8), byte(v>>16)) }

// empty reports whether a macroblock has no levels, so that its tokens are left out.
func (e *encoder) empty(i int) bool { return !e.luma.choices[i].coded && !e.chroma.choices[i].coded }

// eachRun visits the tokens of one of n partitions, to which the rows are dealt in turn.
func (e *encoder) eachRun(ctx context.Context, partition, n int, visit func([]token)) {
	for row := partition; row < e.luma.rows && parallel.Yield(ctx) == nil; row += n {
		luma, chroma := e.luma.tokens[row], e.chroma.tokens[row]
		for i := row * e.luma.columns; len(luma) > 0; i++ {
			a, b := e.luma.choices[i].tokens, e.chroma.choices[i].tokens
			if !e.empty(i) {
				visit(luma[:a])
				visit(chroma[:b])
			}
			luma, chroma = luma[a:], chroma[b:]
		}
	}
}

func (e *encoder) count(ctx context.Context, partitions int) *census {
	parts := make([]census, partitions)
	parallel.For(partitions, func(i int) { e.eachRun(ctx, i, partitions, parts[i].add) })
	for i := 1; i < partitions; i++ {
		for context := range contexts {
			for symbol, count := range &parts[i][context] {
				parts[0][context][symbol] += count
			}
		}
	}
	return &parts[0]
}

func (e *encoder) header(partitionBits int, book *phrasebook) (d decisions) {
	d = d.addNumber(0, 4) // the usual colour space, clamping, no segments, the normal loop filter
	d = d.addNumber(e.filterLevel, 6)
	d = d.addNumber(filterSharpness, 3)
	d = d.addNumber(0, 1) // no adjustment of the filter by mode
	d = d.addNumber(partitionBits, 2)
	d = d.addNumber(e.index, 7)
	for _, delta := range e.deltas {
		d = d.add(evens, delta != 0)
		if delta != 0 {
			d = d.addNumber(max(delta, -delta), 4).add(evens, delta < 0)
		}
	}
	d = d.addNumber(0, 1) // No later frame needs these odds.
	for i, usual := range &defaultOdds {
		odds := book.odds[i/treeBranches][i%treeBranches]
		d = d.add(updateOdds[i], odds != usual)
		if odds != usual {
			d = d.addNumber(int(odds), 8)
		}
	}
	return d
}

// modePartition returns the header and the modes.
func (e *encoder) modePartition(partitionBits int, book *phrasebook) []byte {
	var empties tally
	for i := range e.luma.choices {
		empties.add(e.empty(i), 1)
	}
	emptyOdds := empties.odds()
	d := e.header(partitionBits, book)
	d = d.addNumber(1, 1) // Each macroblock says whether it is empty.
	d = d.addNumber(int(emptyOdds), 8)
	w := newBoolWriter()
	w.write(d)
	for i := range e.luma.choices {
		d = e.addModes(d[:0].add(emptyOdds, e.empty(i)), i)
		w.write(d)
	}
	return w.finish()
}

// addModes appends how a macroblock is predicted.
func (e *encoder) addModes(d decisions, i int) decisions {
	choices, columns := e.luma.choices, e.luma.columns
	if choices[i].split {
		var above, left [16]uint8
		if i >= columns {
			above = choices[i-columns].modes
		}
		if i%columns > 0 {
			left = choices[i-1].modes
		}
		d = d.addBlockModes(&choices[i].modes, &above, &left)
	} else {
		d = d.addLumaMode(choices[i].modes[0])
	}
	return d.addChromaMode(e.chroma.choices[i].modes[0])
}
