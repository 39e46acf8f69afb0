package font

import (
	"github.com/go-text/typesetting/font/cff"
	"github.com/go-text/typesetting/font/opentype"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
)

func (f *Font) readCFF() (outlines, error) {
	parsed, err := cff.Parse(f.tables["CFF "])
	return func(id glyphID) (shape.Path, error) {
		segments, _, err := parsed.LoadGlyph(id)
		return pathOf(segments), err
	}, err
}

func (f *Font) readCFF2() (outlines, error) {
	parsed, err := cff.ParseCFF2(f.tables["CFF2"])
	return func(id glyphID) (shape.Path, error) {
		segments, _, err := parsed.LoadGlyph(id, nil)
		return pathOf(segments), err
	}, err
}

func pathOf(segments []opentype.Segment) shape.Path {
	var path shape.Path
	var pen shape.Vec
	contour := make([]shape.Curve, 0, len(segments))
	for i, s := range segments {
		points := s.ArgsSlice()
		c := shape.Curve{Degree: len(points), Points: [4]shape.Vec{pen}}
		for j, p := range points {
			pen = shape.Vec{X: float64(p.X), Y: float64(p.Y)}
			c.Points[j+1] = pen
		}
		if s.Op == opentype.SegmentOpMoveTo {
			continue
		}
		contour = append(contour, c)
		if i+1 == len(segments) || segments[i+1].Op == opentype.SegmentOpMoveTo {
			path, contour = append(path, contour), contour[len(contour):]
		}
	}
	return path
}
