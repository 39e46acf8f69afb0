package assetpack

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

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

func project(t testing.TB) string {
	dir := t.TempDir()
	testart.Tree{
		"raw/level.json": nil, "raw/old{ignore}/a.json": nil, "raw/ui{m}/font{wf}.ttf": nil,
		"raw/ui{m}/icons{tps}/a.png": nil, "raw/hero{m&tps}{fix}/a.png": nil,
	}.Write(t, dir)
	return dir
}

func text(p *Project) string {
	var tables []string
	for _, a := range p.Tables {
		tables = append(tables, a.String())
	}
	return strings.Join(tables, "\n")
}

func TestConvert(t *testing.T) {
	p, err := Convert(project(t), []byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	if len(p.Tables) != 4 || p.Index != "public/assets/all.json" {
		t.Fatalf("the index is %q, and the tables are\n%s", p.Index, text(p))
	}
	for i, lines := range [][]string{
		{"[[files]]", `root = "raw"`, `'old\{ignore\}'`, `'ui\{m\}'`, `out = "public/assets"`, `bundle = "default"`},
		{`name = "hero"`, `bundle = "hero"`, "!scales"},
		{`name = "ui"`, `out = "public/assets/ui"`, `exclude = ['icons\{tps\}']`, "[[files.rename]]"},
		{`name = "icons"`, `bundle = "ui"`, `keys = "filename"`, "padding = 4", "scales = [1, 0.25]", `image = ["png"]`, "!flatten", "!rotate", "!trim"},
	} {
		for _, line := range lines {
			line, absent := strings.CutPrefix(line, "!")
			if strings.Contains(p.Tables[i].String(), line) == absent {
				t.Errorf("%s: want it absent: %t, in\n%v", line, absent, p.Tables[i])
			}
		}
	}
	const lost = "the tag {wf}|compression.avif: true|texturePacker.texturePacker.allowTrim, which is no plain value"
	if got := strings.Join(p.NotCarried, "|"); got != lost {
		t.Errorf("not carried over: %s", got)
	}
}

func TestACommentEndsAtAnyLineEnd(t *testing.T) {
	for _, end := range []string{"\r\n", "\r"} {
		p, err := Convert(project(t), []byte(strings.ReplaceAll(sample, "\n", end)))
		if err != nil || p.Index != "public/assets/all.json" {
			t.Errorf("with %q: got %+v, %v", end, p, err)
		}
	}
}

func TestCodeAboveTheSettingsHidesNone(t *testing.T) {
	for _, code := range []string{
		`const trim = (p) => p.replace(/\/*$/, "");`,
		"function quoted(p) { return /[`'(]/.test(p) }",
		`const half = sizes.default / 2, third = (1 + 2) / 3;`,
		"const name = `a${b ? `/*` : { c: 1 }.c}`;",
		`#!/usr/bin/env node`,
		`import type { Config } from "x"; const all: Array<Config> = [first!] satisfies Config[];`,
	} {
		p, err := Convert(project(t), []byte(code+"\n"+sample+"/* The end. */"))
		if err != nil || p.Index != "public/assets/all.json" {
			t.Errorf("after %s: got %+v, %v", code, p, err)
		}
	}
}

func TestABrokenScriptIsRefused(t *testing.T) {
	_, err := Convert(project(t), []byte("export default {\nentry: 'raw,\n}"))
	if err == nil || !strings.Contains(err.Error(), "line 2 is not JavaScript") {
		t.Errorf("got %v", err)
	}
}

func TestAComputedEntryIsRefused(t *testing.T) {
	_, err := Convert(project(t), []byte(`export default { entry: './' + folder }`))
	if err == nil || !strings.Contains(err.Error(), "plain string") {
		t.Errorf("got %v", err)
	}
}

func FuzzConvert(f *testing.F) {
	dir := project(f)
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Convert(dir, data)
		if err != nil {
			return
		}
		if err := toml.Unmarshal([]byte(text(p)), new(any)); err != nil {
			t.Fatalf("%v in\n%s", err, text(p))
		}
	})
}
