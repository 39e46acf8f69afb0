package encode

import (
	"slices"

	"github.com/packrat-build/packrat/pack/internal/deflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// method is a way to compress a band.
type method struct {
	filter   byte
	shortest int // pixels in a match
}

// The methods, from the flattest art to the roughest. Flat art repeats its colours, and smooth art
// its slopes. Painted art leaves small differences, which cost less as literals than short matches do.
var (
	flat    = method{filterNone, 1}
	ruled   = method{filterUp, 1}
	smooth  = method{filterAverage, 1}
	shaded  = method{filterPaeth, 2}
	painted = method{filterPaeth, deflate.LongMatch}
)

// A sample is a few clippings of a band, side by side.
const (
	maxClippings  = 8
	clippingWidth = 64
	clippingRows  = 4 // one for the filter to look up at, one to be matched, and two that are measured
)

// choose returns the method that compresses a sample of m best.
func (c *compressor) choose(m *raster.Image) method {
	if m.H < clippingRows {
		return flat
	}
	w := c.takeSample(m)
	// A sample holds fewer of a picture's colours than the window will, which hurts flat the most.
	best, least := flat, c.try(flat, w)*24/25
	consider := func(other method) int {
		bits := c.try(other, w)
		if bits < least {
			best, least = other, bits
		}
		return bits
	}
	// Where Paeth's filter loses clearly the others do too.
	short := consider(shaded)
	if short > least*5/4 {
		return best
	}
	// Where short matches gain next to nothing, the art is too rough for the simpler filters.
	long := consider(painted)
	if min(short, long) > least*11/10 || best != flat && long < short*33/32 {
		return best
	}
	consider(ruled)
	consider(smooth)
	return best
}

// takeSample fills c.sample from m, and returns its width.
func (c *compressor) takeSample(m *raster.Image) int {
	count := min(max(m.W/(2*clippingWidth), 1), maxClippings)
	width := min(clippingWidth, m.W)
	c.sample = slices.Grow(c.sample[:0], 4*count*width*clippingRows)
	for row := range clippingRows {
		for i := range count {
			x := (2*i+1)*m.W/(2*count) - width/2
			// A step of a prime number of rows scatters the clippings over the band's height.
			y := (i+1)*13%(m.H-clippingRows+1) + row
			c.sample = append(c.sample, m.Pix[4*(y*m.W+x):][:4*width]...)
		}
	}
	return count * width
}

// try returns the bits that a method spends on the sample, which is w pixels wide.
func (c *compressor) try(how method, w int) int {
	filtered, n := c.rows.Load(w, clippingRows-1), 4*w
	for y := range clippingRows - 1 {
		filterRow(filtered[y*(n+1):], c.sample[(y+1)*n:][:n], c.sample[y*n:][:n], how.filter, 4)
	}
	return c.rows.Estimate(how.shortest)
}
