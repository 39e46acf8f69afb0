package build

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/spec"
)

// advise turns a note for each file of art that was not taken into one for the atlas.
func (m *atlasMaker) advise(j *Job) {
	j.Report.Warnings = append(j.Report.Warnings, m.Unmatched(j.inputs.Files.Paths())...)
	j.Report.Warnings = append(j.Report.Warnings, j.idleDepends()...)
	notes := j.Report.Notes
	for _, f := range j.State.Listing.Documents {
		if f.Foreign && !m.Reads(spec.ReadSheets) {
			notes = append(notes, spec.Problemf(path.Join(j.Target.ShownRoot, f.Path),
				`it is another tool's sheet; add "sheets" to also_read to pack its frames one by one`))
		}
	}
	if len(notes) > 1 {
		notes[0].Message += fmt.Sprintf(" (files passed over in this atlas: %d)", len(notes))
	}
	j.Report.Notes = notes[:min(1, len(notes))]
}

// AllWarnings returns those that concern the project and no one target. They include the rules that
// fit nothing in any atlas that has them; an atlas's own sprite rules are in its report instead.
func (p *Project) AllWarnings(stateOf func(id string) State) spec.Problems {
	var configs []*config.Atlas
	files := map[string][]string{}
	idle := map[int]string{} // by line
	used := map[int]bool{}
	for _, t := range p.Targets {
		m, isAtlas := t.maker.(*atlasMaker)
		if !isAtlas {
			continue
		}
		configs = append(configs, m.Atlas)
		record := stateOf(t.ID).Record
		built := record != nil && record.Settings == t.Settings
		if built {
			files[t.Name] = record.Files.Paths()
		}
		for n, rule := range m.AnimationRules {
			if built && slices.Contains(record.UnmatchedRules, n) {
				idle[rule.Line] = rule.Match
			} else {
				used[rule.Line] = true
			}
		}
	}
	warnings := slices.Concat(p.Warnings, p.Unmatched(configs, files))
	for _, line := range slices.Sorted(maps.Keys(idle)) {
		if !used[line] {
			warnings = append(warnings, p.problem(line,
				"the animation rule %q matches no animation; names are relative to the root, with no number or extension", idle[line]))
		}
	}
	return warnings
}
