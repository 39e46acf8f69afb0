package config

import (
	"strings"
	"testing"
)

func TestAGroupLeavesOutSavesInProgress(t *testing.T) {
	for _, c := range []struct{ keys, takes, skips string }{
		{"", "a.json|tmp|a.tmpl|tmp/1.2|a.tmp.json", "a.json.tmp|b/a.json.tmp.41.1700000000|a.json___jb_tmp___|a.json___jb_old___|a.json.crswap|a.json~"},
		{"include = 'maps'", "maps/a.json", "maps/a.json.tmp"},
		{"include = ['**', 'terrain/*.{tmp,pal}']", "a.json|terrain/a.tmp", "a.json.tmp|terrain/a.crswap"},
	} {
		_, groups, _, errs := project(t, "[[files]]\nroot = 'data'\n"+c.keys).Targets()
		must(t, errs.Err())
		g := groups[0]
		for want, rels := range map[bool]string{true: c.takes, false: c.skips} {
			for rel := range strings.SplitSeq(rels, "|") {
				if g.Takes(rel) != want || strings.HasPrefix(g.Explain(rel)[0], "included") != want {
					t.Errorf("%s: %s should be taken: %v; %v", c.keys, rel, want, g.Explain(rel))
				}
			}
		}
	}
}
