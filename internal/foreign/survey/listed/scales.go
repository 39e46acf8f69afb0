package listed

import (
	"slices"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// SetScales sets an atlas's scales, and what the names of each one's files end in.
// Call it after WriteTo, with a name that has no suffix.
func SetScales(a *draft.Atlas, scales []float64, suffixes []string) {
	usual := slices.EqualFunc(scales, suffixes, func(scale float64, suffix string) bool { return suffix == spec.DensityMark(scale) })
	a.SetIf(!usual || !slices.Equal(scales, []float64{1}), "scales", scales)
	a.SetIf(!usual, "scale_suffixes", suffixes)
	AddToSheet(a, suffixes[0])
}

// AddToSheet puts a suffix at the end of the sheet's name, if that is known.
func AddToSheet(a *draft.Atlas, suffix string) {
	if stem := draft.Stem(a.Sheet); a.Sheet != "" {
		a.Sheet = stem + suffix + a.Sheet[len(stem):]
	}
}
