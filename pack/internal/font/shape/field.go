package shape

import (
	"errors"
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	// maxFieldPixels is far more than a field needs to be sharp at any size. Each takes 400 bytes while it is made.
	maxFieldPixels = 1 << 19
	// maxMeasurements is a few seconds' work.
	maxMeasurements = 1 << 30
)

var errFieldTooLarge = errors.New("its distance field is too large; use a smaller size, since games enlarge a field without blur")

// Field returns a multi-channel signed distance field. The median of a pixel's colours goes from 0 to 255 over
// `width` pixels, and passes one half where it enters the path. The picture is opaque, and reaches as far as the field.
//
// The method is that of Viktor Chlumský's thesis, "Shape Decomposition for Multi-channel Distance Fields": edges get
// colours, and each channel holds the pseudo-distance to the nearest edge of its own. The pixels are then fitted to
// the true shape, as a game will interpolate them.
func (p Path) Field(width int) (Picture, error) {
	boundary, err := p.boundary()
	if err != nil || len(boundary) == 0 {
		return Picture{}, err
	}
	area := boxOf(boundary).grown(int64(max(width, 2)) * pixel / 2).pixels()
	if area.Dx()*area.Dy() > maxFieldPixels {
		return Picture{}, errFieldTooLarge
	}
	// From here on, the centres of pixels have whole coordinates.
	origin := point{int64(area.Min.X)*pixel + pixel/2, int64(area.Min.Y)*pixel + pixel/2}
	for i := range boundary {
		boundary[i].from, boundary[i].to = boundary[i].from.minus(origin), boundary[i].to.minus(origin)
	}
	strokes, edges := edgesOf(boundary)
	f := newField(area.Size(), float64(width))
	if f.measurements(strokes) > maxMeasurements {
		return Picture{}, errFieldTooLarge
	}
	f.measure(strokes)
	m := f.picture(chooseColours(edges, f.around), insides(boundary, f.size))
	fit(m, strokes, f.width)
	return Picture{m, area.Min}, nil
}

// A field knows the edges around each pixel.
type field struct {
	size   image.Point
	width  float64
	reach  float64 // how far from a pixel its edges may be
	around []neighbours
}

// neighbours are the nearest few edges, the nearest first.
type neighbours struct {
	count int32
	edges [4]neighbour
}

type neighbour struct {
	sighting
	edge int32
}

func newField(size image.Point, width float64) *field {
	// The field ends half its width from the boundary, but further along the diagonal of a corner.
	reach := max(0.71*width, 2)
	return &field{size: size, width: width, reach: reach, around: make([]neighbours, size.X*size.Y)}
}

func (f *field) pixelsNear(s *stroke) image.Rectangle {
	return s.box.grown(int64(f.reach * pixel)).centres().Intersect(image.Rectangle{Max: f.size})
}

// measurements returns how many distances the field and its fitting need.
func (f *field) measurements(strokes []stroke) (n int) {
	for i := range strokes {
		pixels, samples := f.pixelsNear(&strokes[i]), strokes[i].samplesNear(f.size.Mul(fine))
		n += pixels.Dx()*pixels.Dy() + samples.Dx()*samples.Dy()
	}
	return n
}

func (f *field) measure(strokes []stroke) {
	limit := float32(f.reach * f.reach)
	for i := range strokes {
		s := &strokes[i]
		area := f.pixelsNear(s)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			row := f.around[y*f.size.X:]
			for x := area.Min.X; x < area.Max.X; x++ {
				if seen := s.from(Vec{float64(x), float64(y)}); seen.squared < limit {
					row[x].offer(neighbour{seen, s.edge})
				}
			}
		}
	}
}

// offer keeps the list in order, with each edge once, by its nearest stroke.
func (n *neighbours) offer(e neighbour) {
	at := int32(0)
	for at < n.count && n.edges[at].edge != e.edge {
		at++
	}
	switch {
	case at == n.count && int(at) < len(n.edges):
		n.count++
	case !e.beats(n.edges[min(at, n.count-1)].sighting):
		return
	}
	for at = min(at, n.count-1); at > 0 && e.beats(n.edges[at-1].sighting); at-- {
		n.edges[at] = n.edges[at-1]
	}
	n.edges[at] = e
}

// picture gives each channel the distance of the nearest edge that shows in it.
func (f *field) picture(colours []colour, inside []bool) *raster.Image {
	m := raster.New(f.size.X, f.size.Y)
	for i := range f.around {
		n := &f.around[i]
		t := texel{}
		if inside[i] {
			t = grey(255)
		}
		for j := n.count - 1; j >= 0; j-- {
			level := uint8(min(max(n.edges[j].pseudoDistance()*255/f.width+128, 0), 255))
			for c := range t {
				if colours[n.edges[j].edge]&(1<<c) != 0 {
					t[c] = level
				}
			}
		}
		copy(m.Pix[4*i:], []byte{t[0], t[1], t[2], 255})
	}
	return m
}

// insides says of each pixel whether its centre lies inside the boundary.
func insides(boundary []segment, size image.Point) []bool {
	inside := make([]bool, size.X*size.Y)
	for _, s := range boundary {
		b, d := s.box(), s.direction()
		for y := (b.low.y + pixel - 1) >> gridBits; y*pixel < b.high.y; y++ {
			x := (s.from.x + d.x*(y*pixel-s.from.y)/d.y + pixel - 1) >> gridBits
			crossed := &inside[int(y)*size.X+int(x)]
			*crossed = !*crossed
		}
	}
	for i := 1; i < len(inside); i++ {
		inside[i] = inside[i] != inside[i-1]
	}
	return inside
}

// A texel is the three colours of a pixel.
type texel [3]uint8

func median[T uint8 | int32](a, b, c T) T { return max(min(a, b), min(max(a, b), c)) }

func grey(level uint8) texel  { return texel{level, level, level} }
func (t texel) median() uint8 { return median(t[0], t[1], t[2]) }
