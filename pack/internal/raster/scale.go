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
	return m.ScaleWindow(w, h, smooth, image.Rect(0, 0, max(w, 0), max(h, 0)))
}

// ScaleWindow returns the part of what Scale gives that lies in window, and works out no more
// than that. The window must lie within w by h.
func (m *Image) ScaleWindow(w, h int, smooth bool, window image.Rectangle) *Image {
	switch {
	case window.Empty() || m.W == 0 || m.H == 0:
		return New(window.Dx(), window.Dy())
	case smooth:
		return m.scaleSmooth(w, h, window)
	default:
		return m.scaleNearest(w, h, window)
	}
}

// nearest returns which of `from` pixels lies under the centre of pixel i of `to`.
func nearest(i, from, to int) int {
	return (2*i + 1) * from / (2 * to)
}

func (m *Image) scaleNearest(w, h int, window image.Rectangle) *Image {
	out := m.blank(window.Dx(), window.Dy())
	columns := make([]int, out.W)
	for x := range columns {
		columns[x] = nearest(window.Min.X+x, m.W, w)
	}
	for y := range out.H {
		dst, src := out.span(y, 0, out.W), m.span(nearest(window.Min.Y+y, m.H, h), 0, m.W)
		if m.Palette != nil {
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

// kernels returns a kernel for each pixel of an axis, and the sum that the weights of each one have.
func kernels(from, to int) (all []kernel, total uint64) {
	all = make([]kernel, to)
	weights := make([]uint64, 0, 2*max(from, to))
	for i := range all {
		start := len(weights)
		if to <= from {
			// A source pixel is `to` units wide, and a scaled one `from`.
			low, high := i*from, (i+1)*from
			all[i].first = low / to
			for s := low / to; s*to < high; s++ {
				weights = append(weights, uint64(min(high, (s+1)*to)-max(low, s*to)))
			}
		} else {
			// The centres of source pixels are 2*to units apart.
			centre := min(max((2*i+1)*from-to, 0), (from-1)*2*to)
			all[i].first = centre / (2 * to)
			past := centre % (2 * to)
			weights = append(weights, uint64(2*to-past))
			if past > 0 {
				weights = append(weights, uint64(past))
			}
		}
		all[i].weights = weights[start:]
	}
	if to <= from {
		return all, uint64(from)
	}
	return all, uint64(2 * to)
}

// weighted is a sum of premultiplied pixels.
type weighted struct{ r, g, b, a uint64 }

func (m *Image) scaleSmooth(w, h int, window image.Rectangle) *Image {
	out := New(window.Dx(), window.Dy())
	across, totalX := kernels(m.W, w)
	down, totalY := kernels(m.H, h)
	total := totalX * totalY
	across, down = across[window.Min.X:window.Max.X], down[window.Min.Y:window.Max.Y]

	// Consecutive scaled rows share at most their last two source rows.
	rows, held := [2][]weighted{make([]weighted, out.W), make([]weighted, out.W)}, [2]int{-1, -1}
	sums := make([]weighted, out.W)
	expanded := make([]byte, 4*m.W)
	for y, k := range down {
		clear(sums)
		for i, weight := range k.weights {
			sy := k.first + i
			row := rows[sy&1]
			if held[sy&1] != sy {
				held[sy&1] = sy
				src := m.span(sy, 0, m.W)
				if m.Palette != nil {
					m.Palette.expand(expanded, src)
					src = expanded
				}
				scaleRow(row, src, across)
			}
			for x := range sums {
				s, p := &sums[x], &row[x]
				s.r += p.r * weight
				s.g += p.g * weight
				s.b += p.b * weight
				s.a += p.a * weight
			}
		}
		dst, under := out.span(y, 0, out.W), nearest(window.Min.Y+y, m.H, h)*m.W
		for x, s := range sums {
			if s.a == 0 {
				le.PutUint32(dst[4*x:], m.colour(under+nearest(window.Min.X+x, m.W, w)))
			} else if a := (s.a + total/2) / total; a != 0 {
				half := s.a / 2
				le.PutUint32(dst[4*x:], uint32((s.r+half)/s.a|(s.g+half)/s.a<<8|(s.b+half)/s.a<<16|a<<24))
			}
		}
	}
	return out
}

func scaleRow(dst []weighted, src []byte, across []kernel) {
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
