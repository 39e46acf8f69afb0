package astc

// scramble is how the format spreads the numbers of a precision with digits over their range. In
// pattern, a letter stands for a bit of the number, with b for bit 1.
type scramble struct {
	pattern string
	factor  int
}

// These are keyed by the number of values.
var (
	endScrambles = map[int]scramble{
		6: {"000000000", 204}, 10: {"000000000", 113}, 12: {"b000b0bb0", 93}, 20: {"b0000bb00", 54},
		24: {"cb000cbcb", 44}, 40: {"cb0000cbc", 26}, 48: {"dcb000dcb", 22}, 80: {"dcb0000dc", 13},
		96: {"edcb000ed", 11}, 160: {"edcb0000e", 6}, 192: {"fedcb000f", 5},
	}
	weightScrambles = map[int]scramble{
		6: {"0000000", 50}, 10: {"0000000", 28}, 12: {"b000b0b", 23}, 20: {"b0000b0", 13}, 24: {"cb000cb", 11},
	}
)

// widen returns the value of the given size in bits that a stored number stands for.
func (p precision) widen(number, size int, scrambles map[int]scramble) int {
	value := 0
	if p.base == 1 {
		for filled := 0; filled < size; filled += p.bits {
			value |= number << (size - p.bits) >> filled
		}
		return value
	}
	s := scrambles[p.values()]
	for _, letter := range s.pattern {
		value <<= 1
		if letter != '0' {
			value |= number >> (letter - 'a') & 1
		}
	}
	value = (value + number>>p.bits*s.factor) >> 2
	if number&1 == 1 {
		return 1<<size - 1 - value
	}
	return value
}

// endValues returns the value, from 0 to 255, of each stored number.
func (p precision) endValues() []uint8 {
	values := make([]uint8, p.values())
	for number := range values {
		values[number] = uint8(p.widen(number, 8, endScrambles))
	}
	return values
}

// positions returns the position, from 0 to 64, of each stored weight.
func (p precision) positions() []uint8 {
	positions := make([]uint8, p.values())
	for number := range positions {
		if p.bits == 0 {
			positions[number] = uint8(64 * number / (p.base - 1))
			continue
		}
		positions[number] = uint8(p.widen(number, 6, weightScrambles))
		if positions[number] > 32 {
			positions[number]++
		}
	}
	return positions
}
