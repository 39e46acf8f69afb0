package linefit

import "math/bits"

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

	pixels  [16]member
	mean    [4]Floats
	squares Floats    // the error if every member were the mean
	weights [2]Floats // sums over the members, for colour and for alpha
	length  Floats    // turns a member's pull into the error of being off by one position
}

// member is one pixel of a line. One that is left out has no weight, and stays at position 0.
type member struct {
	color       [4]Floats // less the mean, and zero in other channels
	weight      [2]Floats // of colour, and of alpha
	least, most Floats    // positions
	along       Floats    // the ideal position
	folded      Floats    // its distance from the nearer end
	pull        Floats    // how much the position matters
	at          Floats    // the position to solve for
}

// pin chooses a lane's members and channels. It fixes the ends that keep clear and opaque members
// so, and holds those members there. If all members agree, both ends are pinned and none is held.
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
	if full != 0 && opaque != members {
		l.atHigh[lane], l.least[0][lane] = opaque, 0
	}
}

// Opaque reports whether the line has alpha, and it is 255 at both ends.
func (l *Line) Opaque(lane int) bool { return l.least[0][lane] != 0 }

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
	l.Residual = l.left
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

// each yields the members of one lane.
func (l *Line) each(lane int) func(func(int, *member) bool) {
	return func(yield func(int, *member) bool) {
		for rest := l.members[lane]; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros32(rest) & 15
			if !yield(i, &l.pixels[i]) {
				return
			}
		}
	}
}

// gather copies the members, and finds their mean. It returns how far above that mean alpha is,
// if it is weighted as colour is.
func (l *Line) gather(p *pixels, lane int) (shownAlpha float32) {
	lane &= Width - 1
	var r, g, b, a, shown, colorWeight, alphaWeight float32 = 0, 0, 0, 0, 0, tiny, tiny
	wa := p.alphaWeight[lane]
	for i, m := range l.each(lane) {
		c, w := p.color[i][lane]&l.channels[lane], p.weight[i][lane]
		cr, cg, cb, ca := float32(channel(c, 0)), float32(channel(c, 1)), float32(channel(c, 2)), float32(channel(c, 3))
		m.color[0][lane], m.color[1][lane], m.color[2][lane], m.color[3][lane] = cr, cg, cb, ca
		m.weight[0][lane], m.weight[1][lane] = w, wa
		m.least[lane] = float32(int32(l.atHigh[lane] >> i & 1 << 6))
		m.most[lane] = float32(int32(^l.atLow[lane] >> i & 1 << 6))
		r, g, b, a = r+Mul(w, cr), g+Mul(w, cg), b+Mul(w, cb), a+Mul(wa, ca)
		shown, colorWeight, alphaWeight = shown+Mul(w, ca), colorWeight+w, alphaWeight+wa
	}
	l.mean[0][lane], l.mean[1][lane], l.mean[2][lane] = r/colorWeight, g/colorWeight, b/colorWeight
	l.mean[Alpha][lane] = a / alphaWeight
	l.weights[0][lane], l.weights[1][lane] = colorWeight, alphaWeight
	return shown/colorWeight - l.mean[Alpha][lane]
}

// covariance takes the mean from the members, and returns the matrix whose powers lead to the axis.
func (l *Line) covariance(lane int) [4][4]float32 {
	lane &= Width - 1
	var rr, rg, rb, ra, gg, gb, ga, bb, ba, aa float32
	add := func(r, g, b, a, w, wa float32) {
		wr, wg, wb := Mul(w, r), Mul(w, g), Mul(w, b)
		rr, rg, rb, ra = rr+Mul(wr, r), rg+Mul(wr, g), rb+Mul(wr, b), ra+Mul(wr, a)
		gg, gb, ga = gg+Mul(wg, g), gb+Mul(wg, b), ga+Mul(wg, a)
		bb, ba, aa = bb+Mul(wb, b), ba+Mul(wb, a), aa+Mul(Mul(wa, a), a)
	}
	mr, mg, mb, ma := l.mean[0][lane], l.mean[1][lane], l.mean[2][lane], l.mean[3][lane]
	for _, m := range l.each(lane) {
		r, g, b, a := m.color[0][lane]-mr, m.color[1][lane]-mg, m.color[2][lane]-mb, m.color[3][lane]-ma
		m.color[0][lane], m.color[1][lane], m.color[2][lane], m.color[3][lane] = r, g, b, a
		add(r, g, b, a, m.weight[0][lane], m.weight[1][lane])
	}
	l.squares[lane] = rr + gg + bb + aa
	if l.fromBlack[lane] != 0 {
		// The spread that counts is that about black.
		add(mr, mg, mb, ma, l.weights[0][lane], l.weights[1][lane])
	}
	ratio := l.weights[1][lane] / l.weights[0][lane]
	return [4][4]float32{{rr, rg, rb, ra}, {rg, gg, gb, ga}, {rb, gb, bb, ba}, {Mul(ra, ratio), Mul(ga, ratio), Mul(ba, ratio), aa}}
}

// slight is a spread that is only rounding.
const slight = 1.0 / (1 << 16)

// axis returns the direction in which the members vary most. It leads to more alpha, or to more light.
func (l *Line) axis(lane int) [4]float32 {
	rows := l.covariance(lane)
	widest := 0
	for ch := range rows {
		if rows[ch][ch] > rows[widest][widest] {
			widest = ch
		}
	}
	if rows[widest][widest] <= slight {
		return [4]float32{}
	}
	scale := 1 / rows[widest][widest]
	var v [4]float32
	for ch := range v {
		v[ch] = Mul(rows[widest][ch], scale)
	}
	for range 2 {
		r, g, b, a := Mul(v[0], scale), Mul(v[1], scale), Mul(v[2], scale), Mul(v[3], scale)
		for ch := range v {
			v[ch] = Mul(rows[0][ch], r) + Mul(rows[1][ch], g) + Mul(rows[2][ch], b) + Mul(rows[3][ch], a)
		}
	}
	if v[0]+v[1]+v[2]+Mul(v[Alpha], 1024) < 0 {
		return [4]float32{-v[0], -v[1], -v[2], -v[3]}
	}
	return v
}

// faint is the share of all the members' pull below which one does not stretch the line in full.
const faint = 1.0 / 256

// spread places the members by their distance along axis, with the outermost at the ends.
func (l *Line) spread(lane int, axis [4]float32, shownAlpha float32) {
	lane &= Width - 1
	colorLength := Mul(axis[0], axis[0]) + Mul(axis[1], axis[1]) + Mul(axis[2], axis[2])
	alphaLength := Mul(axis[Alpha], axis[Alpha])
	leastPull := Mul(Mul(l.weights[0][lane], colorLength)+Mul(l.weights[1][lane], alphaLength), faint) + tiny
	var least, most, heldSum, held float32
	for _, m := range l.each(lane) {
		w, wa := m.weight[0][lane], m.weight[1][lane]
		color := Mul(m.color[0][lane], axis[0]) + Mul(m.color[1][lane], axis[1]) + Mul(m.color[2][lane], axis[2])
		moment := Mul(w, color) + Mul(wa, Mul(m.color[Alpha][lane]-shownAlpha, axis[Alpha]))
		pull := Mul(w, colorLength) + Mul(wa, alphaLength)
		distance, reach := moment/(pull+tiny), moment/clamp(pull, leastPull, Impossible)
		m.along[lane], m.pull[lane] = distance, pull
		least, most = min(least, reach), max(most, reach)
		heldSum, held = heldSum+Mul(distance, m.least[lane]), held+m.least[lane]
	}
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
	for _, m := range l.each(lane) {
		along := clamp(Mul(m.along[lane]-least, scale)+start, m.least[lane], m.most[lane])
		m.along[lane], m.at[lane], m.folded[lane] = along, along, clamp(64-along, 0, along)
	}
}
