package linefit

import "math/bits"

// Ends is the colours at positions 0 and 64.
type Ends [2]Color

// free marks an end that is not pinned.
const free = -1

// Line is a group of pixels and channels, with the line that suits them best.
type Line struct {
	channels    Channels
	weighted    bool
	alphaWeight int64

	// The members are in order: those that move freely, those held at 0, and those held at 64.
	moving, notHigh, count int
	index                  [16]uint8
	color                  [16]Color // zero in other channels
	weight                 [16]int32 // of the colour, if the line is weighted
	sum                    Color
	pins                   Ends

	along    [16]uint16 // each member's ideal position, out of fine
	length   int64      // the error of a pixel that is off by the whole line
	Residual int64      // the error that would remain if ends and positions were exact
}

// Fit replaces l with the line through the given channels of members, which must not be empty.
// It solves those channels of target for the ideal positions.
func (l *Line) Fit(p *Pixels, members Set, channels Channels, target *Target) {
	l.channels, l.alphaWeight = channels, int64(p.alphaWeight)
	l.weighted = p.weighted && members&^p.opaque != 0 && channels != 1<<Alpha
	atLow, atHigh := l.pin(p, members)
	l.count, l.sum = 0, Color{}
	l.gather(p, members&^atLow&^atHigh)
	l.moving = l.count
	l.gather(p, atLow)
	l.notHigh = l.count
	l.gather(p, atHigh)

	l.spreadAlong(l.axis())
	var positions Positions
	for k, along := range l.along[:l.count] {
		positions[l.index[k]&15] = uint8((along + fine/128) / (fine / 64))
	}
	l.Solve(&positions, target)
	l.measure(target)
}

// pin fixes the ends that keep clear and opaque members so, and returns the members that must stay
// at each end. If all members agree, both ends are pinned and none has to stay.
func (l *Line) pin(p *Pixels, members Set) (atLow, atHigh Set) {
	l.pins = Ends{{free, free, free, free}, {free, free, free, free}}
	zero := p.zeroInClear & l.channels
	if members&p.clear != 0 && zero != 0 {
		if members&^p.clear != 0 {
			atLow = members & p.clear
		}
		for rest := uint8(zero); rest != 0; rest &= rest - 1 {
			ch := bits.TrailingZeros8(rest)
			l.pins[0][ch] = 0
			if atLow == 0 {
				l.pins[1][ch] = 0
			}
		}
	}
	if members&p.opaque != 0 && l.channels&(1<<Alpha) != 0 {
		l.pins[1][Alpha] = 255
		if members&^p.opaque == 0 {
			l.pins[0][Alpha] = 255
		} else {
			atHigh = members & p.opaque
		}
	}
	return atLow, atHigh
}

func (l *Line) gather(p *Pixels, members Set) {
	mask := int32(l.channels)
	keepR, keepG, keepB, keepA := -(mask & 1), -(mask >> 1 & 1), -(mask >> 2 & 1), -(mask >> 3)
	for ; members != 0; members &= members - 1 {
		i := bits.TrailingZeros16(members) & 15
		from, to := &p.color[i], &l.color[l.count&15]
		to[0], to[1], to[2], to[3] = from[0]&keepR, from[1]&keepG, from[2]&keepB, from[3]&keepA
		l.sum[0] += to[0]
		l.sum[1] += to[1]
		l.sum[2] += to[2]
		l.sum[3] += to[3]
		l.index[l.count&15] = uint8(i)
		l.weight[l.count&15] = p.colorWeight[i]
		l.count++
	}
}

// Opaque reports whether the line has alpha, and it is 255 at both ends.
func (l *Line) Opaque() bool {
	return l.pins[0][Alpha] == 255
}

// axis returns the direction in which the members vary most, scaled to about 10 bits.
func (l *Line) axis() Color {
	if l.channels&(l.channels-1) == 0 {
		return Color{1, 1, 1, 1}
	}
	if l.weighted && l.channels&(1<<Alpha) != 0 && l.moving < l.count {
		return Color{Alpha: 1}
	}
	rows := l.covariance()
	widest := 0
	for ch := range rows {
		if rows[ch][ch] > rows[widest][widest] {
			widest = ch
		}
	}
	axis := shorten(&rows[widest])
	for range 2 {
		var next [4]int64
		for ch := range rows {
			row := &rows[ch]
			next[ch] = row[0]*int64(axis[0]) + row[1]*int64(axis[1]) + row[2]*int64(axis[2]) + row[3]*int64(axis[3])
		}
		axis = shorten(&next)
	}
	backwards := axis[0]+axis[1]+axis[2]+axis[3] < 0
	if l.moving < l.count && axis[Alpha] != 0 {
		backwards = axis[Alpha] < 0
	}
	if backwards {
		return difference(&Color{}, &axis)
	}
	return axis
}

func (l *Line) covariance() [4][4]int64 {
	var n, sr, sg, sb, sa, rr, rg, rb, ra, gg, gb, ga, bb, ba, aa int64
	for k := range l.count {
		c := &l.color[k&15]
		r, g, b, a := int64(c[0]), int64(c[1]), int64(c[2]), int64(c[3])
		w := int64(1)
		if l.weighted {
			w = int64(l.weight[k&15])
		}
		wr, wg, wb, wa := w*r, w*g, w*b, w*a
		n, sr, sg, sb, sa = n+w, sr+wr, sg+wg, sb+wb, sa+wa
		rr, rg, rb, ra = rr+wr*r, rg+wr*g, rb+wr*b, ra+wr*a
		gg, gb, ga = gg+wg*g, gb+wg*b, ga+wg*a
		bb, ba, aa = bb+wb*b, ba+wb*a, aa+wa*a
	}
	if l.pins[0][0] == 0 || l.pins[0][1] == 0 {
		// The line starts at black, so the spread that counts is that about black.
		sr, sg, sb, sa = 0, 0, 0, 0
	}
	rg, rb, ra = n*rg-sr*sg, n*rb-sr*sb, n*ra-sr*sa
	gb, ga, ba = n*gb-sg*sb, n*ga-sg*sa, n*ba-sb*sa
	return [4][4]int64{
		{n*rr - sr*sr, rg, rb, ra},
		{rg, n*gg - sg*sg, gb, ga},
		{rb, gb, n*bb - sb*sb, ba},
		{ra, ga, ba, n*aa - sa*sa},
	}
}

func shorten(v *[4]int64) Color {
	largest := max(v[0], -v[0]) | max(v[1], -v[1]) | max(v[2], -v[2]) | max(v[3], -v[3])
	shift := uint(max(bits.Len64(uint64(largest))-10, 0)) & 63
	return Color{int32(v[0] >> shift), int32(v[1] >> shift), int32(v[2] >> shift), int32(v[3] >> shift)}
}

// spreadAlong places the members by their distance along axis, with the outermost at the ends.
func (l *Line) spreadAlong(axis Color) {
	var distance [16]int32
	least, most := int32(1<<30), int32(-1<<30)
	for k := range l.count {
		d := dot(&l.color[k&15], &axis)
		distance[k&15] = d
		if !l.weighted || k >= l.moving || l.weight[k&15] > 1 {
			least, most = min(least, d), max(most, d)
		}
	}
	if least < most {
		scale := uint32(fine<<22) / uint32(most-least)
		for k := range l.moving {
			d := min(max(distance[k&15], least), most)
			l.along[k&15] = uint16((uint32(d-least)*scale + 1<<21) >> 22)
		}
	} else {
		// One colour is best stored between two ends, where it can fall between the values of a grid.
		for k := range l.moving {
			l.along[k&15] = fine / 3
		}
	}
	for k := l.moving; k < l.notHigh; k++ {
		l.along[k&15] = 0
	}
	for k := l.notHigh; k < l.count; k++ {
		l.along[k&15] = fine
	}
}

// measure sets the length and the residual from the ideal ends.
func (l *Line) measure(t *Target) {
	l.length, l.Residual = 0, 0
	var squares [4]int64
	for k := range l.count {
		c := &l.color[k&15]
		w := int32(Unit)
		if l.weighted {
			w = l.weight[k&15]
		}
		squares[0] += int64(w * c[0] * c[0])
		squares[1] += int64(w * c[1] * c[1])
		squares[2] += int64(w * c[2] * c[2])
		squares[3] += int64(c[3] * c[3])
	}
	squares[Alpha] *= l.alphaWeight
	for rest := uint8(l.channels); rest != 0; rest &= rest - 1 {
		ch := bits.TrailingZeros8(rest) & 3
		c := &t[ch]
		span := int64(c.ideal[1] - c.ideal[0])
		l.length += span * span * (c.low + 2*c.both + c.high) >> 20
		l.Residual += max(squares[ch]+c.IdealCost(), 0)
	}
	l.length /= int64(l.count)
}

// StepError estimates the error that comes of rounding the members' positions to steps.
func (l *Line) StepError(s *Steps) int64 {
	var sum int64
	for _, along := range l.along[:l.moving] {
		sum += int64(s.miss[along])
	}
	return sum * l.length / (fine * fine) * s.relief >> 8
}

// Round sets the members' positions to the steps nearest their ideal ones.
func (l *Line) Round(s *Steps, positions *Positions) {
	for k, along := range l.along[:l.count] {
		positions[l.index[k]&15] = s.nearest[along]
	}
}

// RoundWithMargins is Round for a line that goes on past its outermost members, by the given
// numbers of half steps at each end. A negative margin stops it short of them.
func (l *Line) RoundWithMargins(s *Steps, margins [2]int, positions *Positions) {
	l.Round(s, positions)
	low, high := margins[0]*s.gap/2, margins[1]*s.gap/2
	scale := fine << 12 / (fine + low + high)
	for k, along := range l.along[:l.moving] {
		positions[l.index[k]&15] = s.nearest[min(max((int(along)+low)*scale>>12, 0), fine)]
	}
}
