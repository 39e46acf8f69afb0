package vp8

import "context"

// filter is the loop filter's settings for one sort of edge. The assembly knows its layout.
type filter struct {
	length    int   // of the edge
	outer     bool  // the edge is that of a macroblock
	roughness int16 // an edge with a larger step beside it is left alone
	detail    int16 // with a larger step right beside it, only the nearest samples change
}

// edgeLimits are those of each sort of edge of a macroblock. 0 leaves an edge alone.
type edgeLimits struct{ left, above, inner lanes }

// deblock runs the loop filter over p, as a decoder does.
func (e *encoder) deblock(ctx context.Context, p *plane) {
	level := int16(e.filterLevel)
	inner := &filter{length: p.height, roughness: max(min(level/2, 9-filterSharpness), 1), detail: min(level/15, 1) + level/40}
	outer := new(*inner)
	outer.outer = true
	innerLimit := 2 * (2*level + inner.roughness + 1)
	outerLimit := innerLimit + 8

	// Each channel of a macroblock lies to the right of the same channel of the one before.
	const width = 32
	side := p.height
	var toLeft, toOwn order
	for i, place := range p.toEdge {
		toLeft[i] = place + place/uint8(side)*uint8(side)
		toOwn[i] = toLeft[i] + uint8(side)
	}
	tile := make([]lanes, width*(topMargin+side+4))
	at, limits := new(starts), new(edgeLimits)
	p.sweep(ctx, p.strips(1)[0], func(_, _ int) bool { return false }, func(b *batch) {
		*limits = edgeLimits{}
		hasInner := false
		for l := range b.n {
			if b.columns[l] > 0 {
				limits.left[l] = outerLimit
			}
			if b.rows[l] > 0 {
				limits.above[l] = outerLimit
			}
			if i := b.rows[l]*p.columns + b.columns[l]; e.luma.choices[i].split || !e.empty(i) {
				limits.inner[l], hasInner = innerLimit, true
			}
		}
		// Offsets are from the start of the margins, so that none is negative.
		for l, start := range &b.at {
			at[l] = start - int32(p.offset(0, 0))
		}
		move := func(kernel func(int, []lanes, *order, []byte, *starts)) {
			for y := range topMargin + side {
				kernel(b.n, tile[y*width:], &toOwn, p.pix[y*p.stride+sideMargin:], at)
				if y >= topMargin {
					kernel(b.n, tile[y*width:], &toLeft, p.pix[y*p.stride:], at)
				}
			}
		}
		move(run.gather)
		for channel := range p.channels {
			corner := topMargin*width + (2*channel+1)*side
			edges := func(across, along int, limit *lanes) {
				run.smooth(b.n, tile[corner-4*across:], across, along, limit, outer)
				for i := 4; i < side && hasInner; i += 4 {
					run.smooth(b.n, tile[corner+(i-4)*across:], across, along, &limits.inner, inner)
				}
			}
			edges(1, width, &limits.left)
			edges(width, 1, &limits.above)
		}
		move(run.scatter)
	})
}

// smooth filters one edge (section 15.3), wherever the step across it is below limit. line starts
// four samples before the edge.
func smooth(n int, line []lanes, across, along int, limit *lanes, f *filter) {
	signed := func(v int32) int32 { return min(max(v, -128), 127) }
	for i := range f.length {
		var rows [8]*lanes
		for j := range rows {
			rows[j] = &line[i*along+j*across]
		}
		for l := range limit[:n] {
			p1, p0, q0, q1 := int32(rows[2][l]), int32(rows[3][l]), int32(rows[4][l]), int32(rows[5][l])
			if p0 == q0 && p1 == q1 || 4*abs(p0-q0)+abs(p1-q1) >= int32(limit[l]) {
				continue
			}
			p3, p2, q2, q3 := int32(rows[0][l]), int32(rows[1][l]), int32(rows[6][l]), int32(rows[7][l])
			beside := max(abs(p1-p0), abs(q1-q0))
			if max(beside, abs(p3-p2), abs(p2-p1), abs(q3-q2), abs(q2-q1)) > int32(f.roughness) {
				continue
			}
			// pull moves the two samples that are at a distance from the edge.
			pull := func(distance int, up, down int32) {
				before, after := &rows[3-distance][l], &rows[4+distance][l]
				*before, *after = int16(clampByte(int32(*before)+up)), int16(clampByte(int32(*after)-down))
			}
			step := signed(3*(q0-p0) + signed(p1-q1))
			switch {
			case beside > int32(f.detail):
				pull(0, signed(step+3)>>3, signed(step+4)>>3)
			case f.outer:
				for distance := range 3 {
					by := (int32(27-9*distance)*step + 63) >> 7
					pull(distance, by, by)
				}
			default:
				step = signed(3 * (q0 - p0))
				down := signed(step+4) >> 3
				pull(0, signed(step+3)>>3, down)
				pull(1, (down+1)>>1, (down+1)>>1)
			}
		}
	}
}
