package export

import (
	"fmt"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// Advise returns what the engines behind an atlas's formats cannot do with it. A warning is about
// an atlas that will not load, and a note about one that needs care. The function page gives the
// position of a frame's page.
func Advise(o *spec.Options, animations []spec.Animation, page func(key string) int) (warnings, notes []string) {
	fallback := spec.EncodingNamed(o.Image)
	for _, name := range o.Formats {
		engine, known := cannotLoad[name]
		if known && slices.Contains(engine.extensions, fallback.Extension) {
			warnings = append(warnings, fmt.Sprintf(`the format %q names %s pages, which %s cannot load; set image = "png", or end a list of encodings with it`,
				name, fallback.Name, engine.name))
		}
	}
	if slices.Contains(o.Formats, sparrow.Name) {
		notes = append(notes, splitAnimations(animations, page)...)
	}
	return warnings, notes
}

// cannotLoad gives, for a format that serves one engine, the kinds of page that the engine has no reader for.
var cannotLoad = map[string]struct {
	name       string
	extensions []string
}{
	"love":   {"LÖVE", []string{".webp"}},
	"libgdx": {"libGDX", []string{".webp"}},
}

// splitAnimations notes the first animation that is in no single Sparrow file.
func splitAnimations(animations []spec.Animation, page func(key string) int) []string {
	for _, a := range animations {
		first := page(a.Frames[0])
		if slices.ContainsFunc(a.Frames[1:], func(key string) bool { return page(key) != first }) {
			return []string{fmt.Sprintf(`the animation %q lies on several pages, and the format "sparrow" has a file for each, `+
				`so no one TextureAtlas holds all its frames; raise max_size, or load every file into one AssetManager and ask that for them`, a.Name)}
		}
	}
	return nil
}
