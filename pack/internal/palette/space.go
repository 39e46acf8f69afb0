package palette

const (
	level = 16 // steps of a point's coordinate in one level of a channel
	// squaredLevel is the error of one channel of one pixel that is off by one.
	squaredLevel = level * level
)

// point is a colour as it shows: weighted red, green and blue, and alpha.
type point struct{ r, g, b, a int32 }

func (p point) distance(q point) int32 {
	r, g, b, a := p.r-q.r, p.g-q.g, p.b-q.b, p.a-q.a
	return r*r + g*g + b*b + a*a
}

func (p point) dot(q point) int64 {
	return int64(p.r)*int64(q.r) + int64(p.g)*int64(q.g) + int64(p.b)*int64(q.b) + int64(p.a)*int64(q.a)
}

func (p point) minus(q point) point { return point{p.r - q.r, p.g - q.g, p.b - q.b, p.a - q.a} }

func (p point) plus(q point) point { return point{p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a} }

// kind is a set of the three sorts of alpha.
type kind uint8

const (
	hidden kind = 1 << iota
	translucent
	opaque
)

func kindOf(colour uint32) kind {
	switch colour >> 24 {
	case 0:
		return hidden
	case 255:
		return opaque
	}
	return translucent
}

// serves reports whether an entry of kind k may stand for a pixel of the given kind.
func (k kind) serves(pixel kind) bool { return (k|translucent)&pixel != 0 }

// space turns colours into points and back.
type space struct {
	scale         [256]int32 // by alpha: what one level of colour comes to, with scaleBits of fraction
	premultiplied bool
}

const scaleBits = 12

func newSpace(o Options) *space {
	s := &space{premultiplied: o.Premultiplied && !o.Data}
	for alpha := range s.scale {
		s.scale[alpha] = (int32(o.Weight(uint8(alpha)))*level<<scaleBits + 127) / 255
	}
	return s
}

func (s *space) point(c uint32) point {
	scale := s.scale[c>>24]
	return point{
		int32(c&255) * scale >> scaleBits,
		int32(c>>8&255) * scale >> scaleBits,
		int32(c>>16&255) * scale >> scaleBits,
		int32(c>>24) * level,
	}
}

// colour returns the colour of kind k that is nearest to p.
func (s *space) colour(p point, k kind) uint32 {
	alpha := min(max((p.a+level/2)/level, 1), 254)
	switch k {
	case hidden:
		alpha = 0
	case opaque:
		alpha = 255
	}
	scale, limit := s.scale[alpha], int32(255)
	if scale == 0 {
		return 0
	}
	if s.premultiplied {
		limit = alpha
	}
	channel := func(v int32) uint32 { return uint32(min((v<<scaleBits+scale/2)/scale, limit)) }
	return channel(p.r) | channel(p.g)<<8 | channel(p.b)<<16 | uint32(alpha)<<24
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

func (m *mass) centre() point {
	n := max(m.count, 1)
	return point{int32((m.r + n/2) / n), int32((m.g + n/2) / n), int32((m.b + n/2) / n), int32((m.a + n/2) / n)}
}
