package raster

// Flood returns a four-byte copy in which every pixel of alpha 0 has the colour of the visible
// pixels nearest to it, so that no mip level has a dark fringe. Alpha and visible pixels
// are unchanged. With nothing visible, the copy is all zero.
//
// Colour spreads outwards one ring at a time: a pixel takes the average of those of its eight
// neighbours that are visible or lie in an earlier ring.
func (m *Image) Flood() *Image {
	const (
		waiting = iota
		queued  // or outside the picture
		coloured
	)
	out := m.RGBA()
	if out == m {
		out = m.Crop(m.Bounds())
	}
	out.ClearHidden()

	// A border of one cell saves testing for the picture's edges.
	w, stride := out.W, out.W+2
	state := make([]byte, stride*(out.H+2))
	for i := range state {
		state[i] = queued
	}
	for y := range out.H {
		row, cells := out.span(y, 0, w), state[(y+1)*stride+1:][:w]
		for x := range cells {
			cells[x] = min(row[4*x+3], 1) * coloured
		}
	}
	cellStep := [8]int{-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1}
	pixelStep := [8]int{-w - 1, -w, -w + 1, -1, 1, w - 1, w, w + 1}

	type place struct{ cell, pixel int32 }
	var ring, next []place
	for y := range out.H {
		for x := range w {
			cell := (y+1)*stride + x + 1
			if state[cell] != waiting {
				continue
			}
			up, down := state[cell-stride-1:][:3], state[cell+stride-1:][:3]
			if (up[0]|up[1]|up[2]|state[cell-1]|state[cell+1]|down[0]|down[1]|down[2])&coloured != 0 {
				state[cell] = queued
				ring = append(ring, place{int32(cell), int32(y*w + x)})
			}
		}
	}
	for len(ring) > 0 {
		for _, p := range ring {
			var r, g, b, n uint32
			for k, step := range &cellStep {
				cell, pixel := int(p.cell)+step, int(p.pixel)+pixelStep[k]
				switch state[cell] {
				case coloured:
					c := le.Uint32(out.Pix[4*pixel:])
					r, g, b, n = r+c&0xff, g+c>>8&0xff, b+c>>16&0xff, n+1
				case waiting:
					state[cell] = queued
					next = append(next, place{int32(cell), int32(pixel)})
				}
			}
			le.PutUint32(out.Pix[4*int(p.pixel):], (r+n/2)/n|(g+n/2)/n<<8|(b+n/2)/n<<16)
		}
		for _, p := range ring {
			state[p.cell] = coloured
		}
		ring, next = next, ring[:0]
	}
	return out
}
