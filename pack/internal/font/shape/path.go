// Package shape draws a filled path as a bitmap or as a multi-channel distance field.
//
// Curves become short segments, and those are reduced to the boundary of what the non-zero rule fills, in exact
// arithmetic. So neither picture depends on how contours overlap, or on which way they are wound.
//
// Every product is converted before it is added to anything. That forbids fused multiply-add, so all processors
// give the same bytes.
package shape

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	// maxSide is the most pixels that a path may span.
	maxSide = 2048
	// maxSegments is several times what the glyphs of the most ragged fonts take.
	maxSegments = 1 << 18
	// tolerance is how far a segment may stray from its curve, in pixels.
	tolerance = 1.0 / 96
)

var (
	errTooLarge     = fmt.Errorf("it is over %d pixels across; use a smaller size", maxSide)
	errTooIntricate = errors.New("its outline is too intricate to draw; simplify it in a font editor, or use another font")
)

// Curve is a Bézier curve of one to three degrees, in pixels, with y downwards.
type Curve struct {
	Degree int
	Points [4]Vec
}

// Path is a list of contours. Each curve starts where the one before it ends, and a contour is closed by a line.
type Path [][]Curve

// Points yields every point of every curve, to be read or moved.
func (p Path) Points(yield func(*Vec) bool) {
	for _, contour := range p {
		for i := range contour {
			for j := range contour[i].Degree + 1 {
				if !yield(&contour[i].Points[j]) {
					return
				}
			}
		}
	}
}

// Picture is part of a plane of pixels.
type Picture struct {
	*raster.Image // nil if nothing is drawn
	At            image.Point
}

// segments returns the path as closed polygons, one after another.
func (p Path) segments() ([]segment, error) {
	if !p.fits() {
		return nil, errTooLarge
	}
	curves := 0
	for _, contour := range p {
		curves += len(contour)
	}
	all := make([]segment, 0, 6*curves)
	var contour []Curve
	for _, open := range p {
		contour = closed(append(contour[:0], open...))
		for i, c := range contour {
			begun := len(all)
			all = c.appendSegments(all)
			if len(all) > maxSegments {
				return nil, errTooIntricate
			}
			if len(all) > begun {
				all[begun].smoothFrom = c.continues(contour[(i+len(contour)-1)%len(contour)])
				all[len(all)-1].smoothTo = contour[(i+1)%len(contour)].continues(c)
			}
		}
	}
	return all, nil
}

// fits says whether the path is small enough, and so near the origin that products of its coordinates cannot overflow.
func (p Path) fits() bool {
	const far = 4 * maxSide
	low, high := Vec{far, far}, Vec{-far, -far}
	for v := range p.Points {
		low, high = Vec{min(low.X, v.X), min(low.Y, v.Y)}, Vec{max(high.X, v.X), max(high.Y, v.Y)}
	}
	return max(high.X-low.X, high.Y-low.Y) <= maxSide && max(-low.X, -low.Y, high.X, high.Y) <= far
}

// closed changes a contour so that it ends where it starts, and no curve of it is a mere point.
func closed(contour []Curve) []Curve {
	if len(contour) == 0 {
		return nil
	}
	closing := Curve{Degree: 1, Points: [4]Vec{contour[len(contour)-1].end(), contour[0].Points[0]}}
	return slices.DeleteFunc(append(contour, closing), func(c Curve) bool { return c.leaving() == Vec{} })
}

func (c Curve) end() Vec { return c.Points[c.Degree] }

// leaving returns the direction in which the curve starts.
func (c Curve) leaving() Vec {
	for _, v := range c.Points[1:c.Degree] {
		if v != c.Points[0] {
			return v.minus(c.Points[0])
		}
	}
	return c.end().minus(c.Points[0])
}

// continues says whether c goes on from the curve before it without a corner.
func (c Curve) continues(before Curve) bool {
	slices.Reverse(before.Points[:before.Degree+1])
	return !isCorner(before.leaving().times(-1), c.leaving())
}

// isCorner says whether two directions differ by more than about eight degrees.
func isCorner(in, out Vec) bool {
	const tangent = 0.14
	return math.Abs(in.cross(out)) > tangent*in.dot(out)
}

func (c Curve) appendSegments(all []segment) []segment {
	from := c.Points[0].point()
	steps := c.steps()
	for i := 1; i <= steps; i++ {
		to := c.end().point()
		if i < steps {
			to = c.at(float64(i) / float64(steps)).point()
		}
		if to != from {
			all = append(all, segment{from: from, to: to, smoothFrom: true, smoothTo: true})
		}
		from = to
	}
	return all
}

// steps returns how many equal steps keep within the tolerance, by Wang's formula.
func (c Curve) steps() int {
	bend := 0.0
	for i := 1; i < c.Degree; i++ {
		bend = max(bend, c.Points[i+1].minus(c.Points[i]).minus(c.Points[i].minus(c.Points[i-1])).length())
	}
	return 1 + int(math.Sqrt(bend*float64(c.Degree*(c.Degree-1))/(8*tolerance)))
}

func (c Curve) at(t float64) Vec {
	for n := c.Degree; n > 0; n-- {
		for i := range n {
			c.Points[i] = c.Points[i].Toward(c.Points[i+1], t)
		}
	}
	return c.Points[0]
}
