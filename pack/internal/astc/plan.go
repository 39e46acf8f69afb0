package astc

import "github.com/packrat-build/packrat/pack/internal/linefit"

// weightChoices is the first and last precision that are worth trying, by the number of planes.
var weightChoices = [3][2]int{1: {1, 11}, 2: {0, 4}}

// The terms of a layout's error. Each subset has one for each form, which is what that form cannot express.
const (
	stepTerms = 0 // by the precision of the weights
	formTerms = weightPrecisions
	noTerm    = formTerms + 3*len(forms)
)

// menu is the layouts for one kind of split. Bits spent on weights are lost to the ends, so each
// strikes another balance.
type menu struct {
	first   int // among all layouts
	choices []linefit.Choice

	coarsest, finest int // precisions of the weights
}

// addMenu lists the layouts that the format allows. Fewer steps may fall closer to a block's pixels than more would.
func (t *formatTables) addMenu(subsets, planes int) {
	m := &t.menus[subsets][planes]
	m.first, m.coarsest = len(t.layouts), weightChoices[planes][0]
	for combination := range []int{1: 6, 2: 6 * 6, 3: 6 * 6 * 6}[subsets] {
		l := layout{subsets: subsets, planes: planes}
		choice := linefit.Choice{Terms: [4]uint8{0, uint8(noTerm), uint8(noTerm), uint8(noTerm)}}
		lowest, highest := 3, 0
		for subset := range subsets {
			f := forms[combination%len(forms)]
			l.forms[subset], choice.Terms[1+subset] = f, uint8(formTerms+subset*len(forms)+combination%len(forms))
			lowest, highest, combination = min(lowest, f.class()), max(highest, f.class()), combination/len(forms)
		}
		for l.weights = m.coarsest; l.weights <= weightChoices[planes][1]; l.weights++ {
			l.ends = l.endPrecision(t)
			if highest-lowest > 1 || l.ends == 0 {
				continue
			}
			choice.Terms[0], choice.Factor = uint8(stepTerms+l.weights), linefit.Noise(precisions[l.ends].values())
			t.layouts, m.choices = append(t.layouts, l), append(m.choices, choice)
			choice.Alike++
			m.finest = max(m.finest, l.weights)
		}
	}
}

// plan finds the most promising layouts for the fitted lines, and what each would add to their residual.
func (e *Encoder) plan(b *linefit.Batch, lanes linefit.Lanes, m *menu, plans *[2][linefit.Width]linefit.Ranked) {
	lines := b.Fitted()
	var sensitivity linefit.Floats
	for lane := range lanes.Each {
		for i := range lines {
			sensitivity[lane] += lines[i].Sensitivity[lane]
		}
		loose := b.Loose(lane)
		for subset := range b.Subsets {
			greyPenalty, shadedPenalty := float32(linefit.Impossible), float32(linefit.Impossible)
			if loose&^linefit.OnlyAlpha == 0 {
				greyPenalty, shadedPenalty = penalties(&lines[subset], lane)
			}
			noAlpha := opaquePenalty(&lines[subset], lane, loose)
			t := e.terms[formTerms+subset*len(forms):][:len(forms)]
			t[0][lane], t[1][lane], t[2][lane] = greyPenalty+noAlpha, shadedPenalty+noAlpha, noAlpha
			t[3][lane], t[4][lane], t[5][lane] = greyPenalty, shadedPenalty, 0
		}
	}
	terms := e.terms[stepTerms+m.coarsest : stepTerms+m.finest+1]
	clear(terms)
	for i := range lines {
		lines[i].AddStepErrors(lanes, e.tables.steps[m.coarsest:m.finest+1], terms)
	}
	e.terms.Choose(lanes, m.choices, &sensitivity, plans)
}

// opaquePenalty returns the error that is added if a line's ends must be opaque.
func opaquePenalty(l *linefit.Line, lane int, loose linefit.Color) float32 {
	switch {
	case l.Opaque(lane):
		return 0
	case (l.Pinned(lane, 0)|loose)&linefit.OnlyAlpha != 0:
		return linefit.Impossible
	}
	return max(l.Curves[1].Of(lane).Cost(255-l.Ideal[0][linefit.Alpha][lane], 255-l.Ideal[1][linefit.Alpha][lane]), 0)
}

// penalties returns the error that is added if a line's ends must be grey, or shades of one colour.
func penalties(l *linefit.Line, lane int) (grey, shaded float32) {
	lane &= linefit.Width - 1
	mul, c := linefit.Mul, l.Curves[0].Of(lane)
	lr, lg, lb := l.Ideal[0][0][lane], l.Ideal[0][1][lane], l.Ideal[0][2][lane]
	hr, hg, hb := l.Ideal[1][0][lane], l.Ideal[1][1][lane], l.Ideal[1][2][lane]
	grey = mul(c.Cost(lr-lg, hr-hg)+c.Cost(lg-lb, hg-hb)+c.Cost(lb-lr, hb-hr), 1.0/3)

	x, y, z := mul(lr, hg)-mul(lg, hr), mul(lg, hb)-mul(lb, hg), mul(lb, hr)-mul(lr, hb)
	apart := mul(x, x) + mul(y, y) + mul(z, z)
	shown := c.Cost(lr, hr) + c.Cost(lg, hg) + c.Cost(lb, hb)
	shaded = mul(apart, mul(c.Low, c.High)-mul(c.Both, c.Both)) / max(shown, 1.0/1024)
	return max(grey, 0), max(shaded, 0)
}
