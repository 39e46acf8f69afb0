package texel

import "encoding/binary"

// Bits is the 128 bits of an encoded block, written or read from the least significant up.
type Bits struct {
	Low, High uint64
	at        uint
}

// BitsOf returns a reader at the start of code.
func BitsOf(code [16]byte) Bits {
	return Bits{Low: binary.LittleEndian.Uint64(code[:]), High: binary.LittleEndian.Uint64(code[8:])}
}

// Put appends the low count bits of value.
func (b *Bits) Put(value, count int) {
	field := uint64(value) & (1<<uint(count) - 1)
	if b.at < 64 {
		b.Low |= field << b.at
		b.High |= field >> (64 - b.at)
	} else {
		b.High |= field << (b.at - 64)
	}
	b.at += uint(count)
}

// Take returns the next count bits. Bits past the end are zero.
func (b *Bits) Take(count int) int {
	field := b.High >> (b.at - 64)
	if b.at < 64 {
		field = b.Low>>b.at | b.High<<(64-b.at)
	}
	b.at += uint(count)
	return int(field & (1<<uint(count) - 1))
}

// Bytes returns the block as it is stored.
func (b *Bits) Bytes() (code [16]byte) {
	binary.LittleEndian.PutUint64(code[:], b.Low)
	binary.LittleEndian.PutUint64(code[8:], b.High)
	return code
}
