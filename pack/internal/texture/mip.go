package texture

import (
	"encoding/binary"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// mip is one level of a page.
type mip struct {
	*raster.Image
	// covered says how much of each texel lies on frames, from 0 to fullyCovered. Only data has it.
	covered []int32
}

const fullyCovered = 1 << 20

func largestMip(p Page, o Options) mip {
	m := mip{Image: p.Pixels}
	if !o.Data || !o.Mipmaps {
		return m
	}
	m.covered = make([]int32, m.W*m.H)
	for _, frame := range p.Frames {
		frame = frame.Intersect(m.Bounds())
		for y := frame.Min.Y; y < frame.Max.Y; y++ {
			for x := frame.Min.X; x < frame.Max.X; x++ {
				m.covered[y*m.W+x] = fullyCovered
			}
		}
	}
	return m
}

// halve returns the next level. Each texel is the mean of the area that it covers and of
// nothing else, which keeps sprites apart for as many levels as any filter can.
//
// Straight colour is weighted by alpha, so that transparent pixels do not darken an edge. Data is
// weighted by what frames cover, so that the empty page is not mixed into it.
func (m mip) halve(o texel.Options) mip {
	if m.W%2 != 0 || m.H%2 != 0 {
		return m.halveAny(o)
	}
	half, weightedChannels := m.emptyHalf(o)
	parallel.For(half.H, func(y int) { m.halveRow(half, y, weightedChannels) })
	return half
}

func (m mip) emptyHalf(o texel.Options) (half mip, weightedChannels int) {
	half.Image = raster.New(max(m.W/2, 1), max(m.H/2, 1))
	switch {
	case m.covered != nil:
		weightedChannels, half.covered = 4, make([]int32, half.W*half.H)
	case !o.Premultiplied && !o.Data:
		weightedChannels = 3
	}
	return half, weightedChannels
}

func (m mip) halveAny(o texel.Options) mip {
	half, weightedChannels := m.emptyHalf(o)
	columns, rows := spans(m.W, half.W), spans(m.H, half.H)
	whole := int64(m.W) * int64(m.H) // the sum of one texel's parts
	parallel.For(half.H, func(y int) {
		for x, column := range columns {
			var plain, weighted [4]int64
			var weights int64
			for dy, height := range rows[y].weights {
				for dx, width := range column.weights {
					i, part := (rows[y].first+dy)*m.W+column.first+dx, width*height
					weight := part * m.weight(i)
					weights += weight
					for c, value := range m.Pix[4*i:][:4] {
						plain[c] += part * int64(value)
						weighted[c] += weight * int64(value)
					}
				}
			}
			if half.covered != nil {
				half.covered[y*half.W+x] = int32((weights + whole - 1) / whole)
			}
			out := half.Pix[4*(y*half.W+x):][:4]
			for c := range out {
				sum, total := plain[c], whole
				if c < weightedChannels && weights > 0 {
					sum, total = weighted[c], weights
				}
				if sum > 0 {
					out[c] = byte((sum + total/2) / total)
				}
			}
		}
	})
	return half
}

// halveRow is for even sides, where a texel is two pixels in each of two rows.
func (m mip) halveRow(half mip, y, weightedChannels int) {
	const evenBytes = 0x00ff00ff_00ff00ff
	for x := range half.W {
		i, out := 2*(y*m.W+x), half.Pix[4*(y*half.W+x):][:4]
		top, bottom := binary.LittleEndian.Uint64(m.Pix[4*i:]), binary.LittleEndian.Uint64(m.Pix[4*(i+m.W):])
		even, odd := top&evenBytes+bottom&evenBytes, top>>8&evenBytes+bottom>>8&evenBytes
		redBlue, greenAlpha := uint32(even+even>>32), uint32(odd+odd>>32)
		binary.LittleEndian.PutUint32(out, (redBlue+0x20002)>>2&0xff00ff|(greenAlpha+0x20002)<<6&0xff00ff00)
		if weightedChannels == 0 {
			continue
		}
		a, b, c, d := m.weight(i), m.weight(i+1), m.weight(i+m.W), m.weight(i+m.W+1)
		total := a + b + c + d
		if half.covered != nil {
			half.covered[y*half.W+x] = int32((total + 3) / 4)
		}
		if (a^b)|(a^c)|(a^d) == 0 {
			continue
		}
		for ch := range weightedChannels {
			sum := a*int64(top&255) + b*int64(top>>32&255) + c*int64(bottom&255) + d*int64(bottom>>32&255)
			out[ch], top, bottom = byte((sum+total/2)/total), top>>8, bottom>>8
		}
	}
}

func (m mip) weight(i int) int64 {
	if m.covered != nil {
		return int64(m.covered[i])
	}
	return int64(m.Pix[4*i+3])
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
