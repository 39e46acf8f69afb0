package sources_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func cels(list ...*image.NRGBA) []*image.NRGBA { return list }

func blank(w, h int) *image.NRGBA { return image.NewNRGBA(image.Rect(0, 0, w, h)) }

func clockwise(m *image.NRGBA) *image.NRGBA {
	w, h := m.Rect.Dx(), m.Rect.Dy()
	return paint(m, h, w, func(x, y int) (int, int) { return y, h - 1 - x })
}

// withGuides returns m inside a border with a black pixel at each of the given x, y.
func withGuides(m *image.NRGBA, places ...int) *image.NRGBA {
	patch := testart.Pad(m, 1, 1, 1, 1)
	for i := 0; i < len(places); i += 2 {
		patch.SetNRGBA(places[i], places[i+1], color.NRGBA{A: 255})
	}
	return patch
}

func TestSplitByLayers(t *testing.T) {
	body, step, rotor := testart.Sprite(4, 3, 1), testart.Sprite(4, 3, 2), testart.Sprite(2, 2, 3)
	file := testart.Aseprite{Width: 8, Height: 6, Frames: 2, Tags: []testart.Tag{{Name: "fly", To: 1}}, Layers: []testart.Layer{
		{Name: "body", At: image.Pt(1, 2), Cels: cels(body, step)},
		{Name: "sketch", Hidden: true, Cels: cels(step)},
		{Name: "top", Group: true},
		{Name: "rotor", Depth: 1, At: image.Pt(2, 1), Cels: cels(rotor)},
	}}
	const rule = "[[atlas.sprite]]\nmatch = '*'\nsplit = 'layers'\n"
	p := newProject(t, rule, testart.Tree{"art/h.ase": file.Bytes()})
	a := p.holds(pictures{
		"h/body/fly_0000": testart.Pad(body, 1, 2, 3, 1), "h/body/fly_0001": testart.Pad(step, 1, 2, 3, 1),
		"h/top/fly_0000": testart.Pad(rotor, 2, 1, 4, 3), "h/top/fly_0001": blank(8, 6),
	})
	wantJSON(t, a.Animations[1], `{"name":"h/top/fly","frames":["h/top/fly_0000","h/top/fly_0001"],"loop":true,"durations":[10,20]}`)

	file.Frames = 1
	p.Write("art/h.ase", file.Bytes())
	p.configure("rename = {from = '/', to = '-'}\n" + rule + "trim = 'crop'\nlayers = ['sketch', 'top/rotor']")
	p.holds(pictures{"h-sketch": step, "h-top": rotor})
}

func TestCompanionMapOfSplitLayers(t *testing.T) {
	one, two, normals := testart.Sprite(4, 3, 1), testart.Sprite(2, 2, 2), testart.Sprite(4, 3, 3)
	file := func(layers ...testart.Layer) []byte {
		return testart.Aseprite{Width: 4, Height: 3, Frames: 1, Layers: layers}.Bytes()
	}
	p := newProject(t, "maps = '_n'\nsprite = {match = '*', split = 'layers', trim = 'crop', turn = 90}", testart.Tree{
		"art/a.ase":   file(testart.Layer{Name: "x", Cels: cels(one)}, testart.Layer{Name: "y", At: image.Pt(2, 1), Cels: cels(two)}),
		"art/a_n.ase": file(testart.Layer{Name: "y", Cels: cels(normals)}, testart.Layer{Name: "x", Cels: cels(one)}),
	})
	a := p.holds(pictures{"a/x": clockwise(one), "a/y": clockwise(two)})
	page := decode(t, p.outputs()["atlas_n.png"])
	for key, want := range (pictures{"a/x": one, "a/y": crop(normals, 2, 1, 2, 2)}) {
		r := frame(t, a, key).Frame
		if !testart.Same(crop(page, r.X, r.Y, r.Width, r.Height), clockwise(want)) {
			t.Errorf("the map of %s is not its own layer's", key)
		}
	}
}

func TestSplitBySlices(t *testing.T) {
	inner := testart.Sprite(4, 3, 2)
	canvas := testart.Sprite(12, 5, 1)
	bubble := withGuides(inner, 2, 0, 0, 2)
	for y := range 5 {
		copy(canvas.Pix[canvas.PixOffset(6, y):], bubble.Pix[y*bubble.Stride:][:bubble.Stride])
	}
	file := testart.Aseprite{Width: 12, Height: 5, Frames: 1, Layers: []testart.Layer{{Name: "l", Cels: cels(canvas)}}, Slices: []testart.Slice{
		{Name: "panel", Bounds: image.Rect(1, 1, 5, 5), Centre: image.Rect(1, 1, 2, 4), Pivot: new(image.Pt(1, 4))},
		{Name: "edge", Bounds: image.Rect(-1, 0, 1, 2), Pivot: new(image.Pt(1, 1))},
		{Name: "bubble.9", Bounds: image.Rect(6, 0, 12, 5)},
	}}
	const rule = "flatten = true\nsprite = {match = '*', split = 'slices'}\n"
	p := newProject(t, rule, testart.Tree{"art/ui.ase": file.Bytes()})
	want := pictures{"panel": crop(canvas, 1, 1, 4, 4), "edge": crop(canvas, -1, 0, 2, 2), "bubble.9": bubble}
	wantProblems(t, p.build().Warnings)
	a := p.holds(want)
	panel, edge := frame(t, a, "panel"), frame(t, a, "edge")
	wantJSON(t, []any{panel.Pivot, panel.NineSlice, panel.Slices, edge.Pivot, edge.NineSlice},
		`[{"x":0.25,"y":1},{"left":1,"top":1,"right":2,"bottom":0},null,{"x":0.5,"y":0.5},null]`)

	p.configure("nine_patches = 'any'\n" + rule)
	delete(want, "bubble.9")
	want["bubble"] = inner
	wantJSON(t, frame(t, p.holds(want), "bubble").NineSlice, `{"left":1,"top":1,"right":2,"bottom":1}`)

	file.Frames, file.Slices = 2, []testart.Slice{{Name: "late", First: 1, Bounds: image.Rect(0, 0, 2, 2)}}
	file.Layers[0].Cels = cels(canvas, inner)
	p.Write("art/ui.ase", file.Bytes())
	p.holds(pictures{"late_0000": blank(2, 2), "late_0001": crop(inner, 0, 0, 2, 2)})

	file.Slices = nil
	p.Write("art/ui.ase", file.Bytes())
	wantProblems(t, p.build().Warnings, "art/ui.ase shows no slices")
}

func TestSlicesAndPivotsFollowTurningCroppingAndScaling(t *testing.T) {
	body := testart.Sprite(6, 4, 1)
	file := testart.Aseprite{
		Width: 10, Height: 8, Frames: 1, Layers: []testart.Layer{{Name: "l", At: image.Pt(1, 3), Cels: cels(body)}},
		Slices: []testart.Slice{{Name: "hit", Bounds: image.Rect(3, 3, 7, 5), Pivot: new(image.Pt(1, 4))}},
	}
	whole := testart.Pad(body, 1, 3, 3, 1)
	p := newProject(t, "", testart.Tree{"art/a.ase": file.Bytes()})
	for _, c := range []struct {
		rule  string
		shows *image.NRGBA
		want  string
	}{
		{"turn = 0", whole, `[{"x":0.4,"y":0.875},{"hit":{"x":3,"y":3,"width":4,"height":2}},true]`},
		{"turn = 90", clockwise(whole), `[{"x":0.125,"y":0.4},{"hit":{"x":3,"y":3,"width":2,"height":4}},true]`},
		{"turn = 180", clockwise(clockwise(whole)), `[{"x":0.6,"y":0.125},{"hit":{"x":3,"y":3,"width":4,"height":2}},true]`},
		{"turn = -90", clockwise(clockwise(clockwise(whole))), `[{"x":0.875,"y":0.6},{"hit":{"x":3,"y":3,"width":2,"height":4}},true]`},
		{"trim = 'crop', pivot = [0, 0]", body, `[{"x":0,"y":0},{"hit":{"x":2,"y":0,"width":4,"height":2}},false]`},
		{"trim = 'crop', turn = 90", clockwise(body), `[{"x":0,"y":0.5},{"hit":{"x":2,"y":2,"width":2,"height":4}},false]`},
	} {
		p.configure("scales = [1, 0.5]\nsprite = {match = '*', " + c.rule + "}")
		f := frame(t, p.holds(pictures{"a": c.shows}), "a")
		wantJSON(t, []any{f.Pivot, f.Slices, f.Trimmed}, c.want)
	}
	f := frame(t, p.atlas("atlas@0.5x.json"), "a")
	wantJSON(t, []any{f.Source, f.Slices}, `[{"width":2,"height":3},{"hit":{"x":1,"y":1,"width":1,"height":2}}]`)
}

func TestCroppingSuitsAFormatThatCannotTrim(t *testing.T) {
	m := testart.Sprite(3, 2, 1)
	p := newProject(t, "formats = ['packrat', 'nacatamalon']\ntrim = 'crop'\nsprite = {match = 'kept.png', trim = false}", testart.Tree{
		"art/a.png": testart.PNG(testart.Pad(m, 1, 2, 3, 4)), "art/kept.png": testart.PNG(testart.Pad(m, 1, 0, 0, 0)),
		"art/empty.png": testart.PNG(blank(5, 5)),
	})
	p.holds(pictures{"a": m, "kept": testart.Pad(m, 1, 0, 0, 0), "empty": blank(1, 1)})
}
