package build

import (
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestJudge(t *testing.T) {
	const over, warned = "max_pages = 1\nmax_bytes = 99", "scanned drawn"
	result := &graph.Result{Pages: 2, Outputs: []spec.Output{{Size: 60}, {Size: 40}}, Warnings: spec.Problems{{Message: "drawn"}}}
	for name, c := range map[string]struct {
		keys           string
		strict, save   bool
		errs, warnings string // a word of each
	}{
		"no budgets":      {warnings: warned},
		"just within":     {keys: "max_pages = 2\nmax_bytes = 100", warnings: warned},
		"a page over":     {keys: "max_pages = 1", errs: "max_pages", warnings: warned},
		"a byte over":     {keys: "max_bytes = 99", errs: "max_bytes", warnings: warned},
		"strict":          {strict: true, errs: warned},
		"strict and over": {keys: over, strict: true, errs: "max_pages max_bytes " + warned},
		"a save":          {keys: over, save: true, warnings: warned + " max_pages max_bytes"},
		"a strict save":   {keys: over, save: true, strict: true, warnings: warned + " max_pages max_bytes"},
	} {
		j := newFixture(t, heroAtlas+c.keys).job()
		j.session.Strict, j.session.IsSave, j.Report.Warnings = c.strict, c.save, spec.Problems{{Message: "scanned"}}
		errs := spec.ProblemsOf("", j.judge(result))
		says := func(p spec.Problem, word string) bool { return strings.Contains(p.Message, word) }
		if !slices.EqualFunc(errs, strings.Fields(c.errs), says) || !slices.EqualFunc(j.Report.Warnings, strings.Fields(c.warnings), says) {
			t.Errorf("%s: got the errors %q and the warnings %q", name, errs, j.Report.Warnings)
		}
	}
}
