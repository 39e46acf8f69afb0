package config

import (
	"path"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestTakes(t *testing.T) {
	for _, c := range []struct{ keys, takes, skips string }{
		{"", "a.png|b/c.PNG|d.Aseprite|a b [c]/e.9.png", "._a.png|.git/a.png|x/__MACOSX/a.png|Thumbs.db|a.png~|a~.png|~$a.png|png|a.psd"},
		{"include = '*.png'", "a.png|a.PNG", "a.jpg|b/a.png"},
		{"include = '**/*.{PNG,jpg}'", "a.png|b/c/a.Png|a.JPG", "a.gif"},
		{`include = '.\ui\*.png'`, "ui/a.png", "a.png|ui/b/a.png"},
		{"include = ['ui', 'hud/']", "ui/a.png|hud/b/a.png", "uix/a.png|hud.png"},
		{"include = 'ui/*/'", "ui/a/b.png", "ui/a.png"},
		{"include = '{ui/menu,hud}/*'", "ui/menu/a.png|hud/a.png", "ui/a.png|hud/b/a.png"},
		{"include = 'ui [old]/[ab]*.png'", "ui [old]/a1.png", "ui [old]/c.png"},
		{`include = 'ui \[old\]/*.png'`, "ui [old]/a.png", "ui o/a.png"},
		{`include = 'ui\[old]\*.png'`, "ui/[old]/a.png", "ui/a.png"},
		{"include = '{old}/*'", "{old}/a.png|old/a.png", "new/a.png"},
		{"include = 'caf\u00e9/*'", "cafe\u0301/a.png", "cafe/a.png"},
		{"include = 'cafe\u0301/*'", "caf\u00e9/a.png", "cafe/a.png"},
		{"include = 'a[!x]b.png'", "a-b.png", "a/b.png"},
		{"exclude = ['wip', '**/_*']", "wip.png|a/wip/b.png", "wip/a.png|wip/b/c.png|a/_old/b.png|_a.png"},
		{"exclude = 'ui/*'", "ui/b/a.png", "ui/a.png"},
		{"exclude = '*/**'", "a.png", "b/a.png"},
		{"include = 'ui'\nexclude = 'ui/old/**/*'", "ui/a.png", "ui/old/a.png"},
	} {
		a := first(t, project(t, hero+c.keys))
		for want, rels := range map[bool]string{true: c.takes, false: c.skips} {
			for rel := range strings.SplitSeq(rels, "|") {
				if a.Takes(rel) != want || strings.HasPrefix(a.Explain(rel)[0], "included") != want || want && !a.Enters(path.Dir(rel)) {
					t.Errorf("%s: %s should be taken: %v; %v", c.keys, rel, want, a.Explain(rel))
				}
			}
		}
	}
}

func TestEntersSkipsWhatCannotHoldSources(t *testing.T) {
	a := first(t, project(t, hero+"include = ['ui', 'fx/*.png']\nexclude = 'ui/old/**'"))
	for dir, want := range map[string]bool{
		"": true, ".": true, "ui/a/b": true, "fx": true,
		"fx/a": false, "node_modules": false, "ui/old": false, "ui/old/a": false, "ui/.git/a": false,
	} {
		if a.Enters(dir) != want {
			t.Errorf("Enters(%q) is not %v", dir, want)
		}
	}
}

func TestTheUsualCaseDoesNotAllocate(t *testing.T) {
	a := first(t, project(t, hero))
	equal(t, testing.AllocsPerRun(10, func() { a.Enters("a/b"); a.Takes("a/b/cafe\u0301.PNG"); a.Sprite("a/b/c.png") }), 0.0)
}

func TestExplain(t *testing.T) {
	a := first(t, project(t, hero+"include = 'ui'\nexclude = '**/old*'\n[[atlas.sprite]]\nmatch = 'ui/p*'\ntrim = false\nextrude = 1"))
	equal(t, a.Explain("ui/p.png"), []string{`included: it matches include "ui" (packrat.toml:3)`, `sprite rule "ui/p*" (packrat.toml:6) sets trim, extrude`})
	equal(t, a.Explain("ui/old.png"), []string{`skipped: it matches exclude "**/old*" (packrat.toml:4)`})
	equal(t, a.Explain("a.png"), []string{`skipped: it matches nothing in include "ui" (packrat.toml:3)`})
}

func TestUnmatched(t *testing.T) {
	p := project(t, `defaults.sprite = [{match = "one.png", extrude = 1}, {match = "none.png", extrude = 1}]
		[[atlas]]
		root = "a"
		sprite = {match = "panel*.png", extrude = 1}
		[[atlas]]
		each = "levels/*"
		include = ["**/*.png", "*.gif"]`, "levels/b", "levels/c")
	atlases, _, _, _ := p.Targets()
	files := map[string][]string{"a": {"ui/panel.png"}, "b": {"one.png"}, "c": nil}
	equal(t, atlases[0].Unmatched(files["a"]).Error(),
		`packrat.toml:4: sprite rule "panel*.png" matches no file in atlas "a"; did you mean "**/panel*.png"?`)
	equal(t, len(atlases[2].Unmatched(nil)), 0)
	shared := p.Unmatched(atlases, files)
	equal(t, len(shared), 2)
	mentions(t, shared, `:1: sprite rule "none.png"`, `:7: include "*.gif"`)
	delete(files, "c")
	equal(t, len(p.Unmatched(atlases, files)), 0)
}

func TestFingerprint(t *testing.T) {
	const rule = "animation = {match = 'a', fps = 2}\n"
	equal(t, first(t, project(t, hero+rule)).Fingerprint(),
		first(t, project(t, "\n\n[[atlas]]\nroot = 'x/hero'\nout = 'y'\nmax_pages = 1\nmax_bytes = 5\n"+rule)).Fingerprint())
	seen := map[spec.Key]string{}
	for _, keys := range []string{
		"", rule, "name = 'b'", "trim = false", "rotate = true", "extrude = 1", "padding = 1", "include = 'a'", "exclude = 'a'",
		"sprite = {match = 'a', trim = true}", "sprite = {match = 'b', trim = true}", "sprite = {match = 'a', trim = false}",
		"sprite = {match = 'a', layers = []}", "sprite = {match = 'a', layers = 'a'}", "sprite = {match = 'a', pivot = [0, 0]}",
	} {
		key := first(t, project(t, hero+keys)).Fingerprint()
		if other, ok := seen[key]; ok {
			t.Errorf("%q and %q have one fingerprint", keys, other)
		}
		seen[key] = keys
	}
}

// FuzzGlob checks that skipping a folder never hides a file, and that a plain glob takes at
// least what doublestar says it matches.
func FuzzGlob(f *testing.F) {
	f.Add("a/**/b/*.png", "a/x/b/b/c")
	f.Add("{a,b/c}/?*", "b/c/d")
	f.Add(`a\[b]/`, "a/[b]/c")
	f.Fuzz(func(t *testing.T, pattern, stem string) {
		rel := path.Clean("/" + stem + ".png")[1:]
		globs := new(decoder).globs(&value{kind: kindString, text: pattern})
		if globs == nil || !new(Atlas).Takes(rel) {
			return
		}
		for _, a := range []*Atlas{{include: globs}, {exclude: globs}} {
			for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
				if a.Takes(rel) && !a.Enters(dir) {
					t.Errorf("%q takes %q but does not enter %q", pattern, rel, dir)
				}
			}
		}
		plain := strings.Trim(pattern+rel, "abcdgnpx./*?") == "" && !strings.HasSuffix(pattern, "**") && !strings.HasSuffix(pattern, "/")
		if plain && doublestar.MatchUnvalidated(pattern, rel) && !globs[0].fits(rel) {
			t.Errorf("%q misses %q", pattern, rel)
		}
	})
}

func BenchmarkTakes(b *testing.B) {
	for name, keys := range map[string]string{"default": "", "globs": "include = '**/*.png'\nexclude = '**/wip'"} {
		a := first(b, project(b, hero+keys))
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				a.Takes("enemies/forest/goblin/run_12.png")
			}
		})
	}
}
