package build

import (
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// linkChains notes which targets read a group's outputs, and drops those that go round in a circle.
func (p *Project) linkChains() {
	groupsAt := map[string][]*Target{}
	for _, t := range p.Targets {
		if t.Kind.HandsOn {
			groupsAt[t.RealOut] = append(groupsAt[t.RealOut], t)
		}
	}
	for _, t := range p.Targets {
		for dir := range disk.Upward(t.RealRoot) {
			t.Feeders = append(t.Feeders, groupsAt[dir]...)
		}
		t.Upstream = slices.Clone(t.Feeders)
	}
	p.linkDependencies()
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

// linkDependencies puts before each target those whose outputs its program or its fonts may read. It may
// as well read the user's files beside them, so a link that would close a circle is left out.
func (p *Project) linkDependencies() {
	byTable := map[int][]*Target{}
	for _, t := range p.Targets {
		if t.Depends == nil && t.named == nil {
			continue
		}
		if _, known := byTable[t.Line]; !known {
			byTable[t.Line] = slices.DeleteFunc(slices.Clone(p.Targets), func(other *Target) bool { return !p.mayRead(t, other) })
		}
		for _, other := range byTable[t.Line] {
			if !slices.Contains(t.Upstream, other) && !other.reaches(t, map[*Target]bool{}) {
				t.Upstream = append(t.Upstream, other)
			}
		}
	}
}

// mayRead reports whether the dependencies of a target lead into the output folder of a target from
// another table.
func (p *Project) mayRead(t, other *Target) bool {
	if other.Line == t.Line {
		return false
	}
	return slices.ContainsFunc(other.Outs, func(out string) bool {
		if slices.ContainsFunc(t.named, func(file string) bool { return disk.Within(out, file) }) {
			return true
		}
		rel, inProject := disk.Below(p.Dir, out)
		return t.Depends != nil && inProject && t.Depends.LeadsInto(rel)
	})
}

// reaches reports whether t is the goal, or is made from it.
func (t *Target) reaches(goal *Target, seen map[*Target]bool) bool {
	if t == goal || seen[t] {
		return t == goal
	}
	seen[t] = true
	return slices.ContainsFunc(t.Upstream, func(up *Target) bool { return up.reaches(goal, seen) })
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
		t := p.indexTarget(x, p.intermediates(others, x.Base))
		t.Upstream, t.Level = others, level
		t.Outs, t.RealOuts = []string{t.Out}, []string{t.RealOut}
		p.Targets = append(p.Targets, t)
	}
}

// IndexTargets returns the config's indexes, even while errors keep them from Targets.
func (p *Project) IndexTargets() (targets []*Target) {
	for _, x := range p.Indexes() {
		targets = append(targets, p.indexTarget(x, nil))
	}
	return targets
}

// GeneratesTargets reports whether an `each` looks for its folders among the outputs of a group.
func (p *Project) GeneratesTargets() bool {
	outs := map[string]bool{}
	for _, t := range p.Targets {
		if t.Kind.HandsOn {
			outs[t.Out] = true
		}
	}
	if len(outs) == 0 {
		return false
	}
	for _, parent := range p.Parents() {
		for dir := range disk.Upward(parent) {
			if outs[dir] {
				return true
			}
		}
	}
	return false
}

// notePrograms marks the targets that cannot be built before a program has run.
func (p *Project) notePrograms() {
	byLevel := func(a, b *Target) int { return a.Level - b.Level }
	for _, t := range slices.SortedFunc(slices.Values(p.Targets), byLevel) {
		t.waitsForPrograms = t.RunsPrograms() || slices.ContainsFunc(t.Upstream, (*Target).WaitsForPrograms)
	}
}

// Downstream returns the targets that are made from the outputs of the one with an ID.
func (p *Project) Downstream(id string) []*Target { return p.downstream[id] }
