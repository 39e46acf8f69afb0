package astc

import "github.com/packrat-build/packrat/pack/internal/texel"

// precision is how many values a stored number can take: 2^bits, times 3 or 5 if it also has a
// digit in that base. The digits of a run of numbers are packed together, between their bits.
type precision struct {
	base, bits int
}

// precisions lists all that the format has, from 2 values to 256.
var precisions = [...]precision{
	{1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1}, {3, 2}, {1, 4}, {5, 2}, {3, 3},
	{1, 5}, {5, 3}, {3, 4}, {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8},
}

const (
	weightPrecisions = 12 // weights have one of the first so many
	coarsestEnds     = 4  // ends have this one or a later one
)

func (p precision) values() int {
	return p.base << p.bits
}

// size returns the bits that count numbers take.
func (p precision) size(count int) int {
	switch p.base {
	case 3:
		return count*p.bits + (8*count+4)/5
	case 5:
		return count*p.bits + (7*count+2)/3
	}
	return count * p.bits
}

// packing is how the digits of one base are stored.
type packing struct {
	pieces []int         // how many bits of the packed digits follow each number of a run
	digits [256][8]uint8 // by their packed form
	packed [243]uint8    // by the digits, read as one number with the first lowest
}

var packings = [6]*packing{
	1: {pieces: make([]int, 8)},
	3: newPacking(3, []int{2, 2, 1, 2, 1}, 256, unpackThrees),
	5: newPacking(5, []int{3, 2, 2}, 128, unpackFives),
}

// newPacking takes the smallest packed form of each run, since a run that is cut short loses its top bits.
func newPacking(base int, pieces []int, forms int, unpack func(uint8) [8]uint8) *packing {
	p := &packing{pieces: pieces}
	for form := forms - 1; form >= 0; form-- {
		p.digits[form] = unpack(uint8(form))
		number := 0
		for i := len(pieces) - 1; i >= 0; i-- {
			number = number*base + int(p.digits[form][i])
		}
		p.packed[number] = uint8(form)
	}
	return p
}

func unpackThrees(form uint8) (d [8]uint8) {
	rest := form & 31
	switch {
	case form>>2&7 == 7:
		rest, d[3], d[4] = form>>5<<2|form&3, 2, 2
	case form>>5&3 == 3:
		d[3], d[4] = form>>7, 2
	default:
		d[3], d[4] = form>>5&3, form>>7
	}
	switch {
	case rest&3 == 3:
		d[0], d[1], d[2] = min(rest>>2&3, 2), rest>>4, 2
	case rest>>2&3 == 3:
		d[0], d[1], d[2] = rest&3, 2, 2
	default:
		d[0], d[1], d[2] = rest&3, rest>>2&3, rest>>4
	}
	return d
}

func unpackFives(form uint8) (d [8]uint8) {
	rest := form & 31
	d[2] = form >> 5
	if form&6 == 6 {
		if form>>5 == 0 {
			return [8]uint8{4, 4, min(form&1<<2|form>>3, 4)}
		}
		rest, d[2] = form&0b11001|^form>>4&6, 4
	}
	d[0], d[1] = rest&7, rest>>3
	if rest&7 == 5 {
		d[0], d[1] = rest>>3, 4
	}
	return d
}

// sequence writes and reads runs of values at one precision. No run takes more than 64 bits.
type sequence struct {
	*packing
	precision
	valueOf   [256]uint8                      // by the stored number
	bitsOf    [256]uint8                      // by the value: the low bits of its number,
	digitOf   [256]uint8                      // and the digit above them
	places    [8]struct{ bits, digit uint64 } // what each number of a run is multiplied by
	starts    [9]uint8                        // of each number of a run, and of the next run
	scattered [243]uint64                     // the packed digits, in their places in a run
}

// newSequence takes the value of each stored number.
func newSequence(p precision, values []uint8) *sequence {
	s := &sequence{packing: packings[p.base], precision: p}
	for number, value := range values {
		s.valueOf[number], s.bitsOf[value], s.digitOf[value] = value, uint8(number&(1<<p.bits-1)), uint8(number>>p.bits)
	}
	filled, power := 0, 1
	for i, piece := range s.pieces {
		s.starts[i+1] = s.starts[i] + uint8(p.bits+piece)
		for digits, form := range s.packed {
			s.scattered[digits] |= uint64(form) >> filled & (1<<piece - 1) << (int(s.starts[i]) + p.bits)
		}
		s.places[i].bits, s.places[i].digit = 1<<s.starts[i], uint64(power)
		filled, power = filled+piece, power*p.base
	}
	return s
}

func (s *sequence) write(out *texel.Bits, values []uint8) {
	for len(values) > 0 {
		run := values[:min(len(values), len(s.pieces))]
		values = values[len(run):]
		var field, digits uint64
		for i, value := range run {
			field += uint64(s.bitsOf[value]) * s.places[i&7].bits
			digits += uint64(s.digitOf[value]) * s.places[i&7].digit
		}
		out.PutWide(field|s.scattered[digits], int(s.starts[len(run)]))
	}
}

func (s *sequence) read(in *texel.Bits, values []uint8) {
	size := uint(s.bits) & 63
	for len(values) > 0 {
		run := values[:min(len(values), len(s.pieces))]
		values = values[len(run):]
		field := in.TakeWide(int(s.starts[len(run)]))
		var form uint64
		if s.base > 1 {
			for i := len(s.pieces) - 1; i >= 0; i-- {
				piece := uint(s.pieces[i]) & 63
				form = form<<piece | field>>(s.starts[i&7]&63)>>size&(1<<piece-1)
			}
		}
		digits := &s.digits[uint8(form)]
		for i := range run {
			run[i] = s.valueOf[uint8(field>>(s.starts[i&7]&63))&(1<<size-1)|digits[i&7]<<size]
		}
	}
}
