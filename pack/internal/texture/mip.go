package texture

import (
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// halve returns the next mip level of m. Each texel is the mean of the area that it covers and of
// nothing else, which keeps sprites apart for as many levels as any filter can.
//
// Straight colour is weighted by alpha, so that transparent pixels do not darken an edge.
func halve(m *raster.Image, o texel.Options) *raster.Image {
	half := raster.New(max(m.W/2, 1), max(m.H/2, 1))
	columns, rows := spans(m.W, half.W), spans(m.H, half.H)
	whole := int64(m.W) * int64(m.H) // the sum of one texel's weights
	byAlpha := !o.Premultiplied && !o.Data
	parallel.For(half.H, func(y int) {
		for x, column := range columns {
			var plain, weighted [4]int64
			for dy, height := range rows[y].weights {
				for dx, width := range column.weights {
					pixel := m.Pix[4*((rows[y].first+dy)*m.W+column.first+dx):][:4]
					for c, value := range pixel {
						part := width * height * int64(value)
						plain[c] += part
						weighted[c] += part * int64(pixel[3])
					}
				}
			}
			out := half.Pix[4*(y*half.W+x):][:4]
			for c := range out {
				sum, total := plain[c], whole
				if byAlpha && c < 3 && plain[3] > 0 {
					sum, total = weighted[c], plain[3]
				}
				if sum > 0 {
					out[c] = byte((sum + total/2) / total)
				}
			}
		}
	})
	return half
}

// span is the pixels of a row or column that one texel covers, and how much of each.
type span struct {
	first   int
	weights []int64
}

// spans shares n pixels among m texels. A pixel is m units long, and a texel n.
func spans(n, m int) []span {
	all := make([]span, m)
	for i := range all {
		start, end := i*n, (i+1)*n
		all[i].first = start / m
		for pixel := start / m; pixel*m < end; pixel++ {
			all[i].weights = append(all[i].weights, int64(min(end, (pixel+1)*m)-max(start, pixel*m)))
		}
	}
	return all
}
