package astc

import (
	"encoding/binary"
	"math/bits"

	"github.com/packrat-build/packrat/pack/internal/linefit"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// split says which pixels and channels share a line. A block has either subsets or a second plane.
type split struct {
	subsets, seed int
	planes, loose int // loose is the channel of the second plane
}

// layout is what decides how many bits a block has left for its ends.
type layout struct {
	split
	forms   [3]form
	weights int // an index of precisions
}

// block is the fields of an encoded block. It has a weight for each pixel, though the format also
// allows fewer.
type block struct {
	layout
	values    [3]values
	positions [2]linefit.Positions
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

func packFlat(src *texel.Block) (code [16]byte) {
	binary.LittleEndian.PutUint64(code[:], flatHeader)
	for ch := range 4 {
		code[8+2*ch], code[9+2*ch] = src[ch], src[ch]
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

func (b *block) pack(t *formatTables) [16]byte {
	var out, top texel.Bits
	var numbers [32]uint8
	for plane := range b.planes {
		for i, position := range &b.positions[plane] {
			numbers[i*b.planes+plane] = t.weights[b.weights].numberOf[position]
		}
	}
	precisions[b.weights].write(&top, numbers[:16*b.planes])

	level := b.weights%6 + 2
	out.Put(fullGrid|level>>1|level&1<<4|b.weights/6<<9|(b.planes-1)<<10, 11)
	out.Put(b.subsets-1, 2)
	if b.subsets == 1 {
		out.Put(int(b.forms[0]), 4)
	} else {
		out.Put(b.seed, 10)
		out.Put(b.formField(), 6)
	}
	if b.mixed() {
		top.Put(mirror(b.formField()>>6, 3*b.subsets-4), 3*b.subsets-4)
	}
	if b.planes == 2 {
		top.Put(mirror(b.loose, 2), 2)
	}

	ends, count := b.endPrecision(t), 0
	for subset, f := range b.forms[:b.subsets] {
		for _, value := range b.values[subset][:f.numbers()] {
			numbers[count] = t.ends[ends].numberOf[uint8(value)]
			count++
		}
	}
	precisions[ends].write(&out, numbers[:count])
	top = reversed(top)
	out.Low |= top.Low
	out.High |= top.High
	return out.Bytes()
}

// unpack reports false for a block that uses what pack never writes.
func (b *block) unpack(t *formatTables, code [16]byte) bool {
	in := texel.BitsOf(code)
	top := reversed(in)
	header := in.Take(11)
	b.subsets, b.planes = in.Take(2)+1, header>>10+1
	if header&gridMask != fullGrid || header&3 == 0 || b.subsets > 3 {
		return false
	}
	b.weights = (header&3<<1 | header>>4&1) - 2 + header>>9&1*6
	var numbers [32]uint8
	precisions[b.weights].read(&top, numbers[:16*b.planes])
	for plane := range b.planes {
		for i := range 16 {
			b.positions[plane][i] = t.weights[b.weights].valueOf[numbers[i*b.planes+plane]]
		}
	}
	if !b.unpackForms(&in, &top) {
		return false
	}
	if b.planes == 2 {
		b.loose = mirror(top.Take(2), 2)
	}

	ends := b.endPrecision(t)
	if ends == 0 {
		return false
	}
	rest := numbers[:2*b.pairs()]
	precisions[ends].read(&in, rest)
	for subset, f := range b.forms[:b.subsets] {
		for i, number := range rest[:f.numbers()] {
			b.values[subset][i] = int32(t.ends[ends].valueOf[number])
		}
		rest = rest[f.numbers():]
	}
	return true
}

func (b *block) unpackForms(in, top *texel.Bits) bool {
	if b.subsets == 1 {
		b.forms[0] = form(in.Take(4))
		return b.forms[0].known()
	}
	b.seed = in.Take(10)
	field := in.Take(6)
	mixed := field&3 != 0
	if mixed {
		field |= mirror(top.Take(3*b.subsets-4), 3*b.subsets-4) << 6
	}
	for i := range b.subsets {
		b.forms[i] = form(field >> 2)
		if mixed {
			b.forms[i] = form((field&3-1+field>>(2+i)&1)<<2 | field>>(2+b.subsets+2*i)&3)
		}
		if !b.forms[i].known() {
			return false
		}
	}
	return mixed == b.mixed()
}

// Decode returns the pixels of a block, as a GPU gives them by default, rounded to 8 bits. It knows
// every block that Encode writes, and reports false for the rest of the format.
func Decode(code [16]byte) (pixels texel.Block, ok bool) {
	if binary.LittleEndian.Uint64(code[:]) == flatHeader {
		for ch := range 4 {
			pixels[ch] = toByte(int32(binary.LittleEndian.Uint16(code[8+2*ch:])))
		}
		for filled := 4; filled < len(pixels); filled *= 2 {
			copy(pixels[filled:], pixels[:filled])
		}
		return pixels, true
	}
	t := tables()
	var b block
	if !b.unpack(t, code) {
		return pixels, false
	}
	for subset, members := range t.sets[b.subsets][b.seed][:b.subsets] {
		ends := b.forms[subset].ends(&b.values[subset])
		for ch := range 4 {
			positions := &b.positions[b.planeOf(ch)]
			for rest := members; rest != 0; rest &= rest - 1 {
				i := bits.TrailingZeros16(rest)
				at := int32(positions[i])
				pixels[4*i+ch] = toByte((257*(ends[0][ch]*(64-at)+ends[1][ch]*at) + 32) >> 6)
			}
		}
	}
	return pixels, true
}

func (s *split) planeOf(channel int) int {
	if channel == s.loose {
		return s.planes - 1
	}
	return 0
}

// toByte narrows 16 bits to 8 by way of a half float, which keeps the top 11 significant bits.
func toByte(value int32) uint8 {
	lost := max(bits.Len32(uint32(value))-11, 0)
	return uint8((value>>lost<<lost*255 + 1<<15) >> 16)
}
