package config

import (
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// settleAlpha leaves out the bleed, which is the default, where nothing could sample it.
func (d *decoder) settleAlpha(b *block) {
	if !b.has("alpha") && (b.isNeverFiltered() || d.isAlwaysPremultiplied(b)) {
		b.Alpha = spec.AlphaClear
	}
}

func (b *block) isNeverFiltered() bool {
	if slices.ContainsFunc(b.rules, func(rule *spriteRule) bool { return isSetTo(rule.Filter, spec.FilterLinear) }) {
		return false
	}
	shrinking, enlarging, _ := strings.Cut(b.LibGDXFilter, ",")
	return b.Filter == spec.FilterNearest && (shrinking == "" || shrinking == "Nearest" && enlarging == "Nearest")
}

// isAlwaysPremultiplied reports whether every engine that the atlas is written for is known to blend
// its pages as premultiplied.
func (d *decoder) isAlwaysPremultiplied(b *block) bool {
	needed := spec.PremultipliesPictures
	if b.Block() > 1 {
		needed = spec.PremultipliesAlways
	}
	formats := slices.DeleteFunc(d.listed(b), func(f spec.Format) bool { return f.NamesOnly })
	return len(b.templates) == 0 && len(formats) > 0 &&
		!slices.ContainsFunc(formats, func(f spec.Format) bool { return f.Premultiplies < needed })
}
