package recut

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
)

// tiling is a grid before and after. It keeps its rows and columns, and so each tile keeps its number.
type tiling struct {
	from, to spec.Grid
	count    image.Point
	size     image.Point // of the picture
	inPlace  bool        // each tile lies where a plain resizing would put it
}

func cell(g spec.Grid, column, row int) image.Rectangle {
	corner := image.Pt(g.Margin+column*(g.FrameWidth+g.Spacing), g.Margin+row*(g.FrameHeight+g.Spacing))
	return image.Rectangle{corner, corner.Add(image.Pt(g.FrameWidth, g.FrameHeight))}
}

// countTiles counts as Tiled does, which needs no margin at the far edges.
func countTiles(g spec.Grid, size image.Point) image.Point {
	along := func(length, tile int) int { return max(0, (length-g.Margin+g.Spacing)/(tile+g.Spacing)) }
	return image.Pt(along(size.X, g.FrameWidth), along(size.Y, g.FrameHeight))
}

func tile(p *Plan, g spec.Grid) (tiling, error) {
	t := tiling{from: g, count: countTiles(g, p.Size)}
	if t.count.X == 0 || t.count.Y == 0 {
		return t, fmt.Errorf("it is %dx%d, which holds no whole tile of %dx%d; correct the tileset, or exclude this file", p.Size.X, p.Size.Y, g.FrameWidth, g.FrameHeight)
	}
	width, wholeWidth := Times(g.FrameWidth, p.Scale)
	height, wholeHeight := Times(g.FrameHeight, p.Scale)
	if !wholeWidth || !wholeHeight || width == 0 || height == 0 {
		return t, fmt.Errorf("its tiles of %dx%d would not be whole pixels at the scale %v; choose `scales` at which they are, or move it to another group",
			g.FrameWidth, g.FrameHeight, p.Scale)
	}
	margin, wholeMargin := Times(g.Margin, p.Scale)
	spacing, wholeSpacing := Times(g.Spacing, p.Scale)
	t.to = spec.Grid{FrameWidth: width, FrameHeight: height, Margin: margin, Spacing: spacing}
	t.inPlace = p.Extrude == 0 && wholeMargin && wholeSpacing && spacing >= min(g.Spacing, farthestGap) &&
		margin >= min(g.Margin, 1) && countTiles(t.to, p.Scaled) == t.count
	switch {
	case t.inPlace:
		t.size = p.Scaled
		return t, nil
	case p.Extrude > 0:
		t.to.Margin, t.to.Spacing = p.Extrude, 2*p.Extrude
	default:
		t.to.Spacing = min(g.Spacing, farthestGap)
		t.to.Margin = min(g.Margin, 1, min(width, height)+t.to.Spacing-1) // or the far margin would hold another tile
	}
	t.size = cell(t.to, t.count.X-1, t.count.Y-1).Max.Add(image.Pt(t.to.Margin, t.to.Margin))
	return t, nil
}

// findInTiles gives each piece its place if all are tiles, as in a sheet that names them, or parts of
// tiles that keep their size. They then need no pixels of their own.
func (l *Layout) findInTiles(p *Plan) bool {
	if len(l.tilings) != 1 {
		return false
	}
	t, places := l.tilings[0], map[Piece]image.Point{}
	for _, piece := range p.Pieces {
		at := piece.From.Min.Sub(image.Pt(t.from.Margin, t.from.Margin))
		at = image.Pt(at.X/(t.from.FrameWidth+t.from.Spacing), at.Y/(t.from.FrameHeight+t.from.Spacing))
		from, to := cell(t.from, at.X, at.Y), cell(t.to, at.X, at.Y)
		fits := piece.Around == from && piece.Size == to.Size() || p.Scale == 1 && piece.From.In(from)
		if !fits || !at.In(image.Rectangle{Max: t.count}) {
			return false
		}
		places[piece] = to.Min.Add(piece.Around.Min.Sub(from.Min))
	}
	l.places = places
	return true
}
