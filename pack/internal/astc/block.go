package astc

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// layout is how a block spends its bits. It has either subsets or a second plane, and a weight for
// each pixel, though the format also allows fewer.
type layout struct {
	subsets, planes int
	forms           [3]form
	weights, ends   int // indices of precisions
}

const (
	flatHeader = 0xfffffffffffffdfc // the first half of a block of one colour
	fullGrid   = 0b0_0100_0000      // the bits of the header that mean 4x4 weights
	gridMask   = 0b1_1110_1100
)

func (l *layout) mixed() bool {
	return l.subsets > 1 && (l.forms[0] != l.forms[1] || l.forms[0] != l.forms[l.subsets-1])
}

// headerBits counts all that is neither an end nor a weight.
func (l *layout) headerBits() int {
	size := 17
	if l.mixed() {
		size = 25 + 3*l.subsets
	} else if l.subsets > 1 {
		size = 29
	}
	return size + 2*(l.planes-1)
}

func (l *layout) weightBits() int {
	return precisions[l.weights].size(16 * l.planes)
}

// pairs counts the pairs of numbers that the ends take.
func (l *layout) pairs() int {
	pairs := 0
	for _, f := range l.forms[:l.subsets] {
		pairs += f.class() + 1
	}
	return pairs
}

// endPrecision returns the index of the precision of the ends, or 0 if the layout is illegal.
func (l *layout) endPrecision(t *formatTables) int {
	size := l.weightBits()
	if size < 24 || size > 96 || l.pairs() > maxNumbers/2 {
		return 0
	}
	return int(t.finest[l.pairs()][max(128-l.headerBits()-size, 0)])
}

// formField returns the forms as they are stored with several subsets.
func (l *layout) formField() int {
	if !l.mixed() {
		return int(l.forms[0]) << 2
	}
	lowest := 2
	for _, f := range l.forms[:l.subsets] {
		lowest = min(lowest, f.class())
	}
	field := lowest + 1
	for i, f := range l.forms[:l.subsets] {
		field |= (f.class()-lowest)<<(2+i) | int(f&3)<<(2+l.subsets+2*i)
	}
	return field
}

func packFlat(color [4]byte) (code texel.Code) {
	binary.LittleEndian.PutUint64(code[:], flatHeader)
	for ch := range 4 {
		code[8+2*ch], code[9+2*ch] = color[ch], color[ch]
	}
	return code
}

// reversed turns the block end for end. Weights, and the fields that follow them, grow down from the top.
func reversed(b texel.Bits) texel.Bits {
	return texel.Bits{Low: bits.Reverse64(b.High), High: bits.Reverse64(b.Low)}
}

// mirror reverses the low count bits of value.
func mirror(value, count int) int {
	return int(bits.Reverse8(uint8(value))) >> (8 - count)
}

// pack may reverse the lines of p.
func (l *layout) pack(t *formatTables, p *linefit.Painting, ends *[3]stored) texel.Code {
	var numbers [maxNumbers + len(values{})]uint8
	count := 0
	for subset, f := range l.forms[:l.subsets] {
		*(*values)(numbers[count:]) = ends[subset].values
		count += f.numbers()
		if ends[subset].backwards {
			for plane := range l.planes {
				p.Reverse(subset, plane, 0)
			}
		}
	}

	var out, top texel.Bits
	if l.planes == 1 {
		t.weights[l.weights].write(&top, p.Positions[0][:])
	} else {
		var both [32]uint8
		for i := range 16 {
			both[2*i], both[2*i+1] = p.Positions[0][i], p.Positions[1][i]
		}
		t.weights[l.weights].write(&top, both[:])
		top.Put(mirror(bits.TrailingZeros32(p.Loose)/8, 2), 2)
	}
	level := l.weights%6 + 2
	out.Put(fullGrid|level>>1|level&1<<4|l.weights/6<<9|(l.planes-1)<<10|(l.subsets-1)<<11, 13)
	if l.subsets == 1 {
		out.Put(int(l.forms[0]), 4)
	} else {
		field := l.formField()
		out.Put(int(p.ID)|field<<10, 16)
		if l.mixed() {
			top.Put(mirror(field>>6, 3*l.subsets-4), 3*l.subsets-4)
		}
	}
	t.ends[l.ends].write(&out, numbers[:count])
	top = reversed(top)
	out.Low |= top.Low
	out.High |= top.High
	return out.Bytes()
}

// unpack reports false for a block that uses what pack never writes.
func unpack(t *formatTables, code texel.Code, p *linefit.Painting) bool {
	in := texel.BitsOf(code)
	top := reversed(in)
	header := in.Take(11)
	l := layout{subsets: in.Take(2) + 1, planes: header>>10 + 1}
	l.weights = (header&3<<1 | header>>4&1) - 2 + header>>9&1*6
	if header&gridMask != fullGrid || header&3 == 0 || l.subsets > 3 || l.weightBits() > 96 {
		return false
	}
	var numbers [32]uint8
	if l.planes == 1 {
		t.weights[l.weights].read(&top, p.Positions[0][:])
	} else {
		t.weights[l.weights].read(&top, numbers[:])
		for i := range 16 {
			p.Positions[0][i], p.Positions[1][i] = numbers[2*i], numbers[2*i+1]
		}
	}
	p.Partition = linefit.Whole
	if l.subsets > 1 {
		p.Sets = t.sets[l.subsets][in.Take(10)]
	}
	if !l.unpackForms(&in, &top) {
		return false
	}
	if l.planes == 2 {
		p.Loose = 255 << (8 * mirror(top.Take(2), 2))
	}

	l.ends = l.endPrecision(t)
	if l.ends == 0 {
		return false
	}
	t.ends[l.ends].read(&in, numbers[:2*l.pairs()])
	rest := numbers[:]
	for subset, f := range l.forms[:l.subsets] {
		p.Ends[subset][0], p.Ends[subset][1] = f.ends((*values)(rest))
		rest = rest[f.numbers():]
	}
	return true
}

func (l *layout) unpackForms(in, top *texel.Bits) bool {
	if l.subsets == 1 {
		l.forms[0] = form(in.Take(4))
		return l.forms[0].known()
	}
	field := in.Take(6)
	mixed := field&3 != 0
	if mixed {
		field |= mirror(top.Take(3*l.subsets-4), 3*l.subsets-4) << 6
	}
	for i := range l.subsets {
		l.forms[i] = form(field >> 2)
		if mixed {
			l.forms[i] = form((field&3-1+field>>(2+i)&1)<<2 | field>>(2+l.subsets+2*i)&3)
		}
		if !l.forms[i].known() {
			return false
		}
	}
	return mixed == l.mixed()
}

// Decode gives the pixels of a block, as a GPU does by default, rounded to 8 bits. It knows every
// block that an Encoder writes, and reports false for the rest of the format.
func Decode(code texel.Code, pixels *texel.Block) bool {
	var p linefit.Painting
	if binary.LittleEndian.Uint64(code[:]) == flatHeader {
		color := rgb(code[9], code[11], code[13]) | linefit.Color(code[15])<<24
		if packFlat([4]byte{code[9], code[11], code[13], code[15]}) != code {
			return false
		}
		p.Partition, p.Ends[0][0] = linefit.Whole, color
	} else if !unpack(tables(), code, &p) {
		return false
	}
	p.Paint(pixels, true)
	return true
}
