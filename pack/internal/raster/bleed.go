package raster

import (
	"iter"
	"math/bits"
)

// Bleed gives each pixel of alpha 0 that touches a visible one the colour of such a neighbour, so that
// linear filtering draws no dark fringe, and zeroes the other pixels of alpha 0. It works in place where
// it can, or else in room, and returns the result.
//
// The neighbour is the most opaque of those at the sides or, without one, at the corners. A copy
// compresses better than a mean, and adds no colour to a palette's.
func (m *Image) Bleed(room *Sketch) *Image {
	m.ClearHidden()
	if m.Opaque() {
		return m
	}
	m = room.RGBA(m)
	for x, y := range m.fringe() {
		le.PutUint32(m.Pix[4*(y*m.W+x):], m.strongestNeighbour(x, y)&^alphaMask)
	}
	return m
}

func (m *Image) strongestNeighbour(x, y int) uint32 {
	// At the picture's edge, a pixel that is looked at anyway stands in for the missing one.
	left, right := max(x-1, 0), min(x+1, m.W-1)
	up, row, down := max(y-1, 0)*m.W, y*m.W, min(y+1, m.H-1)*m.W
	c := m.mostOpaque(row+left, up+x, row+right, down+x)
	if c&alphaMask == 0 {
		c = m.mostOpaque(up+left, up+right, down+left, down+right)
	}
	return c
}

// mostOpaque returns the first of some four-byte pixels that has the highest alpha.
func (m *Image) mostOpaque(pixels ...int) (best uint32) {
	for _, i := range pixels {
		if c := le.Uint32(m.Pix[4*i:]); c>>24 > best>>24 {
			best = c
		}
	}
	return best
}

// fringe yields x and y of each pixel of alpha 0 that touches a visible one.
func (m *Image) fringe() iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		// Three rows have a bit for each visible pixel, and a blank word at their end.
		words := (m.W+63)/64 + 1
		all := make([]uint64, 3*words)
		above, row, below := all[:words], all[words:2*words], all[2*words:]
		m.markVisible(below, 0)
		for y := range m.H {
			above, row, below = row, below, above
			m.markVisible(below, y+1)
			var before uint64
			for i := range words - 1 {
				column, after := above[i]|row[i]|below[i], above[i+1]|row[i+1]|below[i+1]
				near := column | column<<1 | before>>63 | column>>1 | after<<63
				for found := near &^ row[i]; found != 0; found &= found - 1 {
					if x := 64*i + bits.TrailingZeros64(found); x < m.W && !yield(x, y) {
						return
					}
				}
				before = column
			}
		}
	}
}

// markVisible sets the bits of the visible pixels in a row, which may lie below the picture.
func (m *Image) markVisible(marks []uint64, y int) {
	clear(marks)
	if y >= m.H {
		return
	}
	row := m.span(y, 0, m.W)
	x := markVisibleVector(marks, row)
	for row = row[4*x:]; len(row) >= 32; row, x = row[32:], x+8 {
		// The eight alphas go to a byte each, and each byte that is not zero becomes a bit.
		const pair, low = alphaMask<<32 | alphaMask, 0x7f7f7f7f_7f7f7f7f
		alphas := le.Uint64(row)&pair>>24 | le.Uint64(row[8:])&pair>>16 | le.Uint64(row[16:])&pair>>8 | le.Uint64(row[24:])&pair
		visible := (alphas&low + low | alphas) &^ low >> 7
		marks[x/64] |= (visible | visible>>31) & 0x03030303 * 0x01041040 >> 24 & 0xff << (x % 64)
	}
	for ; len(row) > 0; row, x = row[4:], x+1 {
		marks[x/64] |= uint64(min(row[3], 1)) << (x % 64)
	}
}
