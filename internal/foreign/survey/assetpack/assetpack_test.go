package assetpack

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// What the tables do is compared with AssetPack itself in tests/peers/assetpack.

const sample = `import { pixiPipes } from '@assetpack/core/pixi';
// entry: './elsewhere',
export default {
	entry: './raw', output: "public/assets/",
	pipes: [...pixiPipes({
		cacheBust: false,
		resolutions: { default: 1, low: .25 },
		compression: { webp: false, png: 'skip', avif: true },
		texturePacker: { texturePacker: { padding: 4, nameStyle: 'relative', allowRotation: false, allowTrim: dev ? false : true } },
		manifest: { output: 'all.json' },
	})],
};`

type texts = map[string]string

// find returns the tables and the index as TOML, and a line for all that is not carried over.
func find(t testing.TB, files texts) (config, lost string) {
	tree := testart.Tree{}
	for file, text := range files {
		tree[file] = []byte(text)
	}
	dir := t.TempDir()
	tree.Write(t, dir)
	found := Find(&draft.Project{Dir: dir, Files: slices.Sorted(maps.Keys(files))})
	for _, a := range found.Tables {
		config += a.String()
	}
	for _, problem := range found.NotCarried {
		lost += problem.Error() + "\n"
	}
	return config + "[[index]]\n" + draft.Lines(found.Index), lost
}

// withArt returns a project whose entry is raw.
func withArt(script string) texts {
	return texts{".assetpack.js": script, "raw/level.json": "{}", "raw/ui{m}/font{wf}.ttf": "", "raw/ui{m}/icons{tps}/a.png": ""}
}

// want checks that a text has each phrase, and none that begins with "!".
func want(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(text, phrase) == absent {
			t.Errorf("%s: want it absent: %t, in\n%s", phrase, absent, text)
		}
	}
}

func TestWhatIsNotCarriedOverIsSaid(t *testing.T) {
	config, lost := find(t, withArt(sample))
	want(t, config, "padding = 4", "scales = [1, 0.25]", `image = "png"`, "!flatten", "!rotate", "!trim")
	const said = ".assetpack.js: compress.avif: true\n.assetpack.js: texture-packer.texturePacker.allowTrim, which is no plain value\n"
	if lost != said {
		t.Errorf("not carried over: %s", lost)
	}

	files := withArt(`const config = { entry: "raw", ignore: ["!(a)"], pipes: [...pixiPipes({ ...more }), ffmpeg(), dev && json()] }
		config.pipes.push(late)`)
	maps.Copy(files, texts{"raw/d{tps}/x/a.png": "", "raw/d{tps}/y/a.png": ""})
	maps.Copy(files, texts{"raw/d{tps}/box.9.png": "", "raw/d{tps}/spin.gif": "GIF89a NETSCAPE2.0", "raw/d{tps}/still.gif": "GIF89a"})
	config, lost = find(t, files)
	want(t, lost, "the glob !(a)", "...more", "the pipe ffmpeg", "chooses as it runs", "pipes.push")
	want(t, config, `exclude = ["y/a.png"]`, "same key as x/a.png", `the key "box.9.png"`, `the key "spin.gif"`, "!still.gif")
}

func TestPathsAreFollowed(t *testing.T) {
	for _, output := range []string{
		`out`, `typed`, `dirs.web + "/assets"`, "`./${dirs.web}/${'assets'}`", `path.join(dirs.web, "assets")`, `resolve(__dirname, "x/..", out)`,
		`path.resolve(process.cwd(), out) as string`, `process.env.OUT ?? out`, `fileURLToPath(new URL("./web/assets", import.meta.url))`,
		`join(dirname(fileURLToPath(import.meta.url)), out)`,
	} {
		config, _ := find(t, withArt("const out = 'web/assets'\nconst typed: string = out, dirs = { web: 'web' };\nconst entry = 'raw'\n"+
			"const base = { entry }; module.exports = { ...base, pipes: pixiPipes(), output: "+output+" }"))
		if !strings.Contains(config, `file = "web/assets/manifest.json"`) {
			t.Errorf("%s gives\n%s", output, config)
		}
	}
}

func TestSettingsThatWouldBreakTheGameAreRefused(t *testing.T) {
	doubling := "const a0 = 'raw'"
	for i := range 60 {
		doubling += fmt.Sprintf(", a%d = [a%d, a%[2]d]", i+1, i)
	}
	for script, words := range map[string]string{
		"export default {\nentry: 'raw,\n}":                                         "line 2 is not JavaScript",
		"export default { entry: './' + folder }":                                   "its `entry`; write that as a plain string",
		"export default { entry: 'gone' }":                                          "no folder of this project",
		"x = { entry: 'raw', pipes: [mine()] }":                                     "a pipe (mine)",
		"x = { entry: 'raw', pipes: [{ name: 'x', finish() {} }] }":                 "a pipe (its own)",
		"export default load()":                                                     "no object with",
		"let out = 'a'; out = 'b'; export default { entry: 'raw', output: out }":    "its `output`",
		"const a = b, b = a; export default { entry: a }":                           "its `entry`",
		doubling + "; export default { entry: a60 }":                                "its `entry`",
		"x = { entry: 'raw', pipes: pixiPipes({ manifest: { output: where() } }) }": "manifest's `output`",
		"x = { entry: 'raw', pipes: pixiPipes(options()) }":                         "options of pixiPipes",
	} {
		config, lost := find(t, withArt(script))
		want(t, lost, "the whole file", words)
		want(t, config, "!root")
	}
}

func TestTheLargestResolutionIsTheDensity(t *testing.T) {
	config, _ := find(t, withArt("x = { entry: 'raw', pipes: pixiPipes({ resolutions: { high: 2, default: 1 } }) }"))
	want(t, config, "density = 2", "scales = [1, 0.5]")
}

func TestAFileThatCannotBeLoadedUnconvertedIsRefused(t *testing.T) {
	for _, file := range []string{"a.json5", "b.json", "c{wf}.svg", "d{msdf}.ttf"} {
		config, lost := find(t, texts{".assetpack.js": "x = { entry: 'raw', pipes: [...pixiPipes(), msdfFont()] }", "raw/" + file: "{a: 1}"})
		want(t, lost, "the whole file", file)
		want(t, config, "!root")
	}
}

func TestNoAssetsGiveNoIndex(t *testing.T) {
	config, lost := find(t, texts{".assetpack.js": "x = { entry: 'raw', ignore: '*.ts', pipes: pixiPipes({ cacheBust: false }) }", "raw/a.ts": ""})
	want(t, config, "!format")
	want(t, lost, "!.assetpack.js")
}

func TestALoosePictureKeepsItsSize(t *testing.T) {
	config, _ := find(t, texts{
		".assetpack.js": "x = { entry: 'raw', pipes: pixiPipes({ resolutions: { high: 2, default: 1 } }) }", "raw/a.png": "", "raw/b{fix}.png": "",
	})
	want(t, config, `["a.png"], data = '{"resolution":2,"tags":{}}'`, `["b.png"], data = '{"tags":{"fix":true}}'`)
}

func TestAPageFitsItsLargestSprite(t *testing.T) {
	files := withArt("x = { entry: 'raw', pipes: [texturePacker({ resolutionOptions: { maximumTextureSize: 16 } })] }")
	files["raw/ui{m}/icons{tps}/a.png"] = string(testart.PNG(testart.Sprite(8, 30, 1)))
	config, _ := find(t, files)
	want(t, config, "max_size = 34")
}

func TestAVitePluginInAMonorepo(t *testing.T) {
	config, lost := find(t, texts{
		"game/package.json": "{}", "game/raw/a.txt": "", "game/vite.config.ts": "export default defineConfig({ publicDir: 'served' })",
		"game/scripts/pipe.ts": "import type { AssetPipe } from '@assetpack/core'",
		"game/scripts/plugin.ts": `import { AssetPack } from "@assetpack/core";
			export function plugin() {
				const settings = { entry: "./raw", pipes: [...pixiPipes({ manifest: { output: "./src/manifest.json" } })] } as AssetPackConfig;
				return { configResolved(vite) {
					const served = vite.publicDir.replace(process.cwd(), "");
					settings.output = "." + served + "/assets/";
				} };
			}`,
		"other/game/src/.assetpack.mjs": "export default { entry: '.' }",
	})
	want(t, config, `root = "game/raw"`, `file = "game/src/manifest.json"`, `base = "game/served/assets"`)
	want(t, lost, "stop calling it", "other/game/src/.assetpack.mjs: the whole file: one config holds one game", "!pipe.ts")
}

func TestVersion0(t *testing.T) {
	config, lost := find(t, texts{
		"raw/art/ui{m}/icons{tps}/a.png": "", "raw/My-Font{wf}.ttf": "",
		".assetpack.js": `export default { entry: "raw", output: "public", plugins: {
			webfont: webfont(), texture: pixiTexturePacker({ texturePacker: { removeFileExtension: true } }), manifest: pixiManifest({ output: "m.json" }),
		} }`,
	})
	want(t, config, `bundle = "art/ui"`, `out = "public/art/ui/icons"`, `keys = "path"`, "!flatten", `file = "m.json"`, "aliases = []",
		`alias = "art/ui/icons/icons.json"`, `data = '{"tags":{"wf":true}}'`)
	want(t, lost, "!.assetpack.js")
}

func TestCodeAboveTheSettingsHidesNone(t *testing.T) {
	for _, code := range []string{
		`const trim = (p) => p.replace(/\/*$/, "");`,
		"function quoted(p) { return /[`'(]/.test(p) }",
		`const half = sizes.default / 2, third = (1 + 2) / 3;`,
		"const name = `a${b ? `/*` : { c: 1 }.c}`;",
		`#!/usr/bin/env node`,
		`import type { Config } from "x"; const all: Array<Config> = [first!] satisfies Config[];`,
		`const { pipes } = other;`,
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			config, _ := find(t, withArt(strings.ReplaceAll(code+"\n"+sample+"/* The end. */", "\n", end)))
			want(t, config, `file = "public/assets/all.json"`)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, script string) {
		config, _ := find(t, withArt(script))
		if err := toml.Unmarshal([]byte(config), new(any)); err != nil {
			t.Fatalf("%v in\n%s", err, config)
		}
	})
}
