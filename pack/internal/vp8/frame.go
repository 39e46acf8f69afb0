package vp8

import "encoding/binary"

const (
	maxModeBytes  = 1<<19 - 1
	maxTokenBytes = 1<<24 - 1 // in each partition
)

// frame returns the bytes of all that choose decided.
func (e *encoder) frame() ([]byte, error) {
	partitionBits := 0
	if len(e.macroblocks) > 1<<14 {
		partitionBits = 3
	}
	e.tokens.learn()
	modes := e.modePartition(partitionBits)
	if len(modes) > maxModeBytes {
		return nil, ErrTooLarge
	}
	const shownKeyFrame = 1 << 4
	out := appendUint24(nil, len(modes)<<5|shownKeyFrame)
	out = append(out, 0x9d, 0x01, 0x2a)
	out = binary.LittleEndian.AppendUint16(out, uint16(e.w))
	out = binary.LittleEndian.AppendUint16(out, uint16(e.h))
	out = append(out, modes...)
	partitions := e.tokenPartitions(1 << partitionBits)
	for i, p := range partitions {
		if len(p.finish()) > maxTokenBytes {
			return nil, ErrTooLarge
		}
		if i < len(partitions)-1 {
			out = appendUint24(out, len(p.bytes))
		}
	}
	for _, p := range partitions {
		out = append(out, p.bytes...)
	}
	return out, nil
}

func appendUint24(out []byte, v int) []byte { return append(out, byte(v), byte(v>>8), byte(v>>16)) }

// modePartition returns the header and the modes.
func (e *encoder) modePartition(partitionBits int) []byte {
	w := newBoolWriter()
	w.putNumber(0, 4) // the usual colour space, clamping, no segments, the normal loop filter
	w.putNumber(e.filterLevel, 6)
	w.putNumber(filterSharpness, 3)
	w.putNumber(0, 1) // no adjustment of the filter by mode
	w.putNumber(partitionBits, 2)
	w.putNumber(e.index, 7)
	for _, delta := range e.deltas {
		w.put(128, delta != 0)
		if delta != 0 {
			w.putNumber(max(delta, -delta), 4)
			w.put(128, delta < 0)
		}
	}
	w.putNumber(0, 1) // No later frame needs these odds.
	for i, odds := range e.tokens.odds {
		w.put(updateOdds[i], odds != defaultOdds[i])
		if odds != defaultOdds[i] {
			w.putNumber(int(odds), 8)
		}
	}
	var empties tally
	for i := range e.macroblocks {
		empties.add(e.macroblocks[i].empty)
	}
	emptyOdds := empties.odds()
	w.putNumber(1, 1) // Each macroblock says whether it is empty.
	w.putNumber(int(emptyOdds), 8)
	e.eachMacroblock(func(mb *macroblock, _ int, above, left *border) {
		w.put(emptyOdds, mb.empty)
		mb.putModes(w, above, left)
	})
	return w.finish()
}

// tokenPartitions deals the rows out to n partitions. It uses up e.levels.
func (e *encoder) tokenPartitions(n int) []*boolWriter {
	partitions := make([]*boolWriter, n)
	for i := range partitions {
		partitions[i] = newBoolWriter()
	}
	e.eachMacroblock(func(mb *macroblock, row int, above, left *border) {
		var r residue
		if !mb.empty {
			r.each(mb.split, above, left, func(_ int, l *levels, _, _ *uint8) {
				kept := e.levels[row]
				l.count = copy(l.values[:kept[0]], kept[1:])
				e.levels[row] = kept[1+l.count:]
			})
		}
		e.tokens.out = partitions[row%n]
		e.tokens.putResidue(mb, &r, above, left)
	})
	return partitions
}

func (e *encoder) eachMacroblock(visit func(mb *macroblock, row int, above, left *border)) {
	aboves := make([]border, e.columns)
	for row := range e.rows {
		var left border
		for column := range aboves {
			visit(&e.macroblocks[row*e.columns+column], row, &aboves[column], &left)
		}
	}
}
