package raster

import "image"

// Scale returns a copy of m resized to w by h.
//
// A smooth copy is four-byte. Each axis is averaged by area when it shrinks and interpolated
// linearly when it grows, with colour weighted by alpha. Sums are exact and rounded once, so a flat
// colour of any alpha stays itself. Colour under alpha 0 never tints a visible pixel, and a picture
// that has none gains none.
//
// Otherwise each pixel is the one under its centre, and an indexed picture stays indexed.
func (m *Image) Scale(w, h int, smooth bool) *Image {
	c := CanvasOf(m)
	return c.Scale(m.Bounds(), image.Pt(w, h), smooth, image.Rect(0, 0, max(w, 0), max(h, 0)))
}

// Scale resizes an area of the canvas as Image.Scale does. It returns the part of the result that
// lies in window, and works out no more than that. The window must lie within the new size.
func (c *Canvas) Scale(area image.Rectangle, size image.Point, smooth bool, window image.Rectangle) *Image {
	switch {
	case window.Empty() || area.Empty():
		return New(window.Dx(), window.Dy())
	case smooth:
		return c.scaleSmooth(area, size, window, byAlpha)
	default:
		return c.scaleNearest(area, size, window)
	}
}

// ScaleData is a smooth Scale for channels that are four separate numbers: alpha weighs nothing.
func (c *Canvas) ScaleData(area image.Rectangle, size image.Point, window image.Rectangle) *Image {
	if window.Empty() || area.Empty() {
		return New(window.Dx(), window.Dy())
	}
	return c.scaleSmooth(area, size, window, evenly)
}

// weighting is how pixels are summed along a row, and how a row of finished sums becomes pixels.
type weighting struct {
	sum    func(dst []weighted, src []byte, across []kernel)
	divide func(dst []byte, sums []weighted, total uint64, under func(x int) uint32)
}

var (
	byAlpha = weighting{sumByAlpha, divideByAlpha}
	evenly  = weighting{sumEvenly, divideEvenly}
)

// nearest returns which of `from` pixels lies under the centre of pixel i of `to`.
func nearest(i, from, to int) int {
	return (2*i + 1) * from / (2 * to)
}

func (c *Canvas) scaleNearest(area image.Rectangle, size image.Point, window image.Rectangle) *Image {
	columns := make([]int, window.Dx())
	for x := range columns {
		columns[x] = nearest(window.Min.X+x, area.Dx(), size.X)
	}
	source := c.rows(area, columns[0], columns[len(columns)-1]+1)
	out := blank(window.Dx(), window.Dy(), source.palette)
	for y := range out.H {
		dst, src := out.span(y, 0, out.W), source.row(nearest(window.Min.Y+y, area.Dy(), size.Y))
		if src == nil {
			continue
		}
		if source.palette != nil {
			for x, from := range columns {
				dst[x] = src[from]
			}
			continue
		}
		for x, from := range columns {
			le.PutUint32(dst[4*x:], le.Uint32(src[4*from:]))
		}
	}
	return out
}

// kernel lists the weights of the consecutive source pixels that make one scaled pixel.
type kernel struct {
	first   int
	weights []uint64
}

// kernels returns a kernel for count pixels of an axis, from first on, and the sum that the weights
// of each one have.
func kernels(from, to, first, count int) (all []kernel, total uint64) {
	all = make([]kernel, count)
	weights := make([]uint64, 0, count*(from/to+2))
	for n := range all {
		i, start := first+n, len(weights)
		if to <= from {
			// A source pixel is `to` units wide, and a scaled one `from`.
			low, high := i*from, (i+1)*from
			all[n].first = low / to
			for s := low / to; s*to < high; s++ {
				weights = append(weights, uint64(min(high, (s+1)*to)-max(low, s*to)))
			}
		} else {
			// The centres of source pixels are 2*to units apart.
			centre := min(max((2*i+1)*from-to, 0), (from-1)*2*to)
			all[n].first = centre / (2 * to)
			past := centre % (2 * to)
			weights = append(weights, uint64(2*to-past))
			if past > 0 {
				weights = append(weights, uint64(past))
			}
		}
		all[n].weights = weights[start:]
	}
	if to <= from {
		return all, uint64(from)
	}
	return all, uint64(2 * to)
}

// weighted is a sum of pixels.
type weighted struct{ r, g, b, a uint64 }

// scaledRow is a source row that has been scaled across.
type scaledRow struct {
	y      int
	blank  bool // the canvas has nothing there, and pixels is stale
	pixels []weighted
}

func (c *Canvas) scaleSmooth(area image.Rectangle, size image.Point, window image.Rectangle, w weighting) *Image {
	out := New(window.Dx(), window.Dy())
	across, totalX := kernels(area.Dx(), size.X, window.Min.X, out.W)
	down, totalY := kernels(area.Dy(), size.Y, window.Min.Y, out.H)
	total := totalX * totalY
	last := across[out.W-1]
	source := c.rows(area, across[0].first, last.first+len(last.weights))

	// Consecutive scaled rows share at most their last two source rows.
	rows := [2]scaledRow{{y: -1, pixels: make([]weighted, out.W)}, {y: -1, pixels: make([]weighted, out.W)}}
	sums := make([]weighted, out.W)
	expanded := make([]byte, 4*area.Dx())
	for y, k := range down {
		summed := false
		for i, weight := range k.weights {
			sy := k.first + i
			row := &rows[sy&1]
			if row.y != sy {
				src := source.row(sy)
				row.y, row.blank = sy, src == nil
				if source.palette != nil {
					source.palette.Expand(expanded, src)
					src = expanded
				}
				if !row.blank {
					w.sum(row.pixels, src, across)
				}
			}
			if !row.blank {
				addRow(sums, row.pixels, weight)
				summed = true
			}
		}
		if !summed {
			continue
		}
		under := Image{Pix: source.row(nearest(window.Min.Y+y, area.Dy(), size.Y)), Palette: source.palette}
		w.divide(out.span(y, 0, out.W), sums, total, func(x int) uint32 {
			if under.Pix == nil {
				return 0
			}
			return under.colour(nearest(window.Min.X+x, area.Dx(), size.X))
		})
		clear(sums)
	}
	return out
}

func addRow(sums, row []weighted, weight uint64) {
	for x := range sums {
		s, p := &sums[x], &row[x]
		s.r += p.r * weight
		s.g += p.g * weight
		s.b += p.b * weight
		s.a += p.a * weight
	}
}

func sumByAlpha(dst []weighted, src []byte, across []kernel) {
	for x, k := range across {
		var s weighted
		for i, weight := range k.weights {
			c := uint64(le.Uint32(src[4*(k.first+i):]))
			a := c >> 24 * weight
			s.r += c & 0xff * a
			s.g += c >> 8 & 0xff * a
			s.b += c >> 16 & 0xff * a
			s.a += a
		}
		dst[x] = s
	}
}

// divideByAlpha gives a pixel in which nothing is visible the hidden colour under its centre.
func divideByAlpha(dst []byte, sums []weighted, total uint64, under func(x int) uint32) {
	for x, s := range sums {
		if s.a == 0 {
			le.PutUint32(dst[4*x:], under(x))
		} else if a := (s.a + total/2) / total; a != 0 {
			half := s.a / 2
			le.PutUint32(dst[4*x:], uint32((s.r+half)/s.a|(s.g+half)/s.a<<8|(s.b+half)/s.a<<16|a<<24))
		}
	}
}

func sumEvenly(dst []weighted, src []byte, across []kernel) {
	for x, k := range across {
		var s weighted
		for i, weight := range k.weights {
			c := src[4*(k.first+i):][:4]
			s.r += uint64(c[0]) * weight
			s.g += uint64(c[1]) * weight
			s.b += uint64(c[2]) * weight
			s.a += uint64(c[3]) * weight
		}
		dst[x] = s
	}
}

func divideEvenly(dst []byte, sums []weighted, total uint64, _ func(int) uint32) {
	for x, s := range sums {
		for channel, sum := range [4]uint64{s.r, s.g, s.b, s.a} {
			dst[4*x+channel] = byte((sum + total/2) / total)
		}
	}
}
