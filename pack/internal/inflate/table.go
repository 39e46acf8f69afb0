package inflate

import "math/bits"

const (
	maxCodeBits = 15
	tableBits   = 12
	// distanceBits is the width of the table of distances. The assembly has no bits to spare for more.
	distanceBits = 10
	maxSymbols   = 288
)

// entry describes a symbol: bits 0-5 hold the size of its code and extra bits together, 8-11 the
// size of the code alone, and 16-31 the base of its value. An entry of a match has no flags, so the
// assembly can use either size as a shift count without masking it.
//
// An entry of literals has their number in bits 8-15, and one or two of them in bits 16-31.
type entry uint32

const (
	isLiteral entry = 1 << 7
	isRare    entry = 1 << 13 // neither a literal nor part of a match; alone, it marks an invalid code
	isEnd     entry = 1 << 14 // with isRare
	isLong    entry = 1 << 15 // with isRare: the code does not fit the table
)

func (e entry) size() uint { return uint(e & 63) }

// literals returns how many an entry of literals has.
func (e entry) literals() int { return int(uint8(e >> 8)) }

// coded completes a meaning with the length of its code.
func (e entry) coded(length int) entry {
	if e&isLiteral != 0 {
		return e + entry(length)
	}
	return e + entry(length*0x101)
}

// value returns the base plus the extra bits that follow the code at the start of input.
func (e entry) value(input uint64) int {
	return int(e>>16) + int(input&(1<<e.size()-1)>>(e>>8&15))
}

// table decodes one Huffman code. Short codes are looked up directly. Longer ones are by nature
// rare, so they are searched for by length, which spares building second-level tables.
type table struct {
	direct [1 << tableBits]entry
	mask   uint64
	// The symbols of each code length, in order, and the first code of that length.
	symbols  [maxCodeBits + 1][maxSymbols]uint16
	count    [maxCodeBits + 1]uint16
	first    [maxCodeBits + 1]uint16
	meanings *[maxSymbols]entry

	// For making pairs: the literals by the length of their codes, and where those of each length end.
	literals     [endOfBlock]codedLiteral
	literalsUpTo [tableBits + 1]int
}

// codedLiteral has its code as the input does, lowest bit first.
type codedLiteral struct{ code, value uint16 }

func (t *table) reset() {
	t.count = [maxCodeBits + 1]uint16{}
}

// add gives symbol a code of the given length, or none for 0. Symbols must come in rising order.
func (t *table) add(symbol int, length uint) {
	length &= maxCodeBits
	t.symbols[length][t.count[length]] = uint16(symbol)
	t.count[length]++
}

// build readies the table, at most `width` bits wide, and reports whether the lengths make a code.
// With pairs, two literals whose codes fit the width together get one entry.
func (t *table) build(meanings *[maxSymbols]entry, width int, pairs bool) bool {
	t.meanings = meanings
	longest, next := 0, 0
	for length := 1; length <= maxCodeBits; length++ {
		next <<= 1
		t.first[length] = uint16(next)
		if n := int(t.count[length]); n > 0 {
			next += n
			longest = length
		}
	}
	// The format lets a code be incomplete only if it is empty or a single bit.
	const complete = 1 << maxCodeBits
	if next > complete || next < complete && longest > 1 {
		return false
	}
	if !pairs {
		width = min(width, longest)
	}
	t.mask = 1<<width - 1

	// Input is read lowest bit first, so doubling the table repeats the shorter codes in the right places.
	t.direct[0] = isRare | isLong
	for length := 1; length <= width; length++ {
		half := 1 << (length - 1)
		copy(t.direct[half:], t.direct[:half])
		code, step := uint(t.first[length])<<(tableBits-length), uint(1)<<(tableBits-length)
		for _, symbol := range t.symbols[length][:t.count[length]] {
			t.direct[reversed[code%(1<<tableBits)]%(1<<tableBits)] = meanings[symbol].coded(length)
			code += step
		}
		if pairs {
			t.addPairs(length)
		}
	}
	return true
}

// addPairs enters each two literals whose codes have some length together. It must have been called for
// every shorter length.
func (t *table) addPairs(length int) {
	n := t.literalsUpTo[length-1]
	for i, symbol := range t.symbols[length][:t.count[length]] {
		if symbol < endOfBlock {
			t.literals[n] = codedLiteral{reversed[(t.first[length]+uint16(i))<<(tableBits-length)], symbol}
			n++
		}
	}
	t.literalsUpTo[length] = n
	for lead := 1; lead < length; lead++ {
		firsts := t.literals[t.literalsUpTo[lead-1]:t.literalsUpTo[lead]]
		seconds := t.literals[t.literalsUpTo[length-lead-1]:t.literalsUpTo[length-lead]]
		for _, a := range firsts {
			pair := entry(a.value)<<16 | 2<<8 | isLiteral | entry(length)
			for _, b := range seconds {
				t.direct[(a.code|b.code<<(lead&15))%(1<<tableBits)] = pair | entry(b.value)<<24
			}
		}
	}
}

// reversed maps tableBits bits to the same bits in the opposite order.
var reversed = func() (r [1 << tableBits]uint16) {
	for i := range r {
		r[i] = bits.Reverse16(uint16(i)) >> (16 - tableBits)
	}
	return r
}()

func (t *table) peek(input uint64) entry {
	return t.direct[input&t.mask%(1<<tableBits)]
}

func (t *table) lookup(input uint64) entry {
	if e := t.peek(input); e&isLong == 0 {
		return e
	}
	return t.search(input)
}

func (t *table) search(input uint64) entry {
	code := bits.Reverse16(uint16(input))
	for length := bits.Len64(t.mask) + 1; length <= maxCodeBits; length++ {
		if i := code>>(16-length) - t.first[length]; i < t.count[length] {
			return t.meanings[t.symbols[length][i]].coded(length)
		}
	}
	return isRare
}
