package sheet

import (
	"fmt"
	"image"
	"iter"

	"github.com/packrat-build/packrat/internal/spec"
)

// Cells cuts a w by h image as g says, row by row. The error is a spec.Problems. The grid must be
// one that config or Parse has accepted.
//
// A cell size or a count that is left out follows from the image less a margin on both sides,
// rounded down.
func Cells(g spec.Grid, w, h int) ([]image.Rectangle, error) {
	across, down := axes(g)
	if problems := append(across.complete(w), down.complete(h)...); len(problems) > 0 {
		return nil, problems
	}
	n := across.count * down.count
	if g.Count > n {
		return nil, problemf("the grid's count is %d, but the %dx%d image holds only %d cells (%d columns, %d rows); lower it or leave it out",
			g.Count, w, h, n, across.count, down.count)
	}
	if g.Count > 0 {
		n = g.Count
	}
	if n > spec.MaxFileFrames {
		return nil, problemf("the grid cuts %d cells of %dx%d, over the limit of %d frames a file; use larger cells, or split the sheet",
			n, across.size, down.size, spec.MaxFileFrames)
	}
	cells := make([]image.Rectangle, n)
	for i := range cells {
		x, y := across.start(i%across.count), down.start(i/across.count)
		cells[i] = image.Rect(x, y, x+across.size, y+down.size)
	}
	return cells, nil
}

// LeftOut returns the whole cells of a w by h image that g does not cut, because of its margin or
// its numbers of columns and rows, and how many columns and rows would take them all. A grid
// with a count leaves none out, since it says where the frames end. Cells must accept g.
func LeftOut(g spec.Grid, w, h int) (cells iter.Seq[image.Rectangle], columns, rows int) {
	across, down := axes(g)
	across.derive(w)
	down.derive(h)
	columns, rows = across.most(w), down.most(h)
	return func(yield func(image.Rectangle) bool) {
		for row := 0; row < rows && g.Count == 0; row++ {
			first := 0
			if row < down.count {
				first = across.count
			}
			for column := first; column < columns; column++ {
				x, y := across.start(column), down.start(row)
				if !yield(image.Rect(x, y, x+across.size, y+down.size)) {
					return
				}
			}
		}
	}, columns, rows
}

// axis is one direction of a grid.
type axis struct {
	noun, adjective string
	size, count     int
	margin, spacing int
}

func axes(g spec.Grid) (across, down axis) {
	return axis{"columns", "wide", g.FrameWidth, g.Columns, g.Margin, g.Spacing},
		axis{"rows", "high", g.FrameHeight, g.Rows, g.Margin, g.Spacing}
}

// most returns how many whole cells lie within length pixels, with no margin after the last.
func (a *axis) most(length int) int { return (length - a.margin + a.spacing) / (a.size + a.spacing) }

func (a *axis) start(i int) int { return a.margin + i*(a.size+a.spacing) }

// derive fills in the size or the count, whichever is not given.
func (a *axis) derive(length int) {
	room := length - 2*a.margin + a.spacing
	if a.size == 0 {
		a.size = max(1, room/a.count-a.spacing)
	}
	if a.count == 0 {
		a.count = max(1, room/(a.size+a.spacing))
	}
}

// complete derives what is not given, and checks that the cells lie within length pixels.
func (a *axis) complete(length int) spec.Problems {
	a.derive(length)
	if need := a.start(a.count-1) + a.size; need > length {
		return problemf("the grid needs an image %d pixels %s (%s: %d of %d pixels, margin %d, spacing %d), but the image is %d; correct the grid or the image",
			need, a.adjective, a.noun, a.count, a.size, a.margin, a.spacing, length)
	}
	return nil
}

func problemf(format string, args ...any) spec.Problems {
	return spec.Problems{{Message: fmt.Sprintf(format, args...)}}
}
