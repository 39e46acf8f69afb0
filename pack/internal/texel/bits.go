package texel

import "encoding/binary"

// Bits is the 128 bits of an encoded block, written or read from the least significant up.
type Bits struct {
	Low, High uint64
	at        uint
}

// BitsOf returns a reader at the start of code.
func BitsOf(code Code) Bits {
	return Bits{Low: binary.LittleEndian.Uint64(code[:]), High: binary.LittleEndian.Uint64(code[8:])}
}

// Put appends the low count bits of value.
func (b *Bits) Put(value, count int) { b.PutWide(uint64(value), count) }

// PutWide is Put for up to 64 bits.
func (b *Bits) PutWide(value uint64, count int) {
	field := value & (1<<uint(count) - 1)
	if b.at < 64 {
		b.Low |= field << b.at
		b.High |= field >> (64 - b.at)
	} else {
		b.High |= field << (b.at - 64)
	}
	b.at += uint(count)
}

// Take returns the next count bits. Bits past the end are zero.
func (b *Bits) Take(count int) int { return int(b.TakeWide(count)) }

// TakeWide is Take for up to 64 bits.
func (b *Bits) TakeWide(count int) uint64 {
	field := b.High >> (b.at - 64)
	if b.at < 64 {
		field = b.Low>>b.at | b.High<<(64-b.at)
	}
	b.at += uint(count)
	return field & (1<<uint(count) - 1)
}

// Bytes returns the block as it is stored.
func (b *Bits) Bytes() (code Code) {
	binary.LittleEndian.PutUint64(code[:], b.Low)
	binary.LittleEndian.PutUint64(code[8:], b.High)
	return code
}
