package shape

import (
	"image"
	"math"
)

// Vec is a place or a direction.
type Vec struct{ X, Y float64 }

// Toward returns the place that lies the fraction t of the way to w.
func (v Vec) Toward(w Vec, t float64) Vec { return v.plus(w.minus(v).times(t)) }

func (v Vec) plus(w Vec) Vec      { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) minus(w Vec) Vec     { return Vec{v.X - w.X, v.Y - w.Y} }
func (v Vec) times(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }
func (v Vec) dot(w Vec) float64   { return float64(v.X*w.X) + float64(v.Y*w.Y) }
func (v Vec) cross(w Vec) float64 { return float64(v.X*w.Y) - float64(v.Y*w.X) }
func (v Vec) length() float64     { return math.Sqrt(v.dot(v)) }

// A point is a place on a grid much finer than the pixels, where questions of geometry have exact answers.
type point struct{ x, y int64 }

const (
	gridBits = 14
	pixel    = 1 << gridBits
)

func (v Vec) point() point {
	v = v.times(pixel)
	return point{int64(math.Floor(v.X + 0.5)), int64(math.Floor(v.Y + 0.5))}
}

func (p point) vec() Vec            { return Vec{float64(p.x), float64(p.y)}.times(1.0 / pixel) }
func (p point) plus(q point) point  { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }
func (p point) dot(q point) int64   { return p.x*q.x + p.y*q.y }
func (p point) cross(q point) int64 { return p.x*q.y - p.y*q.x }

// A segment is a straight piece of a contour, and has some length.
type segment struct {
	from, to             point
	smoothFrom, smoothTo bool // the contour is known to have no corner at that end
}

func (s *segment) direction() point { return s.to.minus(s.from) }

// side is positive if p lies on the segment's right, as seen on a screen, and zero if it lies in line with it.
func (s *segment) side(p point) int64 { return s.direction().cross(p.minus(s.from)) }

func (s *segment) reversed() segment {
	return segment{from: s.to, to: s.from, smoothFrom: s.smoothTo, smoothTo: s.smoothFrom}
}

// A box holds its corners.
type box struct{ low, high point }

func (s *segment) box() box {
	return box{point{min(s.from.x, s.to.x), min(s.from.y, s.to.y)}, point{max(s.from.x, s.to.x), max(s.from.y, s.to.y)}}
}

// boxOf returns the box around some segments, of which there must be at least one.
func boxOf(segments []segment) box {
	all := segments[0].box()
	for i := range segments {
		b := segments[i].box()
		all.low = point{min(all.low.x, b.low.x), min(all.low.y, b.low.y)}
		all.high = point{max(all.high.x, b.high.x), max(all.high.y, b.high.y)}
	}
	return all
}

// pixels returns the least whole pixels that cover the box.
func (b box) pixels() image.Rectangle {
	return image.Rect(int(b.low.x>>gridBits), int(b.low.y>>gridBits), int((b.high.x+pixel-1)>>gridBits), int((b.high.y+pixel-1)>>gridBits))
}

// centres returns the points with whole coordinates that lie in the box.
func (b box) centres() image.Rectangle {
	return image.Rect(int((b.low.x+pixel-1)>>gridBits), int((b.low.y+pixel-1)>>gridBits), int(b.high.x>>gridBits)+1, int(b.high.y>>gridBits)+1)
}

func (b box) grown(by int64) box { return box{b.low.minus(point{by, by}), b.high.plus(point{by, by})} }

func (b box) times(k int64) box {
	return box{point{k * b.low.x, k * b.low.y}, point{k * b.high.x, k * b.high.y}}
}
