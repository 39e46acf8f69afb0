package survey

import (
	"cmp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// keepDensity has a table that takes over from another tool give sprites the size that they had.
// Those tools read no density in a source's name, and PixiJS draws by the scale that a sheet states.
func (s *surveyor) keepDensity(p *proposal) {
	a := p.table()
	scales, _ := a.Get("scales").([]float64)
	if len(p.sheets) > 0 && len(scales) < 2 && a.Get("density") == nil && strings.HasPrefix(p.sheets[0].Format, "json-") {
		density := p.sheets[0].Scale
		if len(scales) == 1 {
			density /= scales[0]
		}
		a.SetIf(density != 1 && density >= spec.MinDensity && density <= spec.MaxDensity, "density", density)
	}
	density, _ := a.Get("density").(float64)
	isMisread := func(picture picture) bool {
		rel, _ := draft.Below(a.Root, picture.path)
		marked, _ := spec.CutDensityMark(rel)
		return marked != 0 && marked != cmp.Or(density, 1) && a.Takes(rel)
	}
	if !a.IsFiles && slices.ContainsFunc(below(a.Root, s.pictures), isMisread) {
		a.Sprite([]string{"**/*@*x*"}, "density", cmp.Or(density, 1))
	}
}
