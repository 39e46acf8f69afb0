package export

import (
	"strings"
	"testing"
)

func TestAdvice(t *testing.T) {
	for _, c := range []struct {
		format, image string
		container     string
		split         bool
		warning, note string
	}{
		{format: "love", image: "webp", warning: "LÖVE cannot load"},
		{format: "libgdx", image: "webp", warning: "libGDX cannot load"},
		{format: "libgdx-legacy", image: "webp", warning: "libGDX cannot load"},
		{format: "libgdx-0.9", image: "bc7", warning: "libGDX 0.9 cannot load"},
		{format: "defold", image: "webp", warning: "Defold cannot load"},
		{format: "defold", image: "bc7", warning: "Defold cannot load"},
		{format: "unity", image: "webp", warning: "Unity's sprite importer cannot load"},
		{format: "nacatamalon", image: "astc", warning: "NacatamalOn cannot load"},
		{format: "nacatamalon", image: "webp"},
		{format: "cocos2d", image: "bc7", warning: "cocos2d cannot load"},
		{format: "love", image: "png", split: true},
		{format: "pixi", image: "webp"},
		{format: "love", image: "webp-lossy", warning: "LÖVE cannot load"},
		{format: "love", image: "webp png"},
		{format: "love", image: "bc7 png"},
		{format: "love", image: "bc7 png", container: "ktx2", note: `container = "ktx"`},
		{format: "godot", image: "astc", warning: `set container = "ktx2"`},
		{format: "godot-files", image: "astc", container: "ktx", warning: `set container = "ktx2"`},
		{format: "godot", image: "astc", container: "ktx2"},
		{format: "godot", image: "astc", container: "ktx2-zstd"},
		{format: "pixi", image: "astc", container: "ktx2", warning: "PixiJS cannot load"},
		{format: "pixi", image: "astc png", container: "ktx2-zstd", note: `container = "ktx"`},
		{format: "libgdx", image: "bc7", container: "ktx2-zstd", warning: "libGDX cannot load"},
		{format: "godot", image: "astc png"},
		{format: "godot", image: "bc7"},
		{format: "godot3", image: "astc", container: "ktx2", warning: "Godot 3 cannot load"},
		{format: "css", image: "astc", warning: ".astc.ktx pages"},
		{format: "phaser", image: "bc7 png", note: "premultiply"},
		{format: "sparrow", image: "png"},
		{format: "sparrow", image: "png", split: true, note: `"run" lies on several pages`},
	} {
		a := sample()
		a.Options.Formats, a.Options.Container = []string{c.format}, c.container
		a.Options.Encodings = strings.Fields(c.image)
		if c.split {
			a.Manifest.Frames[1].Page = 1
		}
		byKey := framesByKey(a.Manifest)
		warnings, notes := Advise(a.Options, a.Manifest.Animations, func(key string) int { return byKey[key].Page })
		for _, pair := range [][2]string{{strings.Join(warnings, ""), c.warning}, {strings.Join(notes, ""), c.note}} {
			if got, want := pair[0], pair[1]; (got == "") != (want == "") || !strings.Contains(got, want) {
				t.Errorf("%+v: got %q, want %q", c, got, want)
			}
		}
	}
}
