package linefit

import "encoding/binary"

// Placing is a line as it would be stored.
type Placing struct {
	Error     Floats
	Ends      [2]Words
	Positions [4]Words // a byte for each pixel, row by row, which is 0 for all but members
}

// Forget makes any placing better than the Best.
func (l *Line) Forget() { l.Best.Error = impossible }

// Place moves each member to its best step between the Ends, which must keep the pins. The result
// becomes the Best in those of the lanes where it is better.
func (l *Line) Place(lanes Lanes, s *LaneSteps) {
	if useAVX2 {
		placeAVX2(l, s, lanes)
		return
	}
	for lane := range lanes.Each {
		l.place(lane, s.of[lane])
	}
}

// place has short loops, which let the processor overlap more members than one long one would.
func (l *Line) place(lane int, steps *Steps) {
	lane &= Width - 1
	from, to, points := l.Ends[0][lane], l.Ends[1][lane], l.in(lane)
	low := vector{
		float32(channel(from, 0)) - l.mean[0][lane], float32(channel(from, 1)) - l.mean[1][lane],
		float32(channel(from, 2)) - l.mean[2][lane], float32(channel(from, 3)) - l.mean[3][lane],
	}
	spanOf := func(ch int) float32 { return Mul(float32(channel(to, ch)-channel(from, ch)), 1.0/64) }
	span := vector{spanOf(0), spanOf(1), spanOf(2), spanOf(3)}
	colorLength, alphaLength := Mul(span.r, span.r)+Mul(span.g, span.g)+Mul(span.b, span.b), Mul(span.a, span.a)
	for i := range points {
		m := &points[i]
		color := Mul(m.r-low.r, span.r) + Mul(m.g-low.g, span.g) + Mul(m.b-low.b, span.b)
		moment := Mul(m.weight, color) + Mul(m.alphaWeight, Mul(m.a-low.a, span.a))
		m.at = moment / (Mul(m.weight, colorLength) + Mul(m.alphaWeight, alphaLength) + tiny)
	}
	var positions [16]uint8
	for i := range points {
		m := &points[i]
		at := steps.step(m, m.at)
		m.at, positions[m.index&15] = float32(at), at
	}

	// Each channel's rise from the low end has 16 bits, and is 256 too high so as not to be negative.
	const bias = 0x0001_0001_0001_0001 * (256*64 + 32)
	whole := spreadOut(to) - spreadOut(from)
	var total float32
	for i := range points {
		m := &points[i]
		rises := (whole*uint64(positions[m.index&15]) + bias) >> 6
		r, b := m.r-low.r-rise[rises&511], m.b-low.b-rise[rises>>16&511]
		g, a := m.g-low.g-rise[rises>>32&511], m.a-low.a-rise[rises>>48&511]
		total += Mul(m.weight, Mul(r, r)+Mul(g, g)+Mul(b, b)) + Mul(m.alphaWeight, Mul(a, a))
	}
	if total < l.Best.Error[lane] {
		l.Best.Error[lane], l.Best.Ends[0][lane], l.Best.Ends[1][lane] = total, from, to
		for row := range l.Best.Positions {
			l.Best.Positions[row][lane] = binary.LittleEndian.Uint32(positions[4*row:])
		}
	}
}

// rise has the numbers from -256, which are quicker to look up than to convert.
var rise = func() (all [512]float32) {
	for i := range all {
		all[i] = float32(i - 256)
	}
	return all
}()
