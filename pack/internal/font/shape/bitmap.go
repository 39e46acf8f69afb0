package shape

import (
	"encoding/binary"
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Bitmap returns white pixels whose alpha is the share of each that the path covers. It has no blank margin.
func (p Path) Bitmap() (Picture, error) {
	boundary, err := p.boundary()
	if err != nil || len(boundary) == 0 {
		return Picture{}, err
	}
	area := boxOf(boundary).pixels()
	c := coverage{stride: area.Dx() + 2}
	c.changes = make([]int32, c.stride*area.Dy())
	origin := point{int64(area.Min.X) * pixel, int64(area.Min.Y) * pixel}
	for _, s := range boundary {
		c.add(s.from.minus(origin), s.to.minus(origin))
	}
	m := c.picture(area.Size())
	switch visible := m.Visible(m.Bounds(), 0); {
	case visible.Empty():
		return Picture{}, nil
	case visible != m.Bounds():
		return Picture{m.Crop(visible), area.Min.Add(visible.Min)}, nil
	}
	return Picture{m, area.Min}, nil
}

// coverage holds, for each pixel, how much more of it is covered than of the one to its left.
type coverage struct {
	changes []int32
	stride  int
}

// covered is the coverage of a whole pixel.
const covered = 2 * pixel * pixel

// add takes in a segment of the boundary.
func (c *coverage) add(from, to point) {
	sign := int64(-1)
	if from.y > to.y {
		from, to, sign = to, from, 1
	}
	d := to.minus(from)
	for at := from; at.y < to.y; {
		row := at.y >> gridBits
		next := to
		if bottom := (row + 1) * pixel; bottom < to.y {
			next = point{from.x, bottom}
			if d.x != 0 {
				next.x += d.x * (bottom - from.y) / d.y
			}
		}
		addToRow(c.changes[int(row)*c.stride:], min(at.x, next.x), max(at.x, next.x), sign*(next.y-at.y))
		at = next
	}
}

// addToRow takes in a piece of the boundary that goes from left to right while it rises by height.
func addToRow(changes []int32, left, right, height int64) {
	risen := int64(0)
	for x := left; ; {
		column := x >> gridBits
		next, rise := right, height-risen
		if end := (column + 1) * pixel; end < right {
			next, rise = end, height*(end-left)/(right-left)-risen
		}
		missed := rise * (x + next - 2*column*pixel) // twice the area on the piece's left
		changes[column] += int32(2*pixel*rise - missed)
		changes[column+1] += int32(missed)
		if next == right {
			return
		}
		x, risen = next, risen+rise
	}
}

func (c *coverage) picture(size image.Point) *raster.Image {
	m := raster.New(size.X, size.Y)
	for y := range m.H {
		sum, row := int32(0), m.Pix[4*y*m.W:]
		for x, change := range c.changes[y*c.stride:][:m.W] {
			sum += change
			alpha := min(max((int64(sum)*255+covered/2)/covered, 0), 255)
			binary.LittleEndian.PutUint32(row[4*x:], uint32(alpha)<<24|0xffffff)
		}
	}
	return m
}
