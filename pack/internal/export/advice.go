package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Advise returns what the engines behind an atlas's formats cannot do with it. A warning is about
// an atlas that will not load, and a note about one that needs care. The function page gives the
// position of a frame's page.
func Advise(o *spec.Options, animations []spec.Animation, page func(key string) int) (warnings, notes []string) {
	for _, format := range o.Formats {
		e := engines[format]
		for _, encoding := range o.Encodings {
			ending := o.Extension(encoding)
			switch {
			case e.name == godot4Engine && ending == ".astc.ktx" && encoding == o.Fallback():
				warnings = append(warnings, fmt.Sprintf(`the format %q names %s pages, which %s takes for HDR textures; set container = "ktx2"`,
					format, ending, e.name))
			case !slices.ContainsFunc(e.cannotLoad, func(suffix string) bool { return strings.HasSuffix(ending, suffix) }):
			case encoding == o.Fallback():
				warnings = append(warnings, fmt.Sprintf(`the format %q names %s pages, which %s cannot load; set image = "png", or end a list of encodings with it`,
					format, ending, e.name))
			case e.prefersKTX1 && spec.IsKTX2(o.Container) && spec.EncodingNamed(encoding).Block > 0:
				notes = append(notes, fmt.Sprintf(`%s cannot load %s pages; set container = "ktx" for it to use them`, e.name, ending))
			}
		}
	}
	if slices.Contains(o.Formats, phaser.Name) && o.Block() > 1 && o.Alpha != spec.AlphaPremultiply {
		notes = append(notes, `Phaser takes compressed textures to be premultiplied, so soft edges will be too bright; set alpha = "premultiply"`)
	}
	if slices.Contains(o.Formats, sparrow.Name) {
		notes = append(notes, splitAnimations(animations, page)...)
	}
	return warnings, notes
}

// godot4Engine reads ASTC from KTX 1 as HDR, which few GPUs have, because that container has no word for the difference.
const godot4Engine = "Godot 4"

// engines describes the engine of each format that serves only one, where it is known to lack a reader or to misread.
var engines = map[string]struct {
	name        string
	cannotLoad  []string // endings of file names
	prefersKTX1 bool     // its format offers each encoding, and it would use these in the older container
}{
	"love":          {"LÖVE", []string{".webp", ".ktx2"}, true},
	"pixi":          {"PixiJS", []string{".ktx2"}, true},
	"phaser":        {"Phaser", []string{".ktx2"}, true},
	"libgdx":        {"libGDX", []string{".webp", ".ktx2"}, false},
	"libgdx-legacy": {"libGDX", []string{".webp", ".ktx2"}, false},
	"libgdx-0.9":    {"libGDX 0.9", []string{".webp", ".ktx", ".ktx2"}, false},
	"defold":        {"Defold", []string{".webp", ".ktx", ".ktx2"}, false},
	"unity":         {"Unity's sprite importer", []string{".webp", ".ktx", ".ktx2"}, false},
	"nacatamalon":   {"NacatamalOn", []string{".ktx", ".ktx2"}, false},
	"cocos2d":       {"cocos2d", []string{".ktx", ".ktx2"}, false},
	"css":           {"a browser", []string{".ktx", ".ktx2"}, false},
	"godot":         {godot4Engine, nil, false},
	"godot-files":   {godot4Engine, nil, false},
	"godot3":        {"Godot 3", []string{".ktx", ".ktx2"}, false},
	"godot3-files":  {"Godot 3", []string{".ktx", ".ktx2"}, false},
}

// splitAnimations notes the first animation that is in no single Sparrow file.
func splitAnimations(animations []spec.Animation, page func(key string) int) []string {
	for _, a := range animations {
		if slices.ContainsFunc(a.Frames[1:], func(key string) bool { return page(key) != page(a.Frames[0]) }) {
			return []string{fmt.Sprintf(`the animation %q lies on several pages, and the format "sparrow" has a file for each, `+
				`so no one TextureAtlas holds all its frames; raise max_size, or load every file into one AssetManager and ask that for them`, a.Name)}
		}
	}
	return nil
}
