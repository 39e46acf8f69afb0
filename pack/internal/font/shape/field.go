package shape

import (
	"image"
	"math"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Field returns a multi-channel signed distance field, by the method of Viktor Chlumský's thesis. The median of a
// pixel's colours goes from 0 to 255 over `width` pixels, and passes one half where it enters the path.
// The picture is opaque, and reaches as far as the field does.
func (p Path) Field(width int) (Picture, error) {
	boundary, err := p.boundary()
	if err != nil || len(boundary) == 0 {
		return Picture{}, err
	}
	area := boxOf(boundary).grown(int64(max(width, 2)) * pixel / 2).pixels()
	// From here on, the centres of pixels have whole coordinates.
	origin := point{int64(area.Min.X)*pixel + pixel/2, int64(area.Min.Y)*pixel + pixel/2}
	for i := range boundary {
		boundary[i].from, boundary[i].to = boundary[i].from.minus(origin), boundary[i].to.minus(origin)
	}
	f := newField(area.Size(), float64(width))
	for _, e := range colouredEdges(boundary) {
		f.measure(e)
	}
	truth := sample(boundary, area.Size())
	m := f.picture(truth)
	correct(m, truth, width)
	return Picture{m, area.Min}, nil
}

// A field knows the nearest edge of each channel, for every pixel that has one within reach.
type field struct {
	size    image.Point
	width   float64
	reach   float64
	nearest [][3]nearest
}

// nearest describes the way from a pixel to a segment.
type nearest struct {
	squared  float32 // the true distance
	across   float32 // the signed distance to the segment's line
	distance float32 // what the field holds: the true distance with a sign, but beyond a corner the one across
}

func newField(size image.Point, width float64) *field {
	// The field ends half its width from the boundary, but further along the diagonal of a corner.
	f := &field{size: size, width: width, reach: float64(0.75*width) + 1, nearest: make([][3]nearest, size.X*size.Y)}
	none := nearest{squared: f.outOfReach()}
	for i := range f.nearest {
		f.nearest[i] = [3]nearest{none, none, none}
	}
	return f
}

func (f *field) outOfReach() float32 { return float32(f.reach * f.reach) }

// measure offers an edge to the pixels around it.
func (f *field) measure(e edge) {
	limit := f.outOfReach()
	for i, s := range e.segments {
		from, to := s.from.vec(), s.to.vec()
		length := to.minus(from).length()
		unit := to.minus(from).times(1 / length)
		extendsBack, extendsOn := i == 0 && e.cornerFrom, i == len(e.segments)-1 && e.cornerTo
		around := s.box().grown(int64(f.reach * pixel)).centres().Intersect(image.Rectangle{Max: f.size})
		for y := around.Min.Y; y < around.Max.Y; y++ {
			row := f.nearest[y*f.size.X:]
			for x := around.Min.X; x < around.Max.X; x++ {
				p := Vec{float64(x), float64(y)}
				offset := p.minus(from)
				along, across := unit.dot(offset), unit.cross(offset)
				squared, straight := across*across, true
				if along <= 0 {
					squared, straight = offset.dot(offset), extendsBack
				} else if along >= length {
					squared, straight = p.minus(to).dot(p.minus(to)), extendsOn
				}
				n := nearest{float32(squared), float32(across), float32(across)}
				if n.squared >= limit {
					continue
				}
				if !straight {
					n.distance = float32(math.Copysign(math.Sqrt(squared), across))
				}
				for c := range row[x] {
					if e.colour&(1<<c) != 0 && n.beats(row[x][c]) {
						row[x][c] = n
					}
				}
			}
		}
	}
}

// beats says whether n is nearer. Of two segments that are nearest at the end they share, the one that faces the pixel is.
func (n nearest) beats(m nearest) bool {
	return n.squared < m.squared || n.squared == m.squared && n.across*n.across > m.across*m.across
}

func (f *field) picture(truth samples) *raster.Image {
	m := raster.New(f.size.X, f.size.Y)
	limit := f.outOfReach()
	for i, channels := range f.nearest {
		inside := truth.atPixel(i)
		var t texel
		closest := limit
		for c, n := range channels {
			closest = min(closest, n.squared)
			if n.squared < limit {
				t[c] = f.level(float64(n.distance))
			} else if inside {
				t[c] = 255
			}
		}
		// Channels that follow unrelated edges can outvote the truth.
		if t.inside() != inside {
			distance := math.Sqrt(float64(closest))
			if !inside {
				distance = -distance
			}
			t = grey(f.level(distance))
		}
		copy(m.Pix[4*i:], []byte{t[0], t[1], t[2], 255})
	}
	return m
}

func (f *field) level(distance float64) uint8 {
	return uint8(min(max(distance*255/f.width+128, 0), 255))
}

// A texel is the three colours of a pixel.
type texel [3]uint8

func grey(level uint8) texel  { return texel{level, level, level} }
func (t texel) median() uint8 { return median(t[0], t[1], t[2]) }
func (t texel) inside() bool  { return t.median() >= 128 }

func median[T uint8 | int32](a, b, c T) T { return max(min(a, b), min(max(a, b), c)) }
