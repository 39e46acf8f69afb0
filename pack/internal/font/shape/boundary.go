package shape

import (
	"cmp"
	"slices"
)

const (
	// maxRounds bounds the cutting. A crossing is rounded to the grid, which may make another, but hardly ever a third.
	maxRounds = 16
	maxBands  = 512
	// maxComparisons is about a second's work.
	maxComparisons = 1 << 28
)

// boundary returns the segments that part the inside of the path from the outside, each with the inside on its right.
func (p Path) boundary() ([]segment, error) {
	segments, err := p.segments()
	if err != nil || len(segments) == 0 {
		return nil, err
	}
	for range maxRounds {
		a := arrange(segments)
		if !a.findMeetings() {
			break
		}
		if len(a.cuts) == 0 {
			return a.boundary(), nil
		}
		segments = a.pieces()
	}
	return nil, errTooIntricate
}

// An arrangement knows where segments meet.
type arrangement struct {
	segments []segment
	boxes    []box

	// Bands are horizontal strips. Each lists the segments that reach into it, in order.
	bands    [][]int32
	top      int64
	bandBits int

	met  []bool // by segment: it meets another, and not just as its neighbour in a contour
	cuts []cut
}

// A cut is a point at which a segment must be split.
type cut struct {
	segment int32
	at      point
}

func arrange(segments []segment) *arrangement {
	all := boxOf(segments)
	a := &arrangement{segments: segments, top: all.low.y, boxes: make([]box, len(segments)), met: make([]bool, len(segments))}
	for a.bandAt(all.high.y) > min(len(segments)/8, maxBands) {
		a.bandBits++
	}
	sizes, total := make([]int, a.bandAt(all.high.y)+1), 0
	for i := range segments {
		a.boxes[i] = segments[i].box()
		for band := a.bandAt(a.boxes[i].low.y); band <= a.bandAt(a.boxes[i].high.y); band++ {
			sizes[band]++
			total++
		}
	}
	comparisons := 0
	for _, size := range sizes {
		comparisons += size * size
	}
	if comparisons > maxComparisons {
		return a
	}
	room := make([]int32, total)
	a.bands = make([][]int32, len(sizes))
	for band, size := range sizes {
		a.bands[band], room = room[:0], room[size:]
	}
	for i, b := range a.boxes {
		for band := a.bandAt(b.low.y); band <= a.bandAt(b.high.y); band++ {
			a.bands[band] = append(a.bands[band], int32(i))
		}
	}
	return a
}

func (a *arrangement) bandAt(y int64) int { return int((y - a.top) >> a.bandBits) }

// findMeetings compares all segments whose boxes touch. It returns false if they are too many.
func (a *arrangement) findMeetings() bool {
	for band, members := range a.bands {
		for n, i := range members {
			b := a.boxes[i]
			for _, j := range members[n+1:] {
				c := &a.boxes[j]
				if (c.high.x-b.low.x)|(b.high.x-c.low.x)|(c.high.y-b.low.y)|(b.high.y-c.low.y) < 0 {
					continue
				}
				if a.bandAt(max(b.low.y, c.low.y)) == band { // the first band that they share
					a.compare(i, j)
				}
			}
			if len(a.segments)+len(a.cuts) > maxSegments {
				return false
			}
		}
	}
	return a.bands != nil
}

func (a *arrangement) compare(i, j int32) {
	s, t := &a.segments[i], &a.segments[j]
	if j == i+1 && s.to == t.from && (s.direction().dot(t.direction()) > 0 || s.side(t.to) != 0) {
		return
	}
	sFrom, sTo, tFrom, tTo := t.side(s.from), t.side(s.to), s.side(t.from), s.side(t.to)
	if min(sFrom, sTo) > 0 || max(sFrom, sTo) < 0 || min(tFrom, tTo) > 0 || max(tFrom, tTo) < 0 {
		return
	}
	a.met[i], a.met[j] = true, true
	if sFrom != 0 && sTo != 0 && tFrom != 0 && tTo != 0 {
		crossing := s.from.vec().Toward(s.to.vec(), float64(sFrom)/float64(sFrom-sTo)).point()
		a.cut(i, crossing)
		a.cut(j, crossing)
		return
	}
	a.cutIfOn(i, t.from)
	a.cutIfOn(i, t.to)
	a.cutIfOn(j, s.from)
	a.cutIfOn(j, s.to)
}

func (a *arrangement) cutIfOn(i int32, p point) {
	if s := &a.segments[i]; s.side(p) == 0 && p.minus(s.from).dot(p.minus(s.to)) < 0 {
		a.cut(i, p)
	}
}

func (a *arrangement) cut(i int32, p point) {
	if s := &a.segments[i]; p != s.from && p != s.to {
		a.cuts = append(a.cuts, cut{i, p})
	}
}

// pieces returns the segments, split at the cuts.
func (a *arrangement) pieces() []segment {
	slices.SortFunc(a.cuts, func(c, d cut) int {
		along := a.segments[c.segment].direction()
		return cmp.Or(cmp.Compare(c.segment, d.segment), cmp.Compare(along.dot(c.at), along.dot(d.at)), cmp.Compare(c.at.x, d.at.x), cmp.Compare(c.at.y, d.at.y))
	})
	cuts := slices.Compact(a.cuts)
	pieces := make([]segment, 0, len(a.segments)+len(cuts))
	for i, s := range a.segments {
		for ; len(cuts) > 0 && int(cuts[0].segment) == i; cuts = cuts[1:] {
			pieces = append(pieces, segment{from: s.from, to: cuts[0].at, smoothFrom: s.smoothFrom})
			s.from, s.smoothFrom = cuts[0].at, false
		}
		pieces = append(pieces, s)
	}
	return pieces
}

// boundary needs segments that either coincide or meet only at their ends.
func (a *arrangement) boundary() []segment {
	kept := make([]segment, 0, len(a.segments))
	var left, right bool
	for i := range a.segments {
		s := &a.segments[i]
		// What lies beside a contour changes only where it meets another.
		if i == 0 || a.met[i] || a.met[i-1] || s.from != a.segments[i-1].to {
			left, right = a.filledBeside(int32(i))
		}
		switch {
		case right && !left:
			kept = append(kept, *s)
		case left && !right:
			kept = append(kept, s.reversed())
		}
	}
	return kept
}

// filledBeside says which sides of a segment are inside. Of segments that coincide, all but the first have neither.
func (a *arrangement) filledBeside(i int32) (left, right bool) {
	s := &a.segments[i]
	middle := s.from.plus(s.to) // at twice the scale
	// The winding is counted along a ray that comes from the west and passes just below the middle.
	winding, step := 0, 0
	for _, j := range a.bands[a.bandAt(middle.y>>1)] {
		t := &a.segments[j]
		switch {
		case t.from == s.from && t.to == s.to, t.from == s.to && t.to == s.from:
			if j < i {
				return false, false
			}
			step += cmp.Compare(t.direction().dot(s.direction()), 0)
		case (2*t.from.y <= middle.y) != (2*t.to.y <= middle.y):
			side := cmp.Compare(t.direction().cross(middle.minus(t.from.plus(t.from))), 0)
			if (side > 0) == (t.to.y < t.from.y) {
				winding += side
			}
		}
	}
	if d := s.direction(); d.y > 0 || d.y == 0 && d.x > 0 { // the ray ended on the right
		return winding != step, winding != 0
	}
	return winding != 0, winding != -step
}
