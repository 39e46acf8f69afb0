package inflate

// stream is the position in both buffers. Past the end of src it reads zeros, and bitsLeft turns negative.
type stream struct {
	src, dst []byte
	in, out  int
	bits     uint64 // the next input, lowest bit first; above count it is zero or true to src
	count    uint
}

func (s *stream) bitsLeft() int64 {
	return 8*int64(len(s.src)-s.in) + int64(s.count)
}

// refill makes at least 56 bits ready.
func (s *stream) refill() {
	if s.in+8 <= len(s.src) {
		s.bits |= le.Uint64(s.src[s.in:]) << (s.count & 63)
		s.in += int(7 - s.count>>3)
		s.count |= 56
		return
	}
	for ; s.count < 56; s.count += 8 {
		if s.in < len(s.src) {
			s.bits |= uint64(s.src[s.in]) << s.count
		}
		s.in++
	}
}

func (s *stream) take(n uint) uint {
	v := uint(s.bits & (1<<(n&63) - 1))
	s.bits >>= n & 63
	s.count -= n
	return v
}

// value consumes the code of e and its extra bits.
func (s *stream) value(e entry) int {
	v := e.value(s.bits)
	s.bits >>= e.size()
	s.count -= e.size()
	return v
}

func (s *stream) stored() error {
	s.in -= int(s.count >> 3)
	s.bits, s.count = 0, 0
	if s.in+4 > len(s.src) {
		return ErrShort
	}
	size := le.Uint16(s.src[s.in:])
	if size != ^le.Uint16(s.src[s.in+2:]) {
		return ErrCorrupt
	}
	s.in += 4
	n := int(size)
	if n > len(s.src)-s.in {
		return ErrShort
	}
	if n > len(s.dst)-s.out {
		return ErrLong
	}
	copy(s.dst[s.out:], s.src[s.in:s.in+n])
	s.in += n
	s.out += n
	return nil
}

// block decodes one compressed block. The bulk loop does nearly all of it, and leaves each symbol
// that is rare, wrong or near the end of a buffer to the careful code here.
func (s *stream) block(literals, distances *table) error {
	for {
		bulk(s, literals, distances)
		s.refill()
		e := literals.lookup(s.bits)
		n := s.value(e)
		switch {
		case s.bitsLeft() < 0:
			return ErrShort
		case e&isLiteral != 0:
			if e.literals() > len(s.dst)-s.out {
				return ErrLong
			}
			for i := range e.literals() {
				s.dst[s.out] = byte(e >> 16 >> (8 * i))
				s.out++
			}
		case e&isEnd != 0:
			return nil
		case e&isRare != 0:
			return ErrCorrupt
		default:
			e = distances.lookup(s.bits)
			distance := s.value(e)
			if e&isRare != 0 || distance > s.out {
				return ErrCorrupt
			}
			if n > len(s.dst)-s.out {
				return ErrLong
			}
			repeat(s.dst[s.out-distance:s.out+n], distance)
			s.out += n
		}
	}
}

// repeat fills b with copies of its first n bytes.
func repeat(b []byte, n int) {
	for n < len(b) {
		n += copy(b[n:], b[:n])
	}
}
