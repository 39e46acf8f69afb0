package sources_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func conformance(t *testing.T, name string) []byte {
	t.Helper()
	return read(t, need.Shared(t, "conformance", "aseprite", name))
}

func TestAsepriteReferencePictures(t *testing.T) {
	files, want := testart.Tree{}, pictures{}
	for _, row := range strings.Split(strings.TrimSpace(string(conformance(t, "expected.tsv"))), "\n")[1:] {
		fields := strings.Fields(row)
		name := strings.TrimSuffix(fields[0], ".aseprite")
		if name == "layers_and_tags" {
			continue // its frames go by their tags
		}
		files["art/"+fields[0]] = conformance(t, fields[0])
		want[fmt.Sprintf("%s_%04s", name, fields[1])] = decode(t, conformance(t, fields[2]))
	}
	if len(want) < 35 {
		t.Fatalf("only %d reference pictures", len(want))
	}
	p := newProject(t, "animations = 'none'", files)
	p.build()
	a := p.atlas("atlas.json")
	for key, m := range want {
		if !testart.Same(a.Cut[key], m) && !testart.Same(a.Cut[strings.TrimSuffix(key, "_0000")], m) {
			t.Errorf("%s differs from its reference picture", key)
		}
	}
}

func TestAsepriteTagsWinOverAnExportedPNG(t *testing.T) {
	reference := func(n int) *image.NRGBA { return decode(t, conformance(t, fmt.Sprintf("layers_and_tags_%02d.png", n))) }
	p := newProject(t, "", testart.Tree{
		"art/hero.ASE": conformance(t, "layers_and_tags.aseprite"),
		"art/hero.png": testart.PNG(testart.Sprite(64, 16, 1)),
	})
	wantProblems(t, p.build().Warnings, "art/hero.png hero.ASE")
	a := p.holds(pictures{
		"hero/T1_0000": reference(1), "hero/T1_0001": reference(2),
		"hero/T3_0000": reference(2), "hero/T3_0001": reference(3), "hero/T3_0002": reference(4),
		"hero/T2_0000": reference(4),
	})
	wantJSON(t, a.Animations[0], `{"name":"hero/T1","frames":["hero/T1_0000","hero/T1_0001"],"loop":true,"durations":[100,100]}`)
}

func TestAsepriteSlices(t *testing.T) {
	p := newProject(t, "", testart.Tree{"art/a.aseprite": conformance(t, "slice_advanced.aseprite")})
	p.build()
	// On the second frame of this 32x32 file, a slice at (18, 5) has its pivot at (4, 10). Another,
	// at (2, 1), has a centre of 2x2 at (3, 3).
	f := frame(t, p.atlas("atlas.json"), "a_0001")
	wantJSON(t, []any{f.Pivot, f.NineSlice, f.Trimmed}, `[{"x":0.6875,"y":0.46875},{"left":5,"top":4,"right":25,"bottom":26},false]`)

	p.configure("[[atlas.sprite]]\nmatch = '*'\npivot = [0, 1]\nnine_slice = 3")
	p.build()
	f = frame(t, p.atlas("atlas.json"), "a_0001")
	wantJSON(t, []any{f.Pivot, f.NineSlice}, `[{"x":0,"y":1},{"left":3,"top":3,"right":3,"bottom":3}]`)
}

func TestAsepriteLayerRule(t *testing.T) {
	p := newProject(t, "", testart.Tree{"art/a.aseprite": conformance(t, "layers_and_tags.aseprite")})
	choose := func(layers string) { p.configure("[[atlas.sprite]]\nmatch = '*'\nlayers = [" + layers + "]") }
	drawn := func(layers string) *testart.Atlas {
		choose(layers)
		p.build()
		return p.atlas("atlas.json")
	}
	visible := drawn("")
	if err := drawn("'Layer 1', 'Group 1'").Holds(visible.Cut); err != nil {
		t.Errorf("naming the visible layers: %v", err)
	}
	group := drawn("'Group 1'")
	if err := drawn("'Group 1/Layer [45]'").Holds(group.Cut); err != nil {
		t.Errorf("naming a group's layers: %v", err)
	}
	if group.Holds(visible.Cut) == nil {
		t.Error("leaving a layer out changed nothing")
	}
	if drawn("'Layer 0', 'Layer 1', 'Group 1'").Holds(visible.Cut) == nil {
		t.Error("a hidden layer was named and not drawn")
	}
	choose("'cape'")
	wantProblems(t, p.attempt().Errors, `art/a.aseprite "Group 1/Layer 4"`)
}
