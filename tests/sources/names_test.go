package sources_test

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// art returns a different picture under art/ for each path.
func art(paths ...string) testart.Tree {
	files := testart.Tree{}
	for i, path := range paths {
		files["art/"+path] = testart.PNG(testart.Sprite(4, 3, uint64(i)))
	}
	return files
}

// wantAnimations takes every animation as "name: key key ...", in order.
func wantAnimations(t *testing.T, p project, want ...string) {
	t.Helper()
	p.build()
	var got []string
	for _, a := range p.atlas("atlas.json").Animations {
		got = append(got, a.Name+": "+strings.Join(a.Frames, " "))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestNamesChangeInOrderBeforeGrouping(t *testing.T) {
	const rules = `flatten = true
prefix = "{atlas}/"
[[atlas.rename]]
from = ' \((\d+)\)$'
to = "_${1}"
[[atlas.rename]]
from = '^old/(\w+)$'
to = "${1}_old"
`
	files := art("a/walk (1).png", "b/walk (2).png", "old/ok.png", "ok.png")
	p := newProject(t, rules, files)
	wantAnimations(t, p, "hero/ok: hero/ok", "hero/ok_old: hero/ok_old", "hero/walk: hero/walk_0000 hero/walk_0001")
	if !testart.Same(p.atlas("atlas.json").Cut["hero/walk_0001"], decode(t, files["art/b/walk (2).png"])) {
		t.Error("the second frame is not the second file")
	}
	p.configure("keys = 'filename'\n" + rules)
	wantAnimations(t, p, "hero/ok: hero/ok.png", "hero/ok_old: hero/ok_old.png", "hero/walk: hero/walk_1.png hero/walk_2.png")
}

func TestNamesThatCannotBe(t *testing.T) {
	p := newProject(t, "flatten = true", art("a/ok.png", "b/ok.png"))
	wantProblems(t, p.attempt().Errors, "art/b/ok.png keep them apart with a rename rule")
	p.configure("prefix = 'x'\nrename = {from = '^a/.*', to = ''}")
	wantProblems(t, p.attempt().Errors, `art/a/ok.png its name becomes ""`)
	p.configure(strings.Repeat("[[atlas.rename]]\nfrom = '^b.*'\nto = '$0$0$0$0'\n", 40))
	wantProblems(t, p.attempt().Errors, "art/b/ok.png limit of 4096 bytes")
	p.configure("prefix = '" + strings.Repeat("x", 4096) + "'")
	wantProblems(t, p.attempt().Errors, "art/a/ok.png correct `prefix`", "art/b/ok.png correct `prefix`")
}

func TestAnAnimationThatARuleNamesKeepsItsLastFrame(t *testing.T) {
	files := art("jump_0.png", "jump_1.png", "boss2.png")
	stays := []string{"boss2: boss2", "jump: jump_0000"}
	goes := []string{"boss2: boss2", "jump_0: jump_0"}
	for config, want := range map[string][]string{
		"animation = {match = 'jump', loop = false}":                             stays,
		"animation = {match = '{jump,fall}', fps = 3}":                           stays,
		"animation = {match = 'boss2', next = 'jump'}":                           stays,
		"animation = {name = 'jump', frames = ['jump_0000']}":                    stays,
		"keys = 'path'\nanimation = {match = 'jump', fps = 3}":                   {"boss2: boss2", "jump: jump_0"},
		"animation = {match = '*', fps = 3}":                                     goes,
		"animation = [{match = 'jump', fps = 3}, {match = 'jump_0', fps = 3}]":   goes,
		"animations = 'none'\nanimation = {match = ['jump', 'boss2'], fps = 30}": goes,
		"": goes,
	} {
		t.Run(config, func(t *testing.T) {
			p := newProject(t, config, files)
			p.build()
			p.Must(os.Remove(p.Path("art/jump_1.png")))
			wantAnimations(t, p, want...)
		})
	}
	p := newProject(t, "animation = {match = 'jump', fps = 3}", art("jump.png", "jump_2.png"))
	wantAnimations(t, p, "jump: jump", "jump_2: jump_2")
}

func TestFramesOfAGridByNumber(t *testing.T) {
	const grid = "sprite = {match = '*', grid = {columns = 4, rows = 1}}\n"
	sheet := testart.PNG(testart.Sprite(8, 2, 1))
	p := newProject(t, grid+"animation = {name = 'go', frames = [3, '0-1', '2..1', 'a_0000']}", testart.Tree{"art/a.png": sheet})
	const a, b = "a: a_0000 a_0001 a_0002 a_0003", "b: b_0000 b_0001 b_0002 b_0003"
	wantAnimations(t, p, a, "go: a_0003 a_0000 a_0001 a_0002 a_0001 a_0000")

	p.Write("art/b.png", sheet)
	wantProblems(t, p.attempt().Errors[:1], `packrat.toml:6 say which with source`)
	p.configure(grid + `animation = [
		{name = 'b/walk', frames = '1-2'}, {name = 'x', source = 'b.png', frames = 0},
		{name = 'y', source = 'a', frames = [1, 'b_2-3']}]`)
	wantAnimations(t, p, a, b, "b/walk: b_0001 b_0002", "x: b_0000", "y: a_0001 b_0002 b_0003")

	p.configure(grid + "animation = {name = 'a_run', frames = '2-4'}")
	wantProblems(t, p.attempt().Errors, "packrat.toml:6 art/a.png has 4 frames")
	p.configure(grid + "animation = {name = 'x', source = 'c', frames = 1}")
	wantProblems(t, p.attempt().Errors, `packrat.toml:6 its source "c"`)
}

func TestTheTagOfASingleFrame(t *testing.T) {
	still := func(seed uint64) []byte {
		return testart.Aseprite{
			Width: 4, Height: 3, Frames: 1, Tags: []testart.Tag{{Name: "idle"}},
			Layers: []testart.Layer{{Name: "l", Cels: []*image.NRGBA{testart.Sprite(4, 3, seed)}}},
		}.Bytes()
	}
	files := art("b/idle.png")
	files["art/a.ase"], files["art/b.ase"], files["art/c1.ase"], files["art/c2.ase"] = still(1), still(2), still(3), still(4)
	p := newProject(t, "", files)
	wantAnimations(t, p, "a: a", "a/idle: a", "b: b", "b/idle: b/idle", "c: c_0000 c_0001", "c1/idle: c_0000", "c2/idle: c_0001")
	wantJSON(t, p.atlas("atlas.json").Animations[:2],
		`[{"name":"a","frames":["a"]},{"name":"a/idle","frames":["a"],"loop":true,"durations":[10]}]`)
}
