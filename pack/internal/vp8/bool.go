package vp8

import (
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/entropy"
)

// bit is the cost of one bit.
const bit = 256

// flagWriter takes yes-or-no decisions. Odds are the chance of a no, in 256ths.
type flagWriter interface {
	put(odds uint8, yes bool)
}

// boolWriter is the format's arithmetic coder.
type boolWriter struct {
	bytes   []byte
	low     uint32 // the part of the interval's start that is not yet in bytes
	width   uint32
	pending int // the bits of low beyond eight
}

func newBoolWriter() *boolWriter { return &boolWriter{width: 255} }

func (w *boolWriter) put(odds uint8, yes bool) {
	split := 1 + (w.width-1)*uint32(odds)>>8
	if yes {
		w.low += split
		w.width -= split
	} else {
		w.width = split
	}
	shift := bits.LeadingZeros8(uint8(w.width))
	w.width <<= shift
	w.low <<= shift
	w.pending += shift
	if w.pending < 8 {
		return
	}
	top := w.low >> w.pending
	w.low -= top << w.pending
	w.pending -= 8
	for i, carry := len(w.bytes)-1, top > 255; carry; i-- {
		w.bytes[i]++
		carry = w.bytes[i] == 0
	}
	w.bytes = append(w.bytes, byte(top))
}

func (w *boolWriter) putNumber(v, size int) {
	for i := size - 1; i >= 0; i-- {
		w.put(128, v>>i&1 != 0)
	}
}

// finish pushes out the last decisions, with enough to spare for a decoder that reads ahead.
func (w *boolWriter) finish() []byte {
	w.putNumber(0, 24)
	return w.bytes
}

// meter adds up what decisions would cost.
type meter struct{ cost int64 }

func (m *meter) put(odds uint8, yes bool) { m.cost += flagCost(odds, yes) }

func flagCost(odds uint8, yes bool) int64 {
	if yes {
		return chanceCosts[256-int(odds)]
	}
	return chanceCosts[odds]
}

var chanceCosts = func() (costs [257]int64) {
	for chance := range costs {
		costs[chance] = (8*entropy.Bit - entropy.Log2(uint64(chance))) / (entropy.Bit / bit)
	}
	return costs
}()

// tally counts the noes and the yeses of a decision.
type tally [2]int64

func (t *tally) add(yes bool) {
	if yes {
		t[1]++
	} else {
		t[0]++
	}
}

func (t tally) odds() uint8 {
	total := max(t[0]+t[1], 1)
	return uint8(min(max((256*t[0]+total/2)/total, 1), 255))
}

func (t tally) cost(odds uint8) int64 {
	return t[0]*flagCost(odds, false) + t[1]*flagCost(odds, true)
}
