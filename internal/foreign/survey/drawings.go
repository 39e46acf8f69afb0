package survey

import (
	"image"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/resvg"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// measure returns the size of a picture or a drawing, or zero.
func measure(file string) image.Point {
	if !spec.IsDrawing(file) {
		return draft.Measure(file)
	}
	data, _, _ := disk.Read(file, spec.MaxFileBytes)
	return pack.DrawingSize(data)
}

// withoutStrayDrawings leaves out the SVG files in folders of other art if resvg is not installed,
// so that a stray one does not keep an atlas from building.
func (s *surveyor) withoutStrayDrawings(sprites []picture) []picture {
	if resvg.IsInstalled() {
		return sprites
	}
	lead := map[string]int{} // of drawings over other pictures, by folder
	for _, p := range sprites {
		if spec.IsDrawing(p.path) {
			lead[path.Dir(p.path)]++
		} else {
			lead[path.Dir(p.path)]--
		}
	}
	return slices.DeleteFunc(slices.Clone(sprites), func(p picture) bool {
		isStray := spec.IsDrawing(p.path) && lead[path.Dir(p.path)] < 0
		if isStray {
			s.omit(p.path, "SVG, which needs the program resvg")
		}
		return isStray
	})
}

// lacksResvg reports whether the config needs the program, and it is not installed.
func (s *surveyor) lacksResvg() bool {
	return !resvg.IsInstalled() && slices.ContainsFunc(s.proposals, func(p *proposal) bool { return slices.ContainsFunc(p.sources, spec.IsDrawing) })
}
