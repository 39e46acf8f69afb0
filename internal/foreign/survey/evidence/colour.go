package evidence

import (
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/likeness"
	"github.com/packrat-build/packrat/internal/spec"
)

// matchColours finds which sources the old packer converted to sRGB, if any is in another space. They
// were matched as they are stored, and count as converted only if that is clearly nearer to the sheet.
func (m *Match) matchColours() {
	var tagged []*pair
	needed := map[string]bool{}
	for _, p := range m.matched() {
		if setting := p.source.look().convertedBy; setting != "" {
			tagged, needed[setting] = append(tagged, p), true
		}
	}
	if needed[spec.ColorAuto] {
		m.color = spec.ColorStored
	}
	for _, setting := range []string{spec.ColorAuto, spec.ColorSRGB} {
		if !needed[setting] {
			continue
		}
		converted := m.redraw(tagged, setting)
		var before, after float64
		for i, p := range tagged {
			before, after = before+mismatch(p.packed, p.drawn), after+mismatch(p.packed, converted[i])
		}
		if 2*after >= before {
			continue
		}
		m.color = setting
		for i, p := range tagged {
			p.drawn, p.weight = converted[i], weigh(p.packed, converted[i])
		}
	}
}

// redraw returns what some frames' sources show under a value of the key `color`.
func (m *Match) redraw(pairs []*pair, setting string) []*likeness.Print {
	sources := map[*source]*source{}
	for _, p := range pairs {
		sources[p.source] = m.library.newSource(p.source.path, m.layers, setting)
	}
	prints := make([]*likeness.Print, len(pairs))
	parallel.For(len(pairs), func(i int) {
		p := pairs[i]
		prints[i] = p.drawn
		if frames := sources[p.source].look().frames; p.at < len(frames) {
			prints[i] = frames[p.at]
		}
	})
	return prints
}

func mismatch(packed, drawn *likeness.Print) float64 {
	if packed.Hash == drawn.Hash && packed.Size != drawn.Size { // It was cropped.
		return 0
	}
	return packed.Distance(&drawn.Glance)
}

// KeepColours gives a table the value of `color` under which the game looks as it does now.
func (m *Match) KeepColours(a *draft.Atlas) {
	a.SetIf(m.color != "" && m.color != spec.ColorAuto, "color", m.color)
}
