package font

import (
	"errors"

	"github.com/go-text/typesetting/font/opentype/tables"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
)

// The format counts a glyph's points in 16 bits. Real glyphs have a few components, or a few hundred in pixel fonts.
const (
	maxPoints     = 1 << 16
	maxComponents = 1 << 12
)

// trueType has the library parse one glyph at a time, and puts composites together. The library's Font would parse
// all glyphs first, which takes 35 ms for WenQuanYi Micro Hei, and all other tables too.
type trueType struct {
	font    *Font
	offsets []uint32
}

// A node is a point of a TrueType contour.
type node struct {
	shape.Vec
	onCurve, last bool
}

func (f *Font) readTrueType() (outlines, error) {
	offsets, err := tables.ParseLoca(f.tables["loca"], f.glyphs, f.head.IndexToLocFormat != 0)
	return trueType{f, offsets}.outline, err
}

func (t trueType) outline(id glyphID) (shape.Path, error) {
	allowance := maxComponents
	nodes, origin, err := t.nodes(id, &allowance)
	if err != nil {
		return nil, err
	}
	var path shape.Path
	first := 0
	for i := range nodes {
		nodes[i].X -= origin
		if nodes[i].last {
			if i > first {
				path = append(path, curvesThrough(nodes[first:i+1]))
			}
			first = i + 1
		}
	}
	return path, nil
}

// nodes returns a glyph's points, and the x at which the pen stands among them. Each component uses up allowance.
func (t trueType) nodes(id glyphID, allowance *int) (nodes []node, origin float64, err error) {
	if int(id) >= t.font.glyphs {
		return nil, 0, errMissingPart
	}
	if t.offsets[id] == t.offsets[id+1] {
		return nil, 0, nil
	}
	glyph, _, err := tables.ParseGlyph(t.font.tables["glyf"].from(int(t.offsets[id])))
	if err != nil {
		return nil, 0, err
	}
	origin = float64(int(glyph.XMin) - t.sideBearing(id))
	switch data := glyph.Data.(type) {
	case tables.SimpleGlyph:
		nodes = make([]node, len(data.Points))
		for i, p := range data.Points {
			nodes[i] = node{Vec: shape.Vec{X: float64(p.X), Y: float64(p.Y)}, onCurve: p.Flag&1 != 0}
		}
		for _, end := range data.EndPtsOfContours {
			nodes[end].last = true
		}
	case tables.CompositeGlyph:
		for _, component := range data.Glyphs {
			if *allowance--; *allowance < 0 || len(nodes) > maxPoints {
				return nil, 0, errors.New("it contains itself, or too many parts")
			}
			part, partOrigin, err := t.nodes(component.GlyphIndex, allowance)
			if err != nil {
				return nil, 0, err
			}
			if component.HasUseMyMetrics() {
				origin = partOrigin
			}
			place(part, component, nodes)
			nodes = append(nodes, part...)
		}
	}
	return nodes, origin, nil
}

func (t trueType) sideBearing(id glyphID) int {
	hmtx, advances := t.font.tables["hmtx"], int(t.font.hhea.NumOfLongMetrics)
	if int(id) < advances {
		return hmtx.int16(4*int(id) + 2)
	}
	return hmtx.int16(2 * (advances + int(id)))
}

// place moves the points of a component to where it lies among those before it.
func place(part []node, component tables.CompositeGlyphPart, before []node) {
	m := component.Scale
	transform := func(v shape.Vec) shape.Vec {
		return shape.Vec{
			X: float64(v.X*float64(m[0])) + float64(v.Y*float64(m[2])),
			Y: float64(v.X*float64(m[1])) + float64(v.Y*float64(m[3])),
		}
	}
	x, y := component.ArgsAsTranslation()
	shift := shape.Vec{X: float64(x), Y: float64(y)}
	switch {
	case component.IsAnchored():
		fixed, moved := component.ArgsAsIndices()
		from := transform(part[moved].Vec)
		shift = shape.Vec{X: before[fixed].X - from.X, Y: before[fixed].Y - from.Y}
	case component.IsScaledOffsets():
		shift = transform(shift)
	}
	for i := range part {
		v := transform(part[i].Vec)
		part[i].Vec = shape.Vec{X: v.X + shift.X, Y: v.Y + shift.Y}
	}
}

// curvesThrough returns a contour's curves. Halfway between two points off the curve lies one that is on it.
func curvesThrough(nodes []node) []shape.Curve {
	curves := make([]shape.Curve, 0, len(nodes))
	for i, n := range nodes {
		before, after := nodes[(i+len(nodes)-1)%len(nodes)], nodes[(i+1)%len(nodes)]
		switch {
		case !n.onCurve:
			curves = append(curves, shape.Curve{Degree: 2, Points: [4]shape.Vec{n.endToward(before), n.Vec, n.endToward(after)}})
		case after.onCurve:
			curves = append(curves, shape.Curve{Degree: 1, Points: [4]shape.Vec{n.Vec, after.Vec}})
		}
	}
	return curves
}

// endToward returns where the curve that n controls ends on the side of a neighbour.
func (n node) endToward(neighbour node) shape.Vec {
	if neighbour.onCurve {
		return neighbour.Vec
	}
	return shape.Vec{X: (n.X + neighbour.X) / 2, Y: (n.Y + neighbour.Y) / 2}
}
