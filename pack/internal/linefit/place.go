package linefit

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
		var low, span [4]float32
		var whole [4]int32
		for ch := range low {
			from := channel(l.Ends[0][lane], ch)
			whole[ch] = channel(l.Ends[1][lane], ch) - from
			low[ch], span[ch] = float32(from)-l.mean[ch][lane], Mul(float32(whole[ch]), 1.0/64)
		}
		colorLength := Mul(span[0], span[0]) + Mul(span[1], span[1]) + Mul(span[2], span[2])
		alphaLength := Mul(span[Alpha], span[Alpha])
		steps := s.of(lane)
		var total float32
		var positions [4]uint32
		for i, m := range l.each(lane) {
			w, wa := m.weight[0][lane], m.weight[1][lane]
			r, g, b, a := m.color[0][lane]-low[0], m.color[1][lane]-low[1], m.color[2][lane]-low[2], m.color[3][lane]-low[3]
			moment := Mul(w, Mul(r, span[0])+Mul(g, span[1])+Mul(b, span[2])) + Mul(wa, Mul(a, span[Alpha]))
			pull := Mul(w, colorLength) + Mul(wa, alphaLength) + tiny
			at := steps.Nearest(clamp(moment/pull, m.least[lane], m.most[lane]))
			m.at[lane] = float32(at)
			positions[i/4] |= uint32(at) << (i % 4 * 8)
			r, g = r-float32((whole[0]*at+32)>>6), g-float32((whole[1]*at+32)>>6)
			b, a = b-float32((whole[2]*at+32)>>6), a-float32((whole[3]*at+32)>>6)
			total += Mul(w, Mul(r, r)+Mul(g, g)+Mul(b, b)) + Mul(wa, Mul(a, a))
		}
		if total < l.Best.Error[lane] {
			l.Best.Error[lane], l.Best.Ends[0][lane], l.Best.Ends[1][lane] = total, l.Ends[0][lane], l.Ends[1][lane]
			for row, four := range positions {
				l.Best.Positions[row][lane] = four
			}
		}
	}
}
