package config

import (
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestMistakesInSourceKeys(t *testing.T) {
	for keys, want := range map[string]string{
		`rename = {from = '*.png', to = ''}`:     "it is no glob",
		`rename = {from = '(a)', to = '$1_x'}`:   `uses the group "1_x"`,
		`rename = {from = '(a)', to = '${2}'}`:   `uses the group "2"`,
		`rename = {from = '(a)', to = '\1'}`:     "write ${1}",
		`rename = {from = 'a'}`:                  "needs to",
		`rename = {to = 'a'}`:                    "needs from",
		`rename = {from = "\b", to = 1}`:         "control character",
		`from = 'a'`:                             "[[atlas.rename]]",
		`also_read = ['psd', 'sheet']`:           `did you mean "sheets"`,
		`trim = 'crops'`:                         `or "crop"`,
		`sprite = {match = 'a', turn = 45}`:      "90, 180 or 270",
		`sprite = {match = 'a', split = 'tags'}`: "layers, slices",
		`sprite = {match = 'a', split = 'slices', grid = {rows = 1, columns = 2}}`: "keep one",
	} {
		_, err := loadText(t, hero+keys)
		mentions(t, err, ":3: ", want)
	}
}

func TestRenameRulesOfDefaultsComeFirst(t *testing.T) {
	p := project(t, `defaults = {prefix = "x", rename = {from = " ", to = "_"}}
		[[atlas]]
		root = "a"
		rename = {from = '(?P<side>l|r)_(\d)', to = '$$${2}\${side}'}
		[[atlas]]
		root = "b"
		prefix = ""`)
	atlases, _, _, _ := p.Targets()
	equal(t, []string{atlases[0].Renames.Apply("l 1"), atlases[1].Renames.Apply("l 1"), atlases[1].Prefix}, []string{"$1/l", "l_1", ""})
}

func TestAlsoReadAndArtThatIsPassedOver(t *testing.T) {
	a := first(t, project(t, hero+"also_read = ['.PSD']\nexclude = 'wip'\ninclude = ['**/*.{psd,kra,svg,json}']"))
	equal(t, a.AlsoRead, []string{spec.ReadPSD})
	equal(t, []bool{a.Takes("a.PSD"), a.Takes("a.kra"), a.Takes("a.json")}, []bool{true, false, false})
	mentions(t, a.PassedOver("a.kra"), `add "kra" to also_read`)
	mentions(t, a.Explain("a.SVG"), "skipped: it is an SVG drawing")
	mentions(t, a.Explain("a.json"), `add "sheets" to also_read`)
	mentions(t, a.Explain("wip/a.kra"), `skipped: it matches exclude "wip"`)
	for _, rel := range []string{"a.psd", "a.json", "a.txt", "a.ora", "wip/a.kra", ".a.svg"} {
		equal(t, a.PassedOver(rel), "")
	}
}

func TestExplainShowsEachStepOfAName(t *testing.T) {
	a := first(t, project(t, hero+`flatten = true
		prefix = "ui/"
		nine_patches = "any"
		sprite = {match = "*.ase", split = "slices"}
		[[atlas.rename]]
		from = "nothing"
		to = ""
		[[atlas.rename]]
		from = '\.still$'
		to = ""`))
	equal(t, a.Explain("menu/ok.9.still.ase")[1:], []string{
		`its name starts as "menu/ok.9.still", the path without its extension`,
		`a rename rule (packrat.toml:10) changes the name to "menu/ok.9"`,
		`flatten (packrat.toml:3) changes the name to "ok.9"`,
		`prefix (packrat.toml:4) changes the name to "ui/ok.9"`,
		`the name ends in .9, so nine_patches (packrat.toml:5) makes it the nine-patch "ui/ok"`,
	})
	mentions(t, a.Explain("hud.ase"), `start as "hud/SLICE"`, `"ui/SLICE"`)
	mentions(t, a.ExplainPart("hud.ase", "pause"), `"ui/pause"`)
}
