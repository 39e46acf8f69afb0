package linefit

import (
	"math"
	"math/bits"
)

// Line is, in each lane, a group of pixels and channels with the line that suits them best.
type Line struct {
	// Target is for the positions that were last solved.
	Target
	// Residual is the error that would remain if ends and positions were exact.
	Residual Floats
	// Sensitivity is the error to expect if each end that is not pinned is off by one.
	Sensitivity Floats
	// Ends is the colours at positions 0 and 64, for Place.
	Ends [2]Words
	// Best is the best that Place has found since Forget.
	Best Placing

	members, channels Words
	atLow, atHigh     Words    // the members that must stay at each end
	least, most       [2]Words // colours between which each end must lie
	fromBlack         Words    // all ones if the low end is black, and the other is not

	pixels  [16]member       //nolint:unused // the vector routines use it
	points  [Width][16]point // for their twins: the members alone, in order
	limits  [Width][4]limits // for the twins: least and most, by channel
	mean    [4]Floats
	squares Floats    // the error if every member were the mean
	weights [2]Floats // sums over the members, for colour and for alpha
	length  Floats    // turns a member's pull into the error of being off by one position
}

// point is one pixel of a line, in one lane.
type point struct {
	r, g, b, a          float32 // less the mean, and zero in other channels
	weight, alphaWeight float32
	least, most         int32   // positions, in halves
	along               float32 // the ideal position
	pull                float32 // how much the position matters
	at                  float32 // the position to solve for
	folded              uint16  // the ideal position's distance from the nearer end, in parts of fine
	index               uint8   // in the block
}

// limits is the bounds of both ends of a channel.
type limits struct{ leastLow, mostLow, leastHigh, mostHigh float32 }

// member is a point in every lane, with whole positions. One that is left out has no weight, and stays at position 0.
type member struct { //nolint:unused // the vector routines use it
	color                   [4]Floats
	weight                  [2]Floats // of colour, and of alpha
	least, most             Floats
	along, pull, at, folded Floats
}

// pin chooses a lane's members and channels. It fixes the ends that keep clear and opaque members
// so, and holds those members there. If all members agree, both ends are pinned and none is held.
// Members that are nearly opaque are made to agree, where that costs less.
func (l *Line) pin(p *pixels, lane int, members Set, channels Color, premultiplied bool) {
	lane %= Width
	clearSet, opaque := members&p.clear[lane], members&p.opaque[lane]
	var zero, full Color
	if clearSet != 0 {
		zero = channels & OnlyAlpha
		if premultiplied && p.inClear[lane] == 0 {
			zero = channels
		}
	}
	if opaque != 0 {
		full = channels & OnlyAlpha
	}
	l.members[lane], l.channels[lane] = members, channels
	l.most[0][lane], l.most[1][lane] = channels&^zero, channels&^zero
	l.least[0][lane], l.least[1][lane] = full, full
	l.atLow[lane], l.atHigh[lane], l.fromBlack[lane] = 0, 0, 0
	if zero != 0 && clearSet != members {
		l.atLow[lane], l.most[1][lane] = clearSet, channels
		if zero == channels {
			l.fromBlack[lane] = rgba
		}
	}
	if full != 0 && opaque != members && (zero != 0 || !p.betterOpaque(lane, members, channels)) {
		l.atHigh[lane], l.least[0][lane] = opaque, 0
	}
}

// Opaque reports whether the line has alpha, and it is 255 at both ends.
func (l *Line) Opaque(lane int) bool { return l.least[0][lane] != 0 }

// Taut reports whether members are held at both ends, so that the line can be no longer or shorter.
func (l *Line) Taut(lane int) bool { return l.atLow[lane] != 0 && l.atHigh[lane] != 0 }

// Pinned returns the channels in which end 0 or 1 has no choice.
func (l *Line) Pinned(lane, end int) Color {
	return l.least[end][lane&(Width-1)] | ^l.most[end][lane&(Width-1)]
}

// fit finds the members' ideal positions, and solves for them.
func (l *Line) fit(p *pixels, lanes Lanes) {
	if useAVX2 {
		fitAVX2(l, p)
	} else {
		for lane := range lanes.Each {
			shownAlpha := l.gather(p, lane)
			l.spread(lane, l.axis(lane), shownAlpha)
		}
	}
	l.Solve(lanes)
	l.Residual = l.Left
	if useAVX2 {
		senseAVX2(l)
		return
	}
	for lane := range lanes.Each {
		low, high := ^l.Pinned(lane, 0)&0x01010101, ^l.Pinned(lane, 1)&0x01010101
		color, alpha := l.Curves[0].Of(lane), l.Curves[1].Of(lane)
		sum := Mul(float32(low*0x01010100>>24), color.Low) + Mul(float32(low>>24), alpha.Low)
		l.Sensitivity[lane] = max(sum+Mul(float32(high*0x01010100>>24), color.High)+Mul(float32(high>>24), alpha.High), 0)
	}
}

// in returns the members of one lane.
func (l *Line) in(lane int) []point {
	return l.points[lane&(Width-1)][:bits.OnesCount16(uint16(l.members[lane&(Width-1)]))]
}

// gather copies the members, and finds their mean. It returns how far above that mean alpha is,
// if it is weighted as colour is.
func (l *Line) gather(p *pixels, lane int) (shownAlpha float32) {
	lane &= Width - 1
	var r, g, b, a, shown, colorWeight, alphaWeight float32 = 0, 0, 0, 0, 0, tiny, tiny
	wa := p.alphaWeight[lane]
	points, rest := l.in(lane), l.members[lane]
	channels, atHigh, free := l.channels[lane], l.atHigh[lane], ^l.atLow[lane]
	for n := range points {
		m, i := &points[n], bits.TrailingZeros32(rest)&15
		rest &= rest - 1
		c, w := p.color[i][lane]&channels, p.weight[i][lane]
		cr, cg, cb, ca := float32(channel(c, 0)), float32(channel(c, 1)), float32(channel(c, 2)), float32(channel(c, 3))
		m.r, m.g, m.b, m.a, m.weight, m.alphaWeight = cr, cg, cb, ca, w, wa
		m.least, m.most, m.index = int32(atHigh>>i&1<<7), int32(free>>i&1<<7), uint8(i)
		r, g, b, a = r+Mul(w, cr), g+Mul(w, cg), b+Mul(w, cb), a+Mul(wa, ca)
		shown, colorWeight, alphaWeight = shown+Mul(w, ca), colorWeight+w, alphaWeight+wa
	}
	l.mean[0][lane], l.mean[1][lane], l.mean[2][lane] = r/colorWeight, g/colorWeight, b/colorWeight
	l.mean[Alpha][lane] = a / alphaWeight
	for ch := range 4 {
		at := func(colors *Words) float32 { return float32(channel(colors[lane], ch)) }
		l.limits[lane][ch] = limits{at(&l.least[0]), at(&l.most[0]), at(&l.least[1]), at(&l.most[1])}
	}
	l.weights[0][lane], l.weights[1][lane] = colorWeight, alphaWeight
	return shown/colorWeight - l.mean[Alpha][lane]
}

// covariance takes the mean from the members, and returns the matrix whose powers lead to the axis.
func (l *Line) covariance(lane int) [4][4]float32 {
	lane &= Width - 1
	var rr, rg, rb, ra, gg, gb, ga, bb, ba, aa float32
	mr, mg, mb, ma := l.mean[0][lane], l.mean[1][lane], l.mean[2][lane], l.mean[3][lane]
	// One loop would need more registers than there are.
	points := l.in(lane)
	for i := range points {
		m := &points[i]
		r, g, b, a := m.r-mr, m.g-mg, m.b-mb, m.a-ma
		m.r, m.g, m.b, m.a = r, g, b, a
		wr := Mul(m.weight, r)
		rr, rg, rb, ra = rr+Mul(wr, r), rg+Mul(wr, g), rb+Mul(wr, b), ra+Mul(wr, a)
	}
	for i := range points {
		m := &points[i]
		wg, wb := Mul(m.weight, m.g), Mul(m.weight, m.b)
		gg, gb, ga = gg+Mul(wg, m.g), gb+Mul(wg, m.b), ga+Mul(wg, m.a)
		bb, ba, aa = bb+Mul(wb, m.b), ba+Mul(wb, m.a), aa+Mul(Mul(m.alphaWeight, m.a), m.a)
	}
	l.squares[lane] = rr + gg + bb + aa
	if l.fromBlack[lane] != 0 {
		// The spread that counts is that about black.
		w := l.weights[0][lane]
		wr, wg, wb := Mul(w, mr), Mul(w, mg), Mul(w, mb)
		rr, rg, rb, ra = rr+Mul(wr, mr), rg+Mul(wr, mg), rb+Mul(wr, mb), ra+Mul(wr, ma)
		gg, gb, ga = gg+Mul(wg, mg), gb+Mul(wg, mb), ga+Mul(wg, ma)
		bb, ba, aa = bb+Mul(wb, mb), ba+Mul(wb, ma), aa+Mul(Mul(l.weights[1][lane], ma), ma)
	}
	ratio := l.weights[1][lane] / l.weights[0][lane]
	return [4][4]float32{{rr, rg, rb, ra}, {rg, gg, gb, ga}, {rb, gb, bb, ba}, {Mul(ra, ratio), Mul(ga, ratio), Mul(ba, ratio), aa}}
}

// slight is a spread that is only rounding.
const slight = 1.0 / (1 << 16)

// vector is a struct, so that it stays in registers.
type vector struct{ r, g, b, a float32 }

// axis returns the direction in which the members vary most. It leads to more alpha, or to more light.
func (l *Line) axis(lane int) vector {
	rows := l.covariance(lane)
	widest := 0
	for ch := range rows {
		if rows[ch][ch] > rows[widest][widest] {
			widest = ch
		}
	}
	if rows[widest][widest] <= slight {
		return vector{}
	}
	scale := 1 / rows[widest][widest]
	row := &rows[widest]
	r, g, b, a := Mul(row[0], scale), Mul(row[1], scale), Mul(row[2], scale), Mul(row[3], scale)
	for range 2 {
		w, x, y, z := Mul(r, scale), Mul(g, scale), Mul(b, scale), Mul(a, scale)
		r = Mul(rows[0][0], w) + Mul(rows[1][0], x) + Mul(rows[2][0], y) + Mul(rows[3][0], z)
		g = Mul(rows[0][1], w) + Mul(rows[1][1], x) + Mul(rows[2][1], y) + Mul(rows[3][1], z)
		b = Mul(rows[0][2], w) + Mul(rows[1][2], x) + Mul(rows[2][2], y) + Mul(rows[3][2], z)
		a = Mul(rows[0][3], w) + Mul(rows[1][3], x) + Mul(rows[2][3], y) + Mul(rows[3][3], z)
	}
	if r+g+b+Mul(a, 1024) < 0 {
		return vector{-r, -g, -b, -a}
	}
	return vector{r, g, b, a}
}

// faint is the share of all the members' pull below which one does not stretch the line in full.
const faint = 1.0 / 256

// atEnd has the positions of the ends.
var atEnd = [2]float32{0, 64}

// spread places the members by their distance along axis, with the outermost at the ends.
func (l *Line) spread(lane int, axis vector, shownAlpha float32) {
	lane &= Width - 1
	colorLength := Mul(axis.r, axis.r) + Mul(axis.g, axis.g) + Mul(axis.b, axis.b)
	alphaLength := Mul(axis.a, axis.a)
	leastPull := Mul(Mul(l.weights[0][lane], colorLength)+Mul(l.weights[1][lane], alphaLength), faint) + tiny
	var heldSum, held float32
	points := l.in(lane)
	for i := range points {
		m := &points[i]
		color := Mul(m.r, axis.r) + Mul(m.g, axis.g) + Mul(m.b, axis.b)
		moment := Mul(m.weight, color) + Mul(m.alphaWeight, Mul(m.a-shownAlpha, axis.a))
		m.pull = Mul(m.weight, colorLength) + Mul(m.alphaWeight, alphaLength)
		m.along = moment / (m.pull + tiny)
		m.at = moment / clamp(m.pull, leastPull, Impossible)
	}
	// For now, at is how far a member reaches. Floats of one sign compare as their bits do.
	var below, above uint32 = 1 << 31, 0
	for i := range points {
		m := &points[i]
		reach := math.Float32bits(m.at)
		below, above = max(below, reach), uint32(max(int32(above), int32(reach)))
		if m.least != 0 {
			heldSum, held = heldSum+Mul(m.along, 64), held+64
		}
	}
	least, most := math.Float32frombits(below), math.Float32frombits(above)
	if held > 0 {
		// The members that are held at the high end all get one colour, which is where the line stops.
		most = heldSum / held
	}
	extent := most - least
	scale, start := 64/extent, float32(0)
	if extent <= slight {
		// One colour is best stored between two ends, where it can fall between the values of a grid.
		extent, scale, start = 0, 0, 64.0/3
	}
	l.length[lane] = Mul(Mul(extent, extent), 1.0/(64*64))
	for i := range points {
		m := &points[i]
		along := clamp(Mul(m.along-least, scale)+start, atEnd[m.least>>7&1], atEnd[m.most>>7&1])
		parts := int32(Mul(along, fine) + 0.5)
		m.along, m.at, m.folded = along, along, uint16(min(parts, 64*fine-parts))
	}
}
