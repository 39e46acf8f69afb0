package export

import (
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// The two files of Defold's TexturePacker extension, in the text form of Protocol Buffers.
var defold = format{
	spec.Format{
		Name: "defold", Files: map[string]string{"defold": ".tpinfo", "defold-anims": ".tpatlas"},
		Trim: true, Rotation: spec.Clockwise, EqualPages: true, Premultiplies: spec.PremultipliesAlways,
	},
	writeDefold,
}

func writeDefold(j *job) {
	t := text("# " + generated + "\nversion: \"1.1\"\ndescription: \"packrat\"\n")
	pages := sheets(j.Manifest)
	for _, s := range pages {
		if first := pages[0]; s.Width != first.Width || s.Height != first.Height {
			j.refuse("image", s.Image, fmt.Sprintf("it is %dx%d, and Defold needs every page to be the size of the first, %dx%d; "+
				"raise max_size, or set multiple_of to max_size", s.Width, s.Height, first.Width, first.Height))
		}
		t.addf("pages {\n  name: %s\n  size { width: %d height: %d }\n", protoString(s.Image), s.Width, s.Height)
		for _, f := range s.frames {
			t.defoldSprite(f)
		}
		t.add("}\n")
	}
	j.emit(wholeAtlas, t)
	// The second file must name the first by its path in the Defold project.
	if j.Options.DefoldFolder != "" {
		j.add(j.fileName("defold-anims", wholeAtlas), defoldAnimations(j))
	}
}

func (t *text) defoldSprite(f *spec.Frame) {
	size := f.Upright()
	left, top := f.Offset.X, f.Offset.Y
	t.addf(`  sprites {
    name: %s
    trimmed: %t
    rotated: %t
    is_solid: false
    untrimmed_size { width: %d height: %d }
    corner_offset { x: %d y: %d }
    source_rect { x: %d y: %d width: %d height: %d }
    frame_rect { x: %d y: %d width: %d height: %d }
`, protoString(f.Key), f.Trimmed, f.Rotated, f.Source.Width, f.Source.Height, left, top,
		left, top, size.Width, size.Height, f.Frame.X, f.Frame.Y, f.Frame.Width, f.Frame.Height)
	// Without vertices Defold draws the untrimmed rectangle, and in it the neighbouring sprites.
	right, bottom := left+size.Width, top+size.Height
	for _, corner := range []spec.Point{{X: right, Y: bottom}, {X: left, Y: bottom}, {X: left, Y: top}, {X: right, Y: top}} {
		t.addf("    vertices { x: %d y: %d }\n", corner.X, corner.Y)
	}
	t.add("    indices: [1, 2, 3, 0, 1, 3]\n")
	if p := f.Pivot; p != nil {
		t.addf("    pivot { x: %s y: %s }\n", rounded(p.X*float64(f.Source.Width)), rounded(p.Y*float64(f.Source.Height)))
	}
	t.add("  }\n")
}

func defoldAnimations(j *job) []byte {
	folder := strings.ReplaceAll(j.Options.DefoldFolder, "{atlas}", j.Options.Name)
	t := text("# " + generated + "\n")
	t.addf("file: %s\n", protoString(path.Join("/", folder, j.fileName("defold", wholeAtlas))))
	byKey := framesByKey(j.Manifest)
	for _, a := range played(j.Manifest) {
		// Defold makes an animation of each frame by itself.
		if byKey[a.Name] != nil {
			if len(a.Frames) > 1 || a.Frames[0] != a.Name {
				j.refuse("animation", a.Name, "a frame has that name too, and Defold keeps both in one list; rename it")
			}
			continue
		}
		keys, fps := steady(a)
		copies, wholeFPS := wholeRate(fps)
		t.addf("animations {\n  id: %s\n", protoString(a.Name))
		for _, key := range keys {
			t.add(strings.Repeat("  images: "+protoString(key)+"\n", copies))
		}
		playback := "PLAYBACK_ONCE_FORWARD"
		if loops(a) {
			playback = "PLAYBACK_LOOP_FORWARD"
		}
		t.addf("  playback: %s\n  fps: %d\n}\n", playback, wholeFPS)
	}
	return t
}

// wholeRate finds how often to list each frame so that a whole number of frames a second is
// within one percent of fps.
func wholeRate(fps float64) (copies, whole int) {
	const mostCopies, fastest = 60, 1_000_000
	for copies = 1; ; copies++ {
		exact := min(float64(fps*float64(copies)), fastest)
		whole = max(int(math.Round(exact)), 1)
		if math.Abs(float64(whole)-exact) <= exact/100 || copies == mostCopies {
			return copies, whole
		}
	}
}

func protoString(s string) string { return escapedString(s, `\%03o`) }
