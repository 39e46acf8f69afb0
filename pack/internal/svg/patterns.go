package svg

import (
	"fmt"
	"math"
)

// resvg rounds a pattern's tile to whole pixels, which changes its period, and far from its origin shifts
// it altogether. It also loses the clipped or translucent parts of a tile that is much larger than the
// canvas. So a shape gets a pattern of its own, which starts at the canvas's corner, and whose tile holds as
// many repeats as come to whole pixels.

// tiling is a pattern as one shape has it.
type tiling struct {
	pattern  *node
	toCanvas matrix
	bounds   box // of the shape, if the pattern depends on them
}

// retile returns the id of the pattern that stands for another on a shape, or "" if that one stays.
func (s *showing) retile(pattern, shape *node, at place) (id string) {
	content := s.inherit(pattern)
	if s.check(pattern); content == nil {
		return ""
	}
	content = s.check(content)
	t := tiling{pattern: pattern, toCanvas: at.toCanvas}
	tile, toTile := placeOf(pattern, at.view), identity
	bounds, hasBounds := boundsOf(shape, at.view)
	isRelative := pattern.attributes["patternUnits"] != "userSpaceOnUse"
	if isRelative {
		part := placeOf(pattern, box{width: 1, height: 1})
		if part.x == 0 && part.y == 0 && min(part.width, part.height) >= 1 && pattern.attributes["patternTransform"] == "" {
			return "" // It does not repeat. That is how Figma fills a shape with a picture.
		}
		t.bounds, at.isLost = bounds, at.isLost || !hasBounds
		tile = box{dot(part.x, bounds.width, bounds.x, 1), dot(part.y, bounds.height, bounds.y, 1), part.width * bounds.width, part.height * bounds.height}
	}
	if viewBox(pattern).width > 0 {
		toTile = fit(pattern, box{width: tile.width, height: tile.height})
	} else if pattern.attributes["patternContentUnits"] == "objectBoundingBox" {
		t.bounds, at.isLost = bounds, at.isLost || !hasBounds
		toTile = scaling(bounds.width, bounds.height)
	}
	if !at.isLost && s.made[t] == "" {
		s.made[t] = s.repeat(t, content, tile, toTile, at.shown)
	}
	if at.isLost {
		s.warnOf(pattern, "it lies in another pattern, marker or picture, or is sized by the bounds of a path")
		return ""
	}
	return s.made[t]
}

func (s *showing) warnOf(pattern *node, cause string) {
	s.warn(fmt.Sprintf("resvg rounds the pattern %.60q to whole pixels, so its spacing may be off, since %s; convert it to paths", unescape(pattern.attributes["id"]), cause))
}

// repeat adds the pattern for a tiling, and returns its id.
func (s *showing) repeat(t tiling, content *node, tile box, toTile matrix, shown box) (id string) {
	transform, _ := transformOf(t.pattern.attributes["patternTransform"], box{})
	transform = transform.times(shift(tile.x, tile.y))
	m := t.toCanvas.times(transform)
	// These are the pixels that resvg gives a tile for each of its units.
	scaleX, scaleY := math.Sqrt(dot(m[0], m[0], m[2], m[2])), math.Sqrt(dot(m[1], m[1], m[3], m[3]))
	fromCanvas := scaling(scaleX, scaleY).times(m.inverse())
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, corner := range [][2]float64{{0, 0}, {shown.width, 0}, {0, shown.height}, {shown.width, shown.height}} {
		x, y := fromCanvas.apply(corner[0], corner[1])
		left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
	}
	if !(tile.width > 0 && tile.height > 0 && right-left+bottom-top < 4*maxLength) {
		return "" // It has no area, or next to none.
	}
	width, columns := edges(left, right-left, tile.width*scaleX)
	height, rows := edges(top, bottom-top, tile.height*scaleY)
	cost := len(columns) * len(rows) * (content.size() + 3)
	if s.count+cost > maxShown/2 {
		s.warnOf(t.pattern, "it has too many repeats to place one by one")
		return ""
	}
	s.count += cost
	clip := s.add(element("clipPath").holding(element("rect", "width", figure(tile.width), "height", figure(tile.height))))
	one := s.add(element("g", "clip-path", "url(#"+clip+")").holding(element("g", "transform", toTile.String()).holding(content.children...)))
	whole := content.with("patternTransform", transform.times(shift(left/scaleX, top/scaleY)).String()).holding()
	for _, name := range []string{"href", "x", "y", "viewBox", "patternContentUnits"} {
		whole.set(name, "")
	}
	whole.set("patternUnits", "userSpaceOnUse")
	whole.set("width", figure(width/scaleX))
	whole.set("height", figure(height/scaleY))
	for j, y := range rows[1:] {
		for i, x := range columns[1:] {
			cell := matrix{(x - columns[i]) / tile.width, 0, 0, (y - rows[j]) / tile.height, columns[i], rows[j]}
			whole.children = append(whole.children, element("use", "href", "#"+one, "transform", scaling(1/scaleX, 1/scaleY).times(cell).String()))
		}
	}
	return s.add(whole)
}

// edges returns the length of a tile that serves for a stretch of pixels, and where its repeats meet.
// They meet between pixels, since two soft edges would leave a seam.
func edges(start, stretch, period float64) (length float64, at []float64) {
	const drift = 0.25 // in pixels, over the whole stretch
	period = max(period, 1)
	offset := math.Mod(math.Mod(start, period)+period, period)
	length = math.Ceil(stretch)
	for n := 1.0; n*period < stretch; n++ {
		if exact := float64(n * period); math.Abs(math.Round(exact)-exact)*stretch/exact <= drift {
			length, period = math.Round(exact), math.Round(exact)/n
			break
		}
	}
	for i := 0.0; len(at) == 0 || at[len(at)-1] < length; i++ {
		at = append(at, math.Floor(float64(i*period)-offset+0.5))
	}
	return length, at
}

// size counts an element and those within it.
func (n *node) size() int {
	count := min(1, len(n.tag))
	for _, child := range n.children {
		count += child.size()
	}
	return count
}
