package shape

import "math"

// A stroke is a segment of an edge, ready to be measured against.
type stroke struct {
	start, end, unit     Vec
	length               float64
	box                  box
	edge                 int32
	cornerFrom, cornerTo bool
}

func newStroke(s segment, edge int) stroke {
	d := s.direction().vec()
	return stroke{start: s.from.vec(), end: s.to.vec(), unit: d.times(1 / d.length()), length: d.length(), box: s.box(), edge: int32(edge)}
}

// A sighting is how a stroke lies from some place.
type sighting struct {
	squared float32 // the true distance
	across  float32 // the distance to the stroke's line, which is positive on the inside
	bent    bool    // the nearest point is an end, at which the edge goes on
}

func (s *stroke) from(p Vec) sighting {
	offset := p.minus(s.start)
	along, across := s.unit.dot(offset), s.unit.cross(offset)
	if along > 0 && along < s.length {
		return sighting{float32(across * across), float32(across), false}
	}
	corner := s.cornerFrom
	if along > 0 {
		offset, corner = p.minus(s.end), s.cornerTo
	}
	return sighting{float32(offset.dot(offset)), float32(across), !corner}
}

// beats says whether s is nearer. Of two strokes that are nearest at the end they share, the one that faces the place is.
func (s sighting) beats(t sighting) bool {
	return s.squared < t.squared || s.squared == t.squared && s.across*s.across > t.across*t.across
}

func (s sighting) distance() float64 {
	return math.Copysign(math.Sqrt(float64(s.squared)), float64(s.across))
}

// pseudoDistance is the distance to an edge that goes straight on past its corners, which keeps them sharp.
func (s sighting) pseudoDistance() float64 {
	if s.bent {
		return s.distance()
	}
	return float64(s.across)
}
