package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// The file of the TexturePacker Importer for Unity, whose y axis points up. A Unity sprite has no
// untrimmed size, so its pivot moves to keep a trimmed picture in its place.
var unity = format{spec.Format{Name: "unity", Files: map[string]string{"unity": ".tpsheet"}, Trim: true}, writeUnity}

var escapeUnity = strings.NewReplacer("%", "%25", "#", "%23", ":", "%3A", ";", "%3B").Replace

func writeUnity(j *job) {
	for p, s := range sheetFiles(j.Manifest) {
		t := text("# " + generated + "\n:format=40300\n")
		t.addf(":texture=%s\n", s.Image)
		if image := normalMap(s.Page); image != "" {
			t.addf(":normalmap=%s\n", image)
		}
		// While borders are disabled, the importer keeps those that were set in Unity's editor.
		borders := "disabled"
		if slices.ContainsFunc(s.frames, func(f *spec.Frame) bool { return f.NineSlice != nil }) {
			borders = "enabled"
		}
		t.addf(":size=%dx%d\n:pivotpoints=enabled\n:borders=%s\n\n", s.Width, s.Height, borders)

		keys := make(map[string]string, len(s.frames)) // by their names in Unity
		for _, f := range s.frames {
			name := strings.ReplaceAll(f.Key, "/", "-")
			if other, taken := keys[name]; taken {
				j.refuse("frame", f.Key, fmt.Sprintf("the importer turns / into -, so it has the same name as %q; rename it", other))
			}
			if strings.ContainsAny(name, "\r\n") {
				j.refuse("frame", f.Key, "the importer cannot read a name with a line break; rename it")
			}
			keys[name] = f.Key
			t.unitySprite(escapeUnity(name), f, s.Height)
		}
		j.emit(p, t)
	}
}

func (t *text) unitySprite(name string, f *spec.Frame, pageHeight int) {
	pivot := spec.Pivot{X: 0.5, Y: 0.5}
	if f.Pivot != nil {
		pivot = *f.Pivot
	}
	// The conversion keeps the multiplication and the subtraction from being fused, as on arm64.
	within := func(fraction float64, source, trimmed, side int) float64 {
		return (float64(fraction*float64(source)) - float64(trimmed)) / float64(side)
	}
	r := f.Frame
	x := within(pivot.X, f.Source.Width, f.Offset.X, r.Width)
	y := 1 - within(pivot.Y, f.Source.Height, f.Offset.Y, r.Height)
	var border spec.NineSlice
	if f.NineSlice != nil {
		border = trimmedEdges(f, *f.NineSlice)
	}
	t.addf("%s;%d;%d;%d;%d; %s;%s; %d;%d;%d;%d\n", name, r.X, pageHeight-r.Y-r.Height, r.Width, r.Height,
		rounded(x), rounded(y), border.Left, border.Right, border.Top, border.Bottom)
}
