package bc7

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// rotate swaps alpha with the channel that is stored in its place, as a rotation from 0 to 3 names it.
func rotate(c linefit.Color, rotation int) linefit.Color {
	shift := 8 * ((rotation + 3) % 4)
	change := (c>>shift ^ c>>24) & 255
	return c ^ change<<shift ^ change<<24
}

// slotBits returns the size of the ends in each of the four places for a channel, without parity.
func (m *mode) slotBits() [4]int {
	return [4]int{m.colorBits, m.colorBits, m.colorBits, m.alphaBits}
}

// pack may reverse the lines of p.
func (m *mode) pack(p *linefit.Painting, selector int) texel.Code {
	s := &shapes()[m.subsets][p.ID]
	// An anchor's top bit is not stored, so it has to be in the lower half of its line.
	for subset, anchor := range s.anchors[:m.subsets] {
		if p.Positions[0][anchor] > 32 {
			p.Reverse(subset, 0, ^p.Loose)
		}
	}
	if p.Positions[1][0] > 32 {
		p.Reverse(0, 1, p.Loose)
	}
	rotation := 0
	if p.Loose != 0 {
		rotation = (bits.TrailingZeros32(p.Loose)/8 + 1) % 4
	}
	var out texel.Bits
	header := int(p.ID) | rotation | selector<<m.rotationBits
	out.Put((header<<1|1)<<m.number, m.number+1+m.partitionBits+m.rotationBits+m.selectorBits)
	var room [6]linefit.Color
	ends := room[:2*m.subsets]
	for i := range ends {
		ends[i] = rotate(p.Ends[i/2][i%2], rotation)
	}
	for slot, size := range m.slotBits() {
		var field uint64
		for i, end := range ends {
			field |= uint64(uint8(end>>(8*slot&31))) >> ((8 - size) & 63) << (i * size & 63)
		}
		out.PutWide(field, len(ends)*size)
	}
	for subset := range m.subsets {
		for end := range int(m.parity) {
			out.Put(int(ends[2*subset+end])>>(7-m.colorBits), 1)
		}
	}
	for order := range m.planes() {
		plane := order ^ selector
		size := m.indexBitsOf(plane, selector)
		field := indices(p.Positions[plane][:8], size) | indices(p.Positions[plane][8:], size)<<(8*size)
		for n, anchor := range s.inOrder {
			below := uint64(1)<<((anchor+1)*size-1-n) - 1
			field = field&below | field>>1&^below
		}
		out.PutWide(field, 16*size-m.subsets)
	}
	return out.Bytes()
}

// indices returns the indices of eight positions, side by side. It is the inverse of positionOf.
func indices(positions []uint8, size int) uint64 {
	const words = 0x0001_0001_0001_0001
	all, top := binary.LittleEndian.Uint64(positions), uint64(1)<<size-1
	even := (all&(255*words)*top + 32*words) >> 6 & (15 * words)
	odd := (all>>8&(255*words)*top + 32*words) >> 6 & (15 * words)
	pairs := even | odd<<size
	fours := pairs&0xffff_0000_ffff | pairs>>16&0xffff_0000_ffff<<(2*size)
	return fours&0xffff_ffff | fours>>32<<(4*size)
}

func unpack(code texel.Code, p *linefit.Painting) {
	in := texel.BitsOf(code)
	m := &modes[bits.TrailingZeros8(code[0])]
	in.Take(m.number + 1)
	s := &shapes()[m.subsets][in.Take(m.partitionBits)]
	rotation, selector := in.Take(m.rotationBits), in.Take(m.selectorBits)
	p.Partition = s.Partition
	if m.planes() == 2 {
		p.Loose = rotate(linefit.OnlyAlpha, rotation)
	}
	var fields [4]uint64
	for slot, size := range m.slotBits() {
		fields[slot] = in.TakeWide(2 * m.subsets * size)
	}
	parityBits, lowest := min(int(m.parity), 1), 0
	for i := range 2 * m.subsets {
		if i%2 < int(m.parity) {
			lowest = in.Take(1)
		}
		var end linefit.Color
		for slot, size := range m.slotBits() {
			value := uint32(255)
			if size > 0 {
				value = widen(int(fields[slot]>>(i*size&63))&(1<<(size&63)-1)<<parityBits|lowest, size+parityBits)
			}
			end = end>>8 | value<<24
		}
		p.Ends[i/2][i%2] = rotate(end, rotation)
	}
	for order := range m.planes() {
		plane := order ^ selector
		size := m.indexBitsOf(plane, selector)
		field := in.TakeWide(16*size - m.subsets)
		for _, anchor := range s.inOrder {
			below := uint64(1)<<((anchor+1)*size-1) - 1
			field = field&below | field&^below<<1
		}
		positions := positionOf[size]
		for i := range p.Positions[plane] {
			p.Positions[plane][i] = positions[field&uint64(len(positions)-1)]
			field >>= size & 63
		}
	}
}

// Decode gives the pixels of a block. It reports false for the one mode that the format reserves.
func Decode(code texel.Code, pixels *texel.Block) bool {
	if code[0] == 0 {
		return false
	}
	var p linefit.Painting
	unpack(code, &p)
	p.Paint(pixels, false)
	return true
}
