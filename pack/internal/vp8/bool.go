package vp8

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/entropy"
)

// bit is the cost of one bit.
const bit = 256

// decision is a yes or a no. Its low byte is the odds, which are the chance of a no in 256ths, and
// its high byte is 1 for yes.
type decision uint16

const evens = 128

type decisions []decision

func (d decisions) add(odds uint8, yes bool) decisions {
	var answer decision
	if yes {
		answer = 1 << 8
	}
	return append(d, answer|decision(odds))
}

func (d decisions) addNumber(v, size int) decisions {
	for i := size - 1; i >= 0; i-- {
		d = d.add(evens, v>>i&1 != 0)
	}
	return d
}

func (d decisions) cost() (sum int64) {
	for _, one := range d {
		sum += flagCost(uint8(one), one>>8 != 0)
	}
	return sum
}

func (d decisions) score() int32 { return scoreOf(d.cost()) }

func scoreOf(cost int64) int32 { return int32((cost*scoreBit + bit/2) / bit) }

// boolWriter is the format's arithmetic coder.
type boolWriter struct {
	bytes   []byte
	low     uint64 // the part of the interval's start that is not yet in bytes
	width   uint64
	pending int // the bits of low beyond eight
}

func newBoolWriter() *boolWriter { return &boolWriter{width: 255} }

func (w *boolWriter) write(d decisions) {
	for len(d) > 0 {
		d = d[w.narrow(d):]
		if w.pending >= 32 {
			w.flush()
		}
	}
}

// narrow takes decisions until 32 bits are pending, and returns how many it took.
func (w *boolWriter) narrow(d decisions) (n int) {
	low, width, pending := w.low, w.width, w.pending
	for ; n < len(d) && pending < 32; n++ {
		odds, yes := uint64(d[n]&255), -uint64(d[n]>>8)
		// A no keeps 1 + (width-1)*odds/256, and a yes the rest. Either is one product, whose
		// other factor does not have to wait for the decision before.
		share := (odds ^ yes - yes) & 255
		product := width*share + (256 - share + yes)
		kept := product >> 8
		low += (width - kept) & yes
		top := (bits.Len64(product|1) - 1) & 15
		width = kept << 15 >> top
		shift := top ^ 15
		low <<= shift
		pending += shift
	}
	w.low, w.width, w.pending = low, width, pending
	return n
}

func (w *boolWriter) flush() {
	w.pending -= 32
	top := w.low >> (w.pending + 8)
	w.low -= top << (w.pending + 8)
	for i, carry := len(w.bytes)-1, top>>32 != 0; carry; i-- {
		w.bytes[i]++
		carry = w.bytes[i] == 0
	}
	w.bytes = binary.BigEndian.AppendUint32(w.bytes, uint32(top))
}

// finish pushes out the last decisions, with enough to spare for a decoder that reads ahead.
func (w *boolWriter) finish() []byte {
	size := len(w.bytes) + (w.pending+7)/8 + 2
	for len(w.bytes) < size {
		w.low <<= 32 - w.pending
		w.pending = 32
		w.flush()
	}
	return w.bytes[:size]
}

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

func (t *tally) add(yes bool, count int64) {
	if yes {
		t[1] += count
	} else {
		t[0] += count
	}
}

func (t tally) odds() uint8 {
	total := max(t[0]+t[1], 1)
	return uint8(min(max((256*t[0]+total/2)/total, 1), 255))
}

func (t tally) cost(odds uint8) int64 {
	return t[0]*flagCost(odds, false) + t[1]*flagCost(odds, true)
}
