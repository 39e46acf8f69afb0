package sprite

import (
	"image"
	"maps"
	"math"
	"slices"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// Marks are the places that are marked on a frame, in pixels of its untrimmed picture. Frames may
// share them, so a method returns a changed copy and never writes through a pointer.
type Marks struct {
	NineSlice, Padding *spec.NineSlice
	Unmarked           spec.Unmarked
	Slices             []Slice
	Points             []Point
}

// Slice is a named rectangle, such as a hit box.
type Slice struct {
	Name string
	Area image.Rectangle
}

// Point is a named place.
type Point struct {
	Name string
	spec.Position
}

func pointsOf(points *spec.Points) []Point {
	if points == nil {
		return nil
	}
	var list []Point
	for _, name := range slices.Sorted(maps.Keys(*points)) {
		list = append(list, Point{name, (*points)[name]})
	}
	return list
}

// Describe puts the marks in a frame of a manifest.
func (m *Marks) Describe(f *spec.Frame) {
	f.NineSlice, f.Padding, f.Unmarked = m.NineSlice, m.Padding, m.Unmarked
	if len(m.Slices) > 0 {
		f.Slices = &spec.Slices{}
	}
	for _, s := range m.Slices {
		(*f.Slices)[s.Name] = spec.Rect{X: s.Area.Min.X, Y: s.Area.Min.Y, Width: s.Area.Dx(), Height: s.Area.Dy()}
	}
	if len(m.Points) > 0 {
		f.Points = &spec.Points{}
	}
	for _, p := range m.Points {
		(*f.Points)[p.Name] = p.Position
	}
}

// Equal reports whether two frames are marked alike.
func (m *Marks) Equal(other *Marks) bool {
	same := func(a, b *spec.NineSlice) bool { return a == b || a != nil && b != nil && *a == *b }
	return same(m.NineSlice, other.NineSlice) && same(m.Padding, other.Padding) && m.Unmarked == other.Unmarked &&
		slices.Equal(m.Slices, other.Slices) && slices.Equal(m.Points, other.Points)
}

func (m *Marks) code(c *wire.Codec) {
	wire.Optional(c, &m.NineSlice, wire.NineSlice)
	wire.Optional(c, &m.Padding, wire.NineSlice)
	if m.NineSlice != nil || m.Padding != nil {
		c.Bool(&m.Unmarked.StretchX)
		c.Bool(&m.Unmarked.StretchY)
		c.Bool(&m.Unmarked.PaddingX)
		c.Bool(&m.Unmarked.PaddingY)
	}
	wire.List(c, &m.Slices, func(s *Slice, c *wire.Codec) {
		c.String(&s.Name)
		wire.Int(c, &s.Area.Min.X, &s.Area.Min.Y, &s.Area.Max.X, &s.Area.Max.Y)
	})
	wire.List(c, &m.Points, func(p *Point, c *wire.Codec) {
		c.String(&p.Name)
		c.Float(&p.X)
		c.Float(&p.Y)
	})
}

// moved returns the marks with every edge, area and place passed through a function.
func (m Marks) moved(edges func(spec.NineSlice) spec.NineSlice, area func(image.Rectangle) image.Rectangle, place func(spec.Position) spec.Position) Marks {
	if m.NineSlice != nil {
		m.NineSlice = new(edges(*m.NineSlice))
	}
	if m.Padding != nil {
		m.Padding = new(edges(*m.Padding))
	}
	m.Slices, m.Points = slices.Clone(m.Slices), slices.Clone(m.Points)
	for i := range m.Slices {
		m.Slices[i].Area = area(m.Slices[i].Area)
	}
	for i := range m.Points {
		m.Points[i].Position = place(m.Points[i].Position)
	}
	return m
}

// turned returns the marks of a picture of the given height after a quarter turn clockwise.
func (m Marks) turned(height int) Marks {
	u := m.Unmarked
	m.Unmarked = spec.Unmarked{StretchX: u.StretchY, StretchY: u.StretchX, PaddingX: u.PaddingY, PaddingY: u.PaddingX}
	return m.moved(
		func(n spec.NineSlice) spec.NineSlice {
			return spec.NineSlice{Left: n.Bottom, Top: n.Left, Right: n.Top, Bottom: n.Right}
		},
		func(r image.Rectangle) image.Rectangle { return turnedArea(r, height) },
		func(p spec.Position) spec.Position { return spec.Position{X: float64(height) - p.Y, Y: p.X} },
	)
}

// cropped returns the marks of the part kept of a picture of the given size.
func (m Marks) cropped(size image.Point, kept image.Rectangle) Marks {
	return m.moved(
		func(n spec.NineSlice) spec.NineSlice {
			n.Left, n.Right = fit(n.Left-kept.Min.X, n.Right-(size.X-kept.Max.X), kept.Dx())
			n.Top, n.Bottom = fit(n.Top-kept.Min.Y, n.Bottom-(size.Y-kept.Max.Y), kept.Dy())
			return n
		},
		func(r image.Rectangle) image.Rectangle { return r.Sub(kept.Min) },
		func(p spec.Position) spec.Position {
			return spec.Position{X: p.X - float64(kept.Min.X), Y: p.Y - float64(kept.Min.Y)}
		},
	)
}

// scaled returns the marks of a picture that s resizes.
func (m Marks) scaled(s *scaling) Marks {
	if s.factor == 1 {
		return m
	}
	m = m.moved(
		func(n spec.NineSlice) spec.NineSlice {
			n.Left, n.Right = fit(scaled(n.Left, s.factor), scaled(n.Right, s.factor), s.across.to.length())
			n.Top, n.Bottom = fit(scaled(n.Top, s.factor), scaled(n.Bottom, s.factor), s.down.to.length())
			return n
		},
		func(r image.Rectangle) image.Rectangle {
			x, y := scaled(r.Min.X, s.factor), scaled(r.Min.Y, s.factor)
			return image.Rect(x, y, max(x+1, scaled(r.Max.X, s.factor)), max(y+1, scaled(r.Max.Y, s.factor)))
		},
		func(p spec.Position) spec.Position { return spec.Position{X: p.X * s.factor, Y: p.Y * s.factor} },
	)
	if m.NineSlice != nil {
		return m.withNineSlice(s.edges())
	}
	return m
}

// withNineSlice returns the marks with other edges, which padding that has no guide follows.
func (m Marks) withNineSlice(n spec.NineSlice) Marks {
	m.NineSlice = &n
	if m.Padding != nil {
		m.Padding = new(*m.Padding)
		if m.Unmarked.PaddingX {
			m.Padding.Left, m.Padding.Right = n.Left, n.Right
		}
		if m.Unmarked.PaddingY {
			m.Padding.Top, m.Padding.Bottom = n.Top, n.Bottom
		}
	}
	return m
}

// fit brings two opposite edges within a length.
func fit(first, second, length int) (int, int) {
	first = min(max(first, 0), length)
	return first, min(max(second, 0), length-first)
}

func scaled(n int, scale float64) int {
	return int(math.Round(max(min(float64(n)*scale, math.MaxInt32), math.MinInt32)))
}

// pivotWithin returns the pivot that marks the same point when a picture of the given size is cut
// down to kept. With kept the whole picture, it only removes the error of a turn's subtraction.
func pivotWithin(p spec.Pivot, size image.Point, kept image.Rectangle) *spec.Pivot {
	const grain = 1 << 20 // far below a pixel, and far above the rounding error of a fraction
	along := func(fraction float64, length, start, keptLength int) float64 {
		pixels := math.Round(fraction*float64(length*grain)) - float64(start*grain)
		return pixels / float64(keptLength*grain)
	}
	return &spec.Pivot{X: along(p.X, size.X, kept.Min.X, kept.Dx()), Y: along(p.Y, size.Y, kept.Min.Y, kept.Dy())}
}
