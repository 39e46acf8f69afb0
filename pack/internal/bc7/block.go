package bc7

import (
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// block is the fields of an encoded block.
type block struct {
	mode      *mode
	partition int
	loose     int // the channel that is stored in alpha's place, with the second positions if there are any
	selector  int // 1 if the loose channel takes the smaller indices
	ends      [3]linefit.Ends
	positions [2]linefit.Positions // of the other channels, and of the loose one
}

// channelAt returns the channel that is stored in a slot, from 0 to 3.
func (b *block) channelAt(slot int) int {
	switch slot {
	case linefit.Alpha:
		return b.loose
	case b.loose:
		return linefit.Alpha
	}
	return slot
}

// valueBits returns the size of a channel's ends, without parity.
func (b *block) valueBits(channel int) int {
	if channel == b.loose {
		return b.mode.alphaBits
	}
	return b.mode.colorBits
}

// indexBits returns the size of the indices of positions[plane].
func (b *block) indexBits(plane int) int {
	if plane == b.selector {
		return b.mode.indexBits
	}
	return b.mode.secondIndexBits
}

func (b *block) planes() int {
	if b.mode.secondIndexBits > 0 {
		return 2
	}
	return 1
}

func (b *block) planeOf(channel int) int {
	if channel == b.loose {
		return b.planes() - 1
	}
	return 0
}

// orient reverses each line whose anchor is in its upper half, since an anchor's top bit is not stored.
func (b *block) orient(letters string) {
	for plane := range b.planes() {
		positions := &b.positions[plane]
		var reversed [3]bool
		for i, position := range positions {
			if isAnchor(letters[i]) && position > 32 {
				reversed[subsetOf(letters[i])] = true
			}
		}
		for i, position := range positions {
			if reversed[subsetOf(letters[i])] {
				positions[i] = 64 - position
			}
		}
		for subset := range b.mode.subsets {
			ends := &b.ends[subset]
			for ch := range 4 {
				if reversed[subset] && b.planeOf(ch) == plane {
					ends[0][ch], ends[1][ch] = ends[1][ch], ends[0][ch]
				}
			}
		}
	}
}

func (b *block) pack() [16]byte {
	m := b.mode
	letters := pattern(m.subsets, b.partition)
	b.orient(letters)
	var out texel.Bits
	out.Put(1<<m.number, m.number+1)
	out.Put(b.partition, m.partitionBits)
	out.Put((b.loose+1)%4, m.rotationBits)
	out.Put(b.selector, m.selectorBits)
	for slot := range 4 {
		ch := b.channelAt(slot)
		size := b.valueBits(ch)
		for subset := range m.subsets {
			out.Put(int(b.ends[subset][0][ch])>>(8-size), size)
			out.Put(int(b.ends[subset][1][ch])>>(8-size), size)
		}
	}
	for subset := range m.subsets {
		for end := range int(m.parity) {
			out.Put(int(b.ends[subset][end][0])>>(7-m.colorBits), 1)
		}
	}
	for order := range b.planes() {
		plane := order ^ b.selector
		size := b.indexBits(plane)
		for i, position := range b.positions[plane] {
			out.Put(indexOf(position, size), storedBits(size, letters[i]))
		}
	}
	return out.Bytes()
}

func storedBits(size int, letter byte) int {
	if isAnchor(letter) {
		return size - 1
	}
	return size
}

func (b *block) unpack(code [16]byte) {
	in := texel.BitsOf(code)
	m := &modes[bits.TrailingZeros8(code[0])]
	in.Take(m.number + 1)
	b.mode = m
	b.partition = in.Take(m.partitionBits)
	b.loose = (in.Take(m.rotationBits) + 3) % 4
	b.selector = in.Take(m.selectorBits)
	for slot := range 4 {
		ch := b.channelAt(slot)
		for subset := range m.subsets {
			b.ends[subset][0][ch] = int32(in.Take(b.valueBits(ch)))
			b.ends[subset][1][ch] = int32(in.Take(b.valueBits(ch)))
		}
	}
	parityBits := min(int(m.parity), 1)
	for subset := range m.subsets {
		lowest := 0
		for end := range 2 {
			if end < int(m.parity) {
				lowest = in.Take(1)
			}
			color := &b.ends[subset][end]
			for ch, value := range color {
				color[ch] = 255
				if b.valueBits(ch) > 0 {
					color[ch] = widen(int(value)<<parityBits|lowest, b.valueBits(ch)+parityBits)
				}
			}
		}
	}
	letters := pattern(m.subsets, b.partition)
	for order := range b.planes() {
		plane := order ^ b.selector
		size := b.indexBits(plane)
		for i := range 16 {
			b.positions[plane][i] = positionOf[size][in.Take(storedBits(size, letters[i]))]
		}
	}
}

// Decode returns the pixels of a block. It reports false for the one mode that the format reserves.
func Decode(code [16]byte) (pixels texel.Block, ok bool) {
	if code[0] == 0 {
		return pixels, false
	}
	var b block
	b.unpack(code)
	letters := pattern(b.mode.subsets, b.partition)
	for ch := range 4 {
		for i, position := range &b.positions[b.planeOf(ch)] {
			ends := &b.ends[subsetOf(letters[i])]
			pixels[4*i+ch] = interpolate(ends[0][ch], ends[1][ch], position)
		}
	}
	return pixels, true
}
