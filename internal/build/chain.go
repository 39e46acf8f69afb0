package build

import (
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/disk"
)

// linkChains notes which targets read a group's outputs, and drops those that go round in a circle.
func (p *Project) linkChains() {
	groupsAt := map[string][]*Target{}
	for _, t := range p.Targets {
		if t.Group != nil {
			groupsAt[t.RealOut] = append(groupsAt[t.RealOut], t)
		}
	}
	for _, t := range p.Targets {
		for dir := range disk.Upward(t.RealRoot) {
			t.Upstream = append(t.Upstream, groupsAt[dir]...)
		}
	}
	circular := map[*Target]bool{}
	for _, t := range p.Targets {
		if circle := circleOf(t, nil); circle != nil {
			circular[t] = true
			if circle[0] == t {
				p.Errors = append(p.Errors, p.problem(t.Line, "%s is made from its own outputs (%s); give one of them another `root` or `out`", t.Label, namesOf(circle)))
			}
		}
	}
	p.Targets = slices.DeleteFunc(p.Targets, func(t *Target) bool { return circular[t] })
}

// circleOf returns a chain from t that leads back into itself, less the part before it does so.
// It sets the Level of each target on the way that has none behind it.
func circleOf(t *Target, chain []*Target) []*Target {
	if at := slices.Index(chain, t); at >= 0 {
		return append(slices.Clip(chain[at:]), t)
	}
	if t.Level > 0 {
		return nil
	}
	level := 0
	for _, up := range t.Upstream {
		if circle := circleOf(up, append(chain, t)); circle != nil {
			return circle
		}
		level = max(level, up.Level+1)
	}
	t.Level = level
	return nil
}

func namesOf(targets []*Target) string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name
	}
	return strings.Join(names, " from ")
}

// addIndexes adds the targets that come after all the others. While there are errors some of those
// may be missing, so an index is left as it is.
func (p *Project) addIndexes() {
	if len(p.Errors) > 0 {
		return
	}
	others, level := slices.Clone(p.Targets), 0
	for _, t := range others {
		level = max(level, t.Level+1)
	}
	for _, x := range p.Indexes() {
		t := p.indexTarget(x)
		t.Upstream, t.Level = others, level
		p.Targets = append(p.Targets, t)
	}
}

// Downstream returns the targets that are made from the outputs of the one with an ID.
func (p *Project) Downstream(id string) []*Target { return p.downstream[id] }
