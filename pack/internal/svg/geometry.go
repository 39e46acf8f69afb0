package svg

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

type box struct{ x, y, width, height float64 }

// matrix has its figures in the order of SVG's matrix().
type matrix [6]float64

var identity = scaling(1, 1)

func scaling(x, y float64) matrix { return matrix{x, 0, 0, y, 0, 0} }
func shift(x, y float64) matrix   { return matrix{1, 0, 0, 1, x, y} }

// dot rounds each product, so that no processor fuses it with the sum.
func dot(a, b, c, d float64) float64 { return float64(a*b) + float64(c*d) }

func (m matrix) apply(x, y float64) (float64, float64) {
	return dot(m[0], x, m[2], y) + m[4], dot(m[1], x, m[3], y) + m[5]
}

// times returns the matrix that applies n, and then m.
func (m matrix) times(n matrix) matrix {
	x, y := m.apply(n[4], n[5])
	return matrix{dot(m[0], n[0], m[2], n[1]), dot(m[1], n[0], m[3], n[1]), dot(m[0], n[2], m[2], n[3]), dot(m[1], n[2], m[3], n[3]), x, y}
}

func (m matrix) inverse() matrix {
	area := dot(m[0], m[3], -m[1], m[2])
	return matrix{m[3] / area, -m[1] / area, -m[2] / area, m[0] / area, 0, 0}.times(shift(-m[4], -m[5]))
}

func (m matrix) about(x, y float64) matrix { return shift(x, y).times(m).times(shift(-x, -y)) }

func (m matrix) String() string {
	return fmt.Sprintf("matrix(%.9g %.9g %.9g %.9g %.9g %.9g)", m[0], m[1], m[2], m[3], m[4], m[5])
}

func figure(v float64) string { return strconv.FormatFloat(v, 'g', 9, 64) }

var (
	function   = lazy.Regexp(`(\w+)\s*\(([^)]*)\)`)
	quantity   = lazy.Regexp(`([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([a-z%]*)`)
	degreesPer = map[string]float64{"deg": 1, "grad": 0.9, "rad": 180 / math.Pi, "turn": 360}
)

// transformOf reads a transform of SVG or CSS, whose percentages are of a box. It fails for one in three dimensions.
func transformOf(text string, of box) (m matrix, ok bool) {
	m = identity
	for _, call := range function().FindAllStringSubmatch(strings.ToLower(text), -1) {
		var v matrix
		arguments := quantity().FindAllStringSubmatch(call[2], len(v))
		for i, a := range arguments {
			whole := of.width
			if i == 1 || call[1] == "translatey" {
				whole = of.height
			}
			if strings.HasPrefix(call[1], "scale") {
				whole = 1
			}
			v[i] = cmp.Or(float64(length(a[1], 0)*degreesPer[a[2]]), length(a[0], whole))
		}
		if len(arguments) == 1 && call[1] == "scale" {
			v[1] = v[0]
		}
		sin, cos := math.Sincos(v[0] * math.Pi / 180)
		sin, cos = float64(float32(sin)), float64(float32(cos)) // Processors differ in the last digits.
		next, known := map[string]matrix{
			"matrix": v, "rotate": matrix{cos, sin, -sin, cos}.about(v[1], v[2]), "skewx": {1, 0, sin / cos, 1}, "skewy": {1, sin / cos, 0, 1},
			"translate": shift(v[0], v[1]), "translatex": shift(v[0], 0), "translatey": shift(0, v[0]),
			"scale": scaling(v[0], v[1]), "scalex": scaling(v[0], 1), "scaley": scaling(1, v[0]),
		}[call[1]]
		if !known {
			return identity, false
		}
		m = m.times(next)
	}
	return m, true
}

var sides = map[string]string{"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}

// transformAbout applies a transform-origin too.
func transformAbout(transform, origin string, of box) (matrix, bool) {
	words := append(fields(strings.ToLower(origin)), "center", "center")
	x, y := words[0], words[1]
	if x == "top" || x == "bottom" || y == "left" || y == "right" {
		x, y = y, x
	}
	m, ok := transformOf(transform, of)
	return m.about(of.x+length(cmp.Or(sides[x], x), of.width), of.y+length(cmp.Or(sides[y], y), of.height)), ok
}

// fit returns the transform of an element's viewBox into a port.
func fit(n *node, port box) matrix {
	view, aspect := viewBox(n), n.attributes["preserveAspectRatio"]
	if view.width == 0 {
		return shift(port.x, port.y)
	}
	x, y := port.width/view.width, port.height/view.height
	if strings.Contains(aspect, "slice") {
		x, y = max(x, y), max(x, y)
	} else if !strings.Contains(aspect, "none") {
		x, y = min(x, y), min(x, y)
	}
	align := func(axis string, spare float64) float64 {
		switch {
		case strings.Contains(aspect, axis+"Min"):
			return 0
		case strings.Contains(aspect, axis+"Max"):
			return spare
		}
		return spare / 2
	}
	left, top := align("x", port.width-float64(view.width*x)), align("Y", port.height-float64(view.height*y))
	return shift(port.x+left, port.y+top).times(scaling(x, y)).times(shift(-view.x, -view.y))
}

// placeOf reads x, y, width and height, whose percentages are of a view.
func placeOf(n *node, view box) box {
	a := n.attributes
	return box{length(a["x"], view.width), length(a["y"], view.height), length(a["width"], view.width), length(a["height"], view.height)}
}

// boundsOf knows only the shapes that state their bounds.
func boundsOf(n *node, view box) (b box, ok bool) {
	switch a := n.attributes; n.tag {
	case "rect", "image":
		b = placeOf(n, view)
	case "circle", "ellipse":
		x, y := length(cmp.Or(a["r"], a["rx"]), view.width), length(cmp.Or(a["r"], a["ry"]), view.height)
		b = box{length(a["cx"], view.width) - x, length(a["cy"], view.height) - y, 2 * x, 2 * y}
	}
	return b, b.width > 0 && b.height > 0
}
