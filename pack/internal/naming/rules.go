package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// applyRules applies the config's animation rules, and leaves the animations in order.
func (p *planner) applyRules() {
	rules := p.options.AnimationRules
	// Definitions come first, so that a match reaches them wherever it stands.
	room := spec.MaxAtlasSteps
	for i := range rules {
		if rules[i].Name != "" {
			room -= p.define(&rules[i], room)
		}
		if room < 0 {
			p.fail(spec.Problem{Line: rules[i].Line, Message: fmt.Sprintf(
				"the animation rules list more than %d frames, the limit for one atlas; shorten them", spec.MaxAtlasSteps)})
			return
		}
	}
	slices.SortFunc(p.Animations, func(a, b spec.Animation) int { return strings.Compare(a.Name, b.Name) })
	for n, r := range rules {
		matched := false
		pattern := spritename.Normal(r.Name + r.Match)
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
				a.Next = spritename.Normal(r.Next)
			}
		}
		if !matched {
			p.Unmatched = append(p.Unmatched, n)
		}
	}
	for _, a := range p.Animations {
		if a.Next != "" && !p.taken(a.Next) {
			p.Warnings = append(p.Warnings, spec.Problemf(p.root,
				"the animation %q has next = %q, but no animation has that name; check its spelling", a.Name, a.Next))
		}
	}
}

// define adds the animation that a rule spells out, in place of any other of its name, and returns
// its length. It gives up once that is past room.
func (p *planner) define(rule *spec.AnimationRule, room int) int {
	a := spec.Animation{Name: spritename.Normal(rule.Name)}
	frames := resolver{planner: p, rule: rule}
	for _, item := range rule.Frames {
		keys, err := frames.keysOf(spritename.Normal(item))
		if err != nil {
			p.fail(spec.Problem{Line: rule.Line, Message: fmt.Sprintf("the animation %q %v", a.Name, err)})
		}
		a.Frames = append(a.Frames, keys...)
		if len(a.Frames) > room {
			break
		}
	}
	if p.taken(a.Name) {
		p.Animations = slices.DeleteFunc(p.Animations, func(b spec.Animation) bool { return b.Name == a.Name })
	}
	p.origins[a.Name] = 0
	p.Animations = append(p.Animations, a)
	return len(a.Frames)
}
