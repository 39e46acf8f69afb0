// Package recut lays out a picture that other files cut by position, at a scale or with its tiles padded.
// Each part is resized by itself, and keeps as much distance from its neighbours as sampling can
// tell, so none bleeds more than it did. It touches no pixel.
package recut

import (
	"errors"
	"fmt"
	"image"
	"iter"
	"math"
	"math/bits"

	"github.com/packrat-build/packrat/internal/spec"
)

// Plan says how a picture is used, and what is asked of it.
type Plan struct {
	Size, Scaled image.Point // of the picture, and of a plain copy at Scale
	Scale        float64
	Extrude      int // of tiles

	Whole  bool        // something draws all of it
	Grids  []spec.Grid // distinct
	Pieces []Piece
	// Least is the size of other pictures, with which this one must go on sharing its size.
	Least image.Point
	// Block is a number that the sides of a picture which has only pieces become multiples of, or 0.
	Block int
	// Mipmapped says that sides which are powers of two must stay so.
	Mipmapped bool
}

// Piece is a rectangle of the picture, and the size that it is to have.
type Piece struct {
	From image.Rectangle
	// Around is what is resized: From, with the empty margins that put it in step with the pixels of the result.
	Around image.Rectangle
	Size   image.Point
}

// Layout is a picture as a Plan leaves it.
type Layout struct {
	Size image.Point
	// Plain says that everything lies where it would if the picture were only resized, so that another of its size stays in step.
	Plain    bool
	Backdrop bool // the whole picture, resized, lies behind the pieces
	// Extrude is how often the edges of each piece are repeated. With 0, a piece keeps the pixels that lay around it.
	Extrude int

	tilings []tiling
	pieces  []Piece
	places  map[Piece]image.Point
}

// ErrConflict says that no one picture would suit all the uses.
var ErrConflict = errors.New("its uses conflict")

// GridError says what is wrong with one of a plan's grids.
type GridError struct {
	Grid spec.Grid
	error
}

// Arrange returns the layout for a plan. The order of the plan's pieces has no effect.
func Arrange(p Plan) (*Layout, error) {
	l := &Layout{Size: p.Scaled, Backdrop: p.Whole || len(p.Grids)+len(p.Pieces) == 0}
	uses, inPlace := len(p.Grids), true
	if p.Whole {
		uses++
	}
	for _, g := range p.Grids {
		t, err := tile(&p, g)
		if err != nil {
			return nil, GridError{g, err}
		}
		l.tilings, l.Size, l.Extrude = append(l.tilings, t), t.size, p.Extrude
		inPlace = inPlace && t.inPlace
	}
	if len(p.Pieces) > 0 && !l.findInTiles(&p) {
		uses++
		inPlace = l.spread(&p) && inPlace
	}
	if !p.Least.In(image.Rectangle{Max: l.Size.Add(image.Pt(1, 1))}) {
		l.Size, inPlace = image.Pt(max(l.Size.X, p.Least.X), max(l.Size.Y, p.Least.Y)), false
	}
	if uses > 1 && !inPlace {
		return nil, ErrConflict
	}
	if block := max(p.Block, 1); len(l.tilings) == 0 && !l.Backdrop {
		l.Size = l.Size.Add(image.Pt(block-1, block-1)).Div(block).Mul(block)
	}
	l.Plain = inPlace && l.Size == p.Scaled
	if max(l.Size.X, l.Size.Y) > spec.MaxSide {
		return nil, fmt.Errorf("a side would be past the limit of %d pixels; lower `extrude` or `scales`, or split it", spec.MaxSide)
	}
	return l, nil
}

// Pieces yields each piece with its place.
func (l *Layout) Pieces() iter.Seq2[Piece, image.Point] {
	return func(yield func(Piece, image.Point) bool) {
		for _, p := range l.pieces {
			if !yield(p, l.places[p]) {
				return
			}
		}
		for _, t := range l.tilings {
			for i := range t.count.X * t.count.Y {
				from, to := cell(t.from, i%t.count.X, i/t.count.X), cell(t.to, i%t.count.X, i/t.count.X)
				if !yield(Piece{from, from, to.Size()}, to.Min) {
					return
				}
			}
		}
	}
}

// PlaceOf returns where one of the plan's pieces lies.
func (l *Layout) PlaceOf(p Piece) image.Point { return l.places[p] }

// Grid returns what one of the plan's grids has become.
func (l *Layout) Grid(g spec.Grid) spec.Grid {
	for _, t := range l.tilings {
		if t.from == g {
			return t.to
		}
	}
	return g
}

// Times returns a length at a scale, to the nearest pixel, and whether that is exact.
func Times(length int, scale float64) (scaled int, exact bool) {
	product := float64(float64(length) * scale)
	const slack = 0.02 // for a third that is written as 0.333
	return int(math.Round(product)), math.Abs(product-math.Round(product)) < slack
}

// powerOfTwo rounds a side up to one, if it was one.
func powerOfTwo(side, was int) int {
	if bits.OnesCount(uint(was)) != 1 {
		return side
	}
	return 1 << bits.Len(uint(side-1))
}
