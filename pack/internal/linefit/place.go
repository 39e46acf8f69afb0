package linefit

// Place moves each member to its best step between ends, which must keep the pins, and returns the
// error of the line's channels.
func (l *Line) Place(ends *Ends, s *Steps, positions *Positions) int64 {
	var low, span Color
	for ch := range low {
		keep := -int32(l.channels >> ch & 1)
		low[ch] = ends[0][ch] & keep
		span[ch] = ends[1][ch]&keep - low[ch]
	}
	for k := l.moving; k < l.notHigh; k++ {
		positions[l.index[k&15]&15] = 0
	}
	for k := l.notHigh; k < l.count; k++ {
		positions[l.index[k&15]&15] = 64
	}
	if l.weighted {
		return l.placeWeighted(&low, &span, s, positions)
	}

	start := dot(&low, &span)
	scale := int64(uint32(fine<<22) / uint32(max(dot(&span, &span), 1)))
	for k := range l.moving {
		along := (int64(dot(&l.color[k&15], &span)-start)*scale + 1<<21) >> 22
		positions[l.index[k&15]&15] = s.nearest[min(max(along, 0), fine)]
	}
	var sum int32
	for k := range l.count {
		c, at := &l.color[k&15], int32(positions[l.index[k&15]&15])
		r := low[0] + (span[0]*at+32)>>6 - c[0]
		g := low[1] + (span[1]*at+32)>>6 - c[1]
		b := low[2] + (span[2]*at+32)>>6 - c[2]
		a := low[3] + (span[3]*at+32)>>6 - c[3]
		sum += r*r + g*g + b*b + a*a
	}
	if l.channels == 1<<Alpha {
		return int64(sum) * l.alphaWeight
	}
	return int64(sum) * Unit
}

func (l *Line) placeWeighted(low, span *Color, s *Steps, positions *Positions) int64 {
	alphaWeight := l.alphaWeight
	colorLength := int64(span[0]*span[0] + span[1]*span[1] + span[2]*span[2])
	alphaSpan := alphaWeight * int64(span[Alpha])
	var sum int64
	for k := range l.count {
		i := l.index[k&15] & 15
		c, w := &l.color[k&15], int64(l.weight[k&15])
		r, g, b, a := c[0]-low[0], c[1]-low[1], c[2]-low[2], c[3]-low[3]
		if k < l.moving {
			distance := w*int64(r*span[0]+g*span[1]+b*span[2]) + alphaSpan*int64(a)
			length := max(w*colorLength+alphaSpan*int64(span[Alpha]), 1)
			positions[i] = s.nearest[min(max(distance*fine/length, 0), fine)]
		}
		at := int32(positions[i])
		r, g, b, a = r-(span[0]*at+32)>>6, g-(span[1]*at+32)>>6, b-(span[2]*at+32)>>6, a-(span[3]*at+32)>>6
		sum += w*int64(r*r+g*g+b*b) + alphaWeight*int64(a*a)
	}
	return sum
}
