package reference

import (
	"image"
	"math"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/foreign/recut"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// frame is a rectangle that a document takes from a picture.
type frame struct {
	geometry
	write func(e *outline.Edits, now geometry, scale float64)
}

// geometry is a frame's, in the terms of sheetfile.Frame. A glyph has an offset and no size.
type geometry struct {
	area         image.Rectangle
	turn         sheetfile.Turn
	size, offset image.Point
}

// swapped turns an upright size into that on the page, or back.
func (g geometry) swapped(size image.Point) image.Point {
	if g.turn == sheetfile.Clockwise || g.turn == sheetfile.CounterClockwise {
		return image.Pt(size.Y, size.X)
	}
	return size
}

func (g geometry) upright() image.Point { return g.swapped(g.area.Size()) }

// placed returns the geometry of an untrimmed frame.
func placed(at, upright image.Point, turn sheetfile.Turn) geometry {
	g := geometry{turn: turn, size: upright}
	g.area = image.Rectangle{at, at.Add(g.swapped(upright))}
	return g
}

func point(x, y *outline.Node) image.Point { return image.Pt(x.Int(), y.Int()) }

// members returns some children of a node, with nil for each that it lacks.
func members(n *outline.Node, names ...string) []*outline.Node {
	all := make([]*outline.Node, len(names))
	for i, name := range names {
		all[i] = n.Get(name)
	}
	return all
}

func (d *Document) addFrame(r *reference, at *outline.Node, f frame) {
	if !f.area.Empty() && !f.area.In(image.Rect(0, 0, spec.MaxSide, spec.MaxSide)) {
		d.forbidScaling(at, "a frame lies outside its picture, so it cannot be scaled; export both again")
		return
	}
	r.frames = append(r.frames, f)
}

// scaled returns the piece that a frame needs, and its geometry for a piece that lies at 0, 0. The
// result is the part that the frame would have of its untrimmed picture, were that resized.
func (g geometry) scaled(scale float64) (recut.Piece, geometry) {
	packed := g.upright()
	x, y := scaleSpan(g.offset.X, packed.X, g.size.X, scale), scaleSpan(g.offset.Y, packed.Y, g.size.Y, scale)
	now := placed(image.Point{}, image.Pt(x.length, y.length), g.turn)
	now.size, now.offset = image.Pt(x.full, y.full), image.Pt(x.offset, y.offset)

	margins := [4]int{x.before, y.before, x.after, y.after} // clockwise from the left
	quarters := map[sheetfile.Turn]int{sheetfile.Clockwise: 1, sheetfile.UpsideDown: 2, sheetfile.CounterClockwise: 3}[g.turn]
	margin := func(side int) int { return margins[(side+4-quarters)%4] }
	around := image.Rectangle{g.area.Min.Sub(image.Pt(margin(0), margin(1))), g.area.Max.Add(image.Pt(margin(2), margin(3)))}
	return recut.Piece{From: g.area, Around: around, Size: now.area.Size()}, now
}

// span is one axis of a scaled frame.
type span struct {
	offset, length, full int
	before, after        int // the pixels of the source by which it has grown
}

func scaleSpan(offset, length, full int, scale float64) (s span) {
	// The scale becomes a fraction, so that every processor rounds alike.
	from := int64(1386000) // which any small number divides
	to := max(1, int64(math.Round(float64(from)*scale)))
	if full > 0 {
		s.full, _ = recut.Times(full, scale)
		s.full = max(s.full, 1)
		from, to = int64(full), int64(s.full)
	}
	start, end := floor(int64(offset)*to, from), -floor(-int64(offset+length)*to, from)
	if s.offset = start; length <= 0 {
		return s
	}
	back := func(at int) int { return floor(2*int64(at)*from+to, 2*to) }
	s.length, s.before, s.after = end-start, offset-back(start), back(end)-offset-length
	return s
}

func floor(a, b int64) int {
	if a < 0 {
		a -= b - 1
	}
	return int(a / b)
}

// scaleEdges returns the two borders of a nine-slice along a side, which keeps a middle if it had one.
// A negative border is one that is not given.
func scaleEdges(first, second, side, newSide int) (int, int) {
	if min(first, second) < 0 || side <= 0 {
		return first, second
	}
	room := newSide - min(max(side-first-second, 0), 1)
	times := func(n int) int { return floor(2*int64(n)*int64(newSide)+int64(side), 2*int64(side)) }
	first = min(times(first), room)
	return first, min(times(second), room-first)
}

// setEdges scales borders that are given as left, right, top and bottom.
func setEdges(e *outline.Edits, edges []*outline.Node, size, newSize image.Point) {
	left, right := scaleEdges(edges[0].Int(), edges[1].Int(), size.X, newSize.X)
	top, bottom := scaleEdges(edges[2].Int(), edges[3].Int(), size.Y, newSize.Y)
	e.SetInts(edges, left, right, top, bottom)
}
