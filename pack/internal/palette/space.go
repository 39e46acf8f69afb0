package palette

import "encoding/binary"

const (
	level = 16 // steps of a point's coordinate in one level of a channel
	// squaredLevel is the error of one channel of one pixel that is off by one.
	squaredLevel = level * level
	// toSteps / 65536 turns a channel times its weight into a coordinate.
	toSteps = level<<16/255 + 1
)

// point is a colour as it shows: weighted red, green and blue, and alpha, each from 0 to 255*level.
type point struct{ r, g, b, a int16 }

// distance is squared, and less than 1<<26.
func (p point) distance(q point) int32 {
	r, g, b, a := int32(p.r-q.r), int32(p.g-q.g), int32(p.b-q.b), int32(p.a-q.a)
	return r*r + g*g + b*b + a*a
}

func (p point) dot(q point) int32 {
	return int32(p.r)*int32(q.r) + int32(p.g)*int32(q.g) + int32(p.b)*int32(q.b) + int32(p.a)*int32(q.a)
}

func (p point) minus(q point) point { return point{p.r - q.r, p.g - q.g, p.b - q.b, p.a - q.a} }

// kind is one of the three sorts of alpha.
type kind uint8

const (
	hidden kind = iota
	translucent
	opaque
	kinds
)

func kindOf(colour uint32) kind { return kind((colour>>24+255)>>8 + (colour>>24+1)>>8) }

// serves reports whether an entry of kind k may stand for a pixel of the given kind.
func (k kind) serves(pixel kind) bool { return k == pixel || pixel == translucent }

// space turns colours into points and back.
type space struct {
	weighting
	scale         [256]uint32 // by alpha: the weight times toSteps
	premultiplied bool
}

func newSpace(o Options) *space {
	s := &space{weighting: o.weighting(), premultiplied: o.Premultiplied && !o.Data}
	for alpha := range s.scale {
		s.scale[alpha] = uint32(s.of(uint8(alpha))) * toSteps
	}
	return s
}

func (s *space) point(c uint32) point {
	scale := s.scale[c>>24]
	return point{int16(c & 255 * scale >> 16), int16(c >> 8 & 255 * scale >> 16), int16(c >> 16 & 255 * scale >> 16), int16(c >> 24 * level)}
}

// pointsPortable fills dst from as many four-byte pixels.
func (s *space) pointsPortable(dst []point, pixels []byte) {
	for i := range dst {
		dst[i] = s.point(colourAt(pixels, i))
	}
}

// sumDistancesPortable returns the sum of the distances from each point of a to its like in b.
func sumDistancesPortable(a, b []point) (sum int64) {
	for i, p := range a {
		sum += int64(p.distance(b[i]))
	}
	return sum
}

// colour returns the colour of kind k that is nearest to p.
func (s *space) colour(p point, k kind) uint32 {
	alpha := uint32(min(max((p.a+level/2)/level, 1), 254))
	switch k {
	case hidden:
		alpha = 0
	case opaque:
		alpha = 255
	}
	scale, limit := s.scale[alpha], uint32(255)
	if scale == 0 {
		return 0
	}
	if s.premultiplied {
		limit = alpha
	}
	channel := func(v int16) uint32 { return min((uint32(v)<<16+scale/2)/scale, limit) }
	return channel(p.r) | channel(p.g)<<8 | channel(p.b)<<16 | alpha<<24
}

// word packs p, so that up to 16 points can be added at once.
func (p *point) word() uint64 {
	return uint64(uint16(p.r)) | uint64(uint16(p.g))<<16 | uint64(uint16(p.b))<<32 | uint64(uint16(p.a))<<48
}

// mass is a sum of points.
type mass struct{ r, g, b, a, count int64 }

func (m *mass) add(p point, count int64) {
	m.r += int64(p.r) * count
	m.g += int64(p.g) * count
	m.b += int64(p.b) * count
	m.a += int64(p.a) * count
	m.count += count
}

// addWord adds the sum of the words of count points.
func (m *mass) addWord(sum uint64, count int64) {
	m.r += int64(uint16(sum))
	m.g += int64(uint16(sum >> 16))
	m.b += int64(uint16(sum >> 32))
	m.a += int64(sum >> 48)
	m.count += count
}

// merge adds n times another mass.
func (m *mass) merge(o *mass, n int64) {
	*m = mass{m.r + n*o.r, m.g + n*o.g, m.b + n*o.b, m.a + n*o.a, m.count + n*o.count}
}

func (m *mass) centre() point {
	n := max(m.count, 1)
	return point{int16((m.r + n/2) / n), int16((m.g + n/2) / n), int16((m.b + n/2) / n), int16((m.a + n/2) / n)}
}

func colourAt(pixels []byte, i int) uint32 {
	return binary.LittleEndian.Uint32(pixels[4*i : 4*i+4 : 4*i+4])
}

// runEnd returns the first of the four-byte pixels after i that differs from it, or their number.
func runEnd(pixels []byte, i int) int {
	c, n := colourAt(pixels, i), len(pixels)/4
	i++
	if i < n && colourAt(pixels, i) != c {
		return i
	}
	for i+block <= n && isFlat(pixels[4*i:], c) {
		i += block
	}
	for i < n && colourAt(pixels, i) == c {
		i++
	}
	return i
}

// isFlat reports whether the first block of four-byte pixels all have the colour c.
func isFlat(pixels []byte, c uint32) bool {
	two, p := uint64(c)<<32|uint64(c), pixels[:4*block]
	return (binary.LittleEndian.Uint64(p)^two)|(binary.LittleEndian.Uint64(p[8:])^two)|(binary.LittleEndian.Uint64(p[16:])^two)|(binary.LittleEndian.Uint64(p[24:])^two) == 0
}

func fill(indexes []byte, index byte) {
	for ; len(indexes) >= 8; indexes = indexes[8:] {
		binary.LittleEndian.PutUint64(indexes, uint64(index)*everyByte)
	}
	for i := range indexes {
		indexes[i] = index
	}
}

// everyByte times a byte is a word that holds eight of it.
const everyByte = 0x0101010101010101

func wordAt(indexes []byte, i int) uint64 { return binary.LittleEndian.Uint64(indexes[i : i+8 : i+8]) }

// wordHash is an odd multiplier with well-mixed bits.
const wordHash = 0x9e3779b97f4a7c15

// clamp returns the coordinate that is nearest to v.
func clamp(v int32) int16 { return int16(min(max(v, 0), 255*level)) }
