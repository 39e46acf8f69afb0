package sheet

import (
	"fmt"
	"maps"
	"math"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

// framePoints is one entry of a document's "points".
type framePoints struct {
	key    string
	frame  int // -1 when the key is neither a name nor a number
	points spec.Points
}

// farthestPoint keeps a point finite at every scale.
const farthestPoint = 1e9

// points reads the named points of frames. A frame goes by its name or, failing that, its number.
func (p *parser) points(v *value) {
	for _, item := range v.children {
		if !p.object(item, fmt.Sprintf("%.80q in \"points\"", item.key)) {
			continue
		}
		entry := framePoints{key: item.key, frame: -1, points: spec.Points{}}
		if position, named := p.names[norm.NFC.String(item.key)]; named {
			entry.frame = position
		} else if n, ok := arrayIndex(item.key); ok && n <= spec.MaxFileFrames {
			entry.frame = p.position(int(n))
		}
		for _, point := range item.children {
			what := fmt.Sprintf("point %.80q of frame %.80q", point.key, item.key)
			if p.object(point, what) {
				entry.points[norm.NFC.String(point.key)] = spec.Position{X: p.coordinate(point, "x", what), Y: p.coordinate(point, "y", what)}
			}
		}
		p.doc.points = append(p.doc.points, entry)
	}
}

func (p *parser) coordinate(point *value, axis, what string) float64 {
	v := point.get(axis)
	if v == nil {
		p.addf(point.line, `%s has no %q; a point needs "x" and "y"`, what, axis)
		return 0
	}
	n, ok := v.number()
	if !ok || math.Abs(n) > farthestPoint {
		p.addf(v.line, "%q of %s is %s; it must be a number of pixels", axis, what, v)
	}
	return n
}

// addPoints gives the frames of s their points, and warns once of entries that name no frame.
func (d *Document) addPoints(s *Sheet) {
	warned := false
	for _, entry := range d.points {
		if entry.frame < 0 || entry.frame >= len(s.Frames) {
			if !warned {
				s.Warnings = append(s.Warnings, fmt.Sprintf(
					`"points" lists %.80q, which is no frame of this sheet, so it is left out; correct the name or the number`, entry.key))
			}
			warned = true
			continue
		}
		if len(entry.points) == 0 {
			continue
		}
		f := &s.Frames[entry.frame]
		if f.Points == nil {
			f.Points = &spec.Points{}
		}
		maps.Copy(*f.Points, entry.points)
	}
}
