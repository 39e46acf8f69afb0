package inflate

// slack is how far past the end of a match the bulk loops may write.
const slack = 32

// bulkPortable decodes symbols until it meets one that is marked isRare, reaches back too far or is
// near the end of either buffer, and leaves that one unread.
func bulkPortable(s *stream, literals, distances *table) {
	src, dst := s.src, s.dst
	in, out, bits, count := s.in, s.out, s.bits, s.count
	for in+8 <= len(src) && out+slack <= len(dst) {
		bits |= le.Uint64(src[in:in+8]) << (count & 63)
		in += int(7 - count>>3)
		count |= 56
		e := literals.peek(bits)
		if e&isLiteral != 0 {
			for {
				le.PutUint16(dst[out:], uint16(e>>16))
				out += e.literals()
				bits >>= e.size()
				count -= e.size()
				e = literals.peek(bits)
				if e&isLiteral == 0 || count < tableBits || out+2 > len(dst) {
					break
				}
			}
			continue
		}
		rest := bits >> e.size()
		d := distances.peek(rest)
		distance, end := d.value(rest), out+e.value(bits)
		if (e|d)&isRare != 0 || distance > out || end+slack > len(dst) {
			break
		}
		bits = rest >> d.size()
		count -= e.size() + d.size()
		switch {
		case distance >= 16 && end-out <= 32:
			from, to := (*[32]byte)(dst[out-distance:]), (*[32]byte)(dst[out:])
			*(*[16]byte)(to[:]) = [16]byte(from[:])
			*(*[16]byte)(to[16:]) = [16]byte(from[16:])
		case distance <= 8:
			// A word that holds the pattern is stored at each whole number of repeats that fits in it.
			p := &patterns[distance]
			word := le.Uint64(dst[out-distance:]) & p.mask * p.spread
			for ; out < end; out += 2 * p.step {
				le.PutUint64(dst[out:], word)
				le.PutUint64(dst[out+p.step:], word)
			}
		default:
			repeat(dst[out-distance:end], distance)
		}
		out = end
	}
	s.in, s.out, s.bits, s.count = in, out, bits, count
}

var patterns = [9]struct {
	mask, spread uint64
	step         int
}{
	1: {1<<8 - 1, 0x0101010101010101, 8},
	2: {1<<16 - 1, 0x0001000100010001, 8},
	3: {1<<24 - 1, 1<<24 | 1, 6},
	4: {1<<32 - 1, 1<<32 | 1, 8},
	5: {1<<40 - 1, 1, 5},
	6: {1<<48 - 1, 1, 6},
	7: {1<<56 - 1, 1, 7},
	8: {1<<64 - 1, 1, 8},
}
