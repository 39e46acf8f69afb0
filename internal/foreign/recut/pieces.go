package recut

import (
	"cmp"
	"image"
	"iter"
	"math"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// farthestGap is all the distance that matters to linear sampling: a pixel for each of two neighbours.
const farthestGap = 2

// distance returns the pixels between two rectangles on each axis. It is negative where they share rows or columns.
func distance(a, b image.Rectangle) image.Point {
	return image.Pt(max(a.Min.X-b.Max.X, b.Min.X-a.Max.X), max(a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y))
}

// gap returns the distance that two pieces must keep. Those that overlap, as polygons and padded glyphs
// do, were not each other's neighbours.
func gap(a, b *placed) int {
	if a.From.Overlaps(b.From) {
		return farthestGap
	}
	least := 0
	if a.Around != a.From || b.Around != b.From {
		least = 1 // those that touched stay so only where they are resized exactly
	}
	d := distance(a.From, b.From)
	return min(max(d.X, d.Y, least), farthestGap)
}

type placed struct {
	Piece
	at image.Point
}

func (p *placed) area() image.Rectangle { return image.Rectangle{p.at, p.at.Add(p.Size)} }

func (p Piece) key() [10]int {
	return [...]int{p.From.Min.X, p.From.Min.Y, p.From.Max.X, p.From.Max.Y, p.Around.Min.X, p.Around.Min.Y, p.Around.Max.X, p.Around.Max.Y, p.Size.X, p.Size.Y}
}

// spread puts each piece where a plain resizing would, and moves it right and then down as far as its
// neighbours make it. It reports whether none had to move.
func (l *Layout) spread(p *Plan) (inPlace bool) {
	l.pieces = slices.Compact(slices.SortedFunc(slices.Values(p.Pieces), func(a, b Piece) int {
		first, second := a.key(), b.key()
		return slices.Compare(first[:], second[:])
	}))
	// A piece that was off the picture's edge stays so, for the pixels around it.
	start := func(at, around int) int { return max(int(math.Round(float64(around)*p.Scale)), min(at, 1)) }
	natural := func(piece Piece) image.Point {
		return image.Pt(start(piece.From.Min.X, piece.Around.Min.X), start(piece.From.Min.Y, piece.Around.Min.Y))
	}
	all := make([]*placed, len(l.pieces))
	for i, piece := range l.pieces {
		all[i] = &placed{piece, natural(piece)}
	}
	pushRight(all)
	slices.SortStableFunc(all, func(a, b *placed) int { return cmp.Compare(a.From.Min.Y, b.From.Min.Y) })
	pushDown(all)

	l.places, inPlace = make(map[Piece]image.Point, len(all)), true
	for _, piece := range all {
		l.places[piece.Piece], inPlace = piece.at, inPlace && piece.at == natural(piece.Piece)
		end, spare := piece.area().Max, p.Size.Sub(piece.From.Max)
		l.Size = image.Pt(max(l.Size.X, end.X+min(max(spare.X, 0), 1)), max(l.Size.Y, end.Y+min(max(spare.Y, 0), 1)))
	}
	if p.Mipmapped {
		l.Size = image.Pt(powerOfTwo(l.Size.X, p.Size.X), powerOfTwo(l.Size.Y, p.Size.Y))
	}
	return inPlace && l.Size == p.Scaled
}

// pushRight keeps each piece clear of those that were to its left, which come before it.
func pushRight(all []*placed) {
	var height int
	for _, p := range all {
		height = max(height, p.From.Max.Y)
	}
	rows := make([]*placed, height+farthestGap) // the piece that reaches farthest in each
	for _, p := range all {
		for _, left := range rows[max(p.From.Min.Y-1, 0) : p.From.Max.Y+1] {
			if left == nil {
				continue
			}
			if d := distance(left.From, p.From); d.X >= min(d.Y, 0) {
				p.at.X = max(p.at.X, left.area().Max.X+gap(left, p))
			}
		}
		for y := p.From.Min.Y; y < p.From.Max.Y; y++ {
			if rows[y] == nil || rows[y].From.Max.X <= p.From.Max.X {
				rows[y] = p
			}
		}
	}
}

// pushDown keeps each piece clear of all that come before it. It stops at the first that is past the limit.
func pushDown(all []*placed) {
	var width int
	for _, p := range all {
		width = max(width, min(p.area().Max.X, spec.MaxSide))
	}
	columns := make([][]*placed, width+farthestGap) // each from the top down
	for _, p := range all {
		if p.area().Max.X > spec.MaxSide {
			return
		}
		for _, column := range columns[max(p.at.X-farthestGap, 0) : p.area().Max.X+farthestGap] {
			for _, above := range slices.Backward(column) {
				if above.area().Max.Y+farthestGap <= p.at.Y {
					break
				}
				if distance(above.area(), p.area()).X < gap(above, p) {
					p.at.Y = max(p.at.Y, above.area().Max.Y+gap(above, p))
				}
			}
		}
		if p.area().Max.Y > spec.MaxSide {
			return
		}
		for x := p.at.X; x < p.area().Max.X; x++ {
			columns[x] = append(columns[x], p)
		}
	}
}

// Ring yields the four sides and the four corners of the pixels just around a piece, each as a piece of
// its own, with its place as seen from that of the piece.
func (p Piece) Ring() iter.Seq2[Piece, image.Point] {
	type band struct{ from, to, aroundFrom, aroundTo, size, at int }
	bands := func(from, to, aroundFrom, aroundTo, size int) []band {
		return []band{{from - 1, from, from - 1, from, 1, -1}, {from, to, aroundFrom, aroundTo, size, 0}, {to, to + 1, to, to + 1, 1, size}}
	}
	return func(yield func(Piece, image.Point) bool) {
		for _, y := range bands(p.From.Min.Y, p.From.Max.Y, p.Around.Min.Y, p.Around.Max.Y, p.Size.Y) {
			for _, x := range bands(p.From.Min.X, p.From.Max.X, p.Around.Min.X, p.Around.Max.X, p.Size.X) {
				part := Piece{image.Rect(x.from, y.from, x.to, y.to), image.Rect(x.aroundFrom, y.aroundFrom, x.aroundTo, y.aroundTo), image.Pt(x.size, y.size)}
				if part != p && !yield(part, image.Pt(x.at, y.at)) {
					return
				}
			}
		}
	}
}
