package inflate

import "sync"

const (
	endOfBlock    = 256
	literalCodes  = 286
	distanceCodes = 30

	// pairedInput is the fewest bytes that repay the making of a full table with pairs.
	pairedInput = 3 << 10
)

// What each symbol of the three alphabets means, as an entry that lacks only its code's size.
var literalMeanings, distanceMeanings, lengthMeanings = meanings()

func meanings() (literals, distances, lengths [maxSymbols]entry) {
	for i := range entry(endOfBlock) {
		literals[i] = i<<16 | 1<<8 | isLiteral
	}
	literals[endOfBlock] = isRare | isEnd
	for i, base := 0, 3; i < 28; i++ {
		extra := max(i/4-1, 0)
		literals[endOfBlock+1+i] = entry(base<<16 | extra)
		base += 1 << extra
	}
	literals[285], literals[286], literals[287] = 258<<16, isRare, isRare

	for i, base := 0, 1; i < distanceCodes; i++ {
		extra := max(i/2-1, 0)
		distances[i] = entry(base<<16 | extra)
		base += 1 << extra
	}
	distances[30], distances[31] = isRare, isRare

	for i := range entry(19) {
		lengths[i] = i << 16
	}
	return literals, distances, lengths
}

var fixedCodes = sync.OnceValue(func() *Decoder {
	d := new(Decoder)
	for symbol := range maxSymbols {
		switch {
		case symbol < 144 || symbol >= 280:
			d.literals.add(symbol, 8)
		case symbol < 256:
			d.literals.add(symbol, 9)
		default:
			d.literals.add(symbol, 7)
		}
	}
	for symbol := range 32 {
		d.distances.add(symbol, 5)
	}
	d.literals.build(&literalMeanings, tableBits, false)
	d.distances.build(&distanceMeanings, distanceBits, false)
	return d
})

var lengthOrder = [19]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// readCodes reads the header of a dynamic block and builds its tables.
func (d *Decoder) readCodes(s *stream) error {
	literals, distances, lengths := int(s.take(5))+257, int(s.take(5))+1, s.take(4)+4
	if literals > literalCodes || distances > distanceCodes {
		return ErrCorrupt
	}
	var sizes [len(lengthOrder)]uint8
	for _, symbol := range lengthOrder[:lengths] {
		if s.count < 3 {
			s.refill()
		}
		sizes[symbol] = uint8(s.take(3))
	}
	d.lengths.reset()
	for symbol, size := range sizes {
		d.lengths.add(symbol, uint(size))
	}
	if !d.lengths.build(&lengthMeanings, 7, false) {
		return ErrCorrupt
	}

	d.literals.reset()
	d.distances.reset()
	var length uint
	for i, total := 0, literals+distances; i < total; {
		if s.count < 14 {
			s.refill()
		}
		e := d.lengths.peek(s.bits)
		s.take(e.size())
		run := 1
		switch symbol := uint(e >> 16); {
		case e&isRare != 0, symbol == 16 && i == 0:
			return ErrCorrupt
		case symbol < 16:
			length = symbol
		case symbol == 16:
			run = 3 + int(s.take(2))
		default:
			if symbol == 17 {
				i += 3 + int(s.take(3))
			} else {
				i += 11 + int(s.take(7))
			}
			length, run = 0, 0
		}
		end := i + run
		if end > total {
			return ErrCorrupt
		}
		for ; i < end; i++ {
			if i < literals {
				d.literals.add(i, length)
			} else {
				d.distances.add(i-literals, length)
			}
		}
	}
	width, pairs := tableBits-1, len(s.src)-s.in >= pairedInput
	if pairs {
		width = tableBits
	}
	if !d.literals.build(&literalMeanings, width, pairs) || !d.distances.build(&distanceMeanings, distanceBits, false) {
		return ErrCorrupt
	}
	return nil
}
