package build

import (
	"maps"
	"slices"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/spec"
)

// AllWarnings returns those that concern the project and no one target. They include the rules that
// fit nothing in any atlas that has them; an atlas's own sprite rules are in its report instead.
func (p *Project) AllWarnings(stateOf func(id string) State) spec.Problems {
	var atlases []*config.Atlas
	files := map[string][]string{}
	idle := map[int]string{} // by line
	used := map[int]bool{}
	for _, t := range p.Targets {
		if t.Atlas == nil {
			continue
		}
		atlases = append(atlases, t.Atlas)
		record := stateOf(t.ID).Record
		built := record != nil && record.Settings == t.Settings
		if built {
			files[t.Name] = PathsOf(record.Files.Slice())
		}
		for n, rule := range t.Atlas.AnimationRules {
			if built && slices.Contains(record.UnmatchedRules, n) {
				idle[rule.Line] = rule.Match
			} else {
				used[rule.Line] = true
			}
		}
	}
	warnings := slices.Concat(p.Warnings, p.Unmatched(atlases, files))
	for _, line := range slices.Sorted(maps.Keys(idle)) {
		if !used[line] {
			warnings = append(warnings, p.problem(line,
				"the animation rule %q matches no animation; names are relative to the root, with no number or extension", idle[line]))
		}
	}
	return warnings
}
