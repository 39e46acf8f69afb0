package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/packrat-build/packrat/internal/spec"
)

// applyRules applies the config's animation rules, and leaves the animations in order.
func (p *planner) applyRules() {
	rules := p.options.AnimationRules
	// Definitions come first, so that a match reaches them wherever it stands.
	for _, r := range rules {
		if r.Name != "" {
			p.define(r)
		}
	}
	slices.SortFunc(p.Animations, func(a, b spec.Animation) int { return strings.Compare(a.Name, b.Name) })
	for n, r := range rules {
		matched := false
		pattern := Normal(r.Name + r.Match)
		for i := range p.Animations {
			a := &p.Animations[i]
			if a.Name != pattern && (r.Name != "" || !doublestar.MatchUnvalidated(pattern, a.Name)) {
				continue
			}
			matched = true
			if r.FPS > 0 {
				a.FPS, a.Durations = r.FPS, nil
			}
			if r.Loop != nil {
				a.Loop = r.Loop
			}
			if r.Next != "" {
				a.Next = Normal(r.Next)
			}
		}
		if !matched {
			p.Unmatched = append(p.Unmatched, n)
		}
	}
	for _, a := range p.Animations {
		if _, known := p.origins[a.Next]; a.Next != "" && !known {
			p.Warnings = append(p.Warnings, spec.Problemf(p.root,
				"the animation %q has next = %q, but no animation has that name; check its spelling", a.Name, a.Next))
		}
	}
}

// define adds the animation that r spells out, in place of any other of its name.
func (p *planner) define(r spec.AnimationRule) {
	a := spec.Animation{Name: Normal(r.Name)}
	for _, key := range r.Frames {
		key = Normal(key)
		if _, ok := p.Position[key]; !ok {
			p.errs = append(p.errs, spec.Problem{Line: r.Line, Message: fmt.Sprintf(
				"the animation %q lists the frame %q, which the atlas %q does not have; `packrat why FILE` shows a file's keys",
				a.Name, key, p.options.Name)})
		}
		a.Frames = append(a.Frames, key)
	}
	if _, taken := p.origins[a.Name]; taken {
		p.Animations = slices.DeleteFunc(p.Animations, func(b spec.Animation) bool { return b.Name == a.Name })
	}
	p.origins[a.Name] = 0
	p.Animations = append(p.Animations, a)
}
