package survey

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/textfile"
)

// engine is what the project's own files say about the game.
type engine struct {
	formats   []string
	isLibGDX  bool
	inBrowser bool
	assets    string // the folder that the game's files are served or shipped from; "" when unknown
	emptied   string // the folder that Vite empties in each build; "" without Vite
}

var formatSigns = []struct{ file, text, format string }{
	{"package.json", `"pixi.js"`, "pixi"},
	{"package.json", `"phaser"`, "phaser"},
	{"project.godot", "config_version=5", "godot"},
	{"project.godot", "config_version=4", "godot3"},
	{"main.lua", "love.", "love"},
}

var (
	viteOutDir    = lazy.Regexp(`\boutDir\s*:\s*["']([^"']+)["']`)
	vitePublicDir = lazy.Regexp(`\bpublicDir\s*:\s*["']([^"']+)["']`)
	viteRoot      = lazy.Regexp(`\broot\s*:\s*["']([^"']+)["']`)
)

func recogniseEngine(dir string) engine {
	e := engine{formats: []string{"packrat"}}
	for _, sign := range formatSigns {
		if strings.Contains(textOf(dir, sign.file), sign.text) {
			e.formats = append(e.formats, sign.format)
		}
	}
	scripts := textOf(dir, "build.gradle*", "*/build.gradle*", "pom.xml", "gradle/libs.versions.toml", "*/AndroidManifest.xml")
	if strings.Contains(scripts, "com.badlogicgames.gdx") || len(find(dir, "*/libs/gdx.jar")) > 0 {
		e.isLibGDX = true
		e.formats = append(e.formats, "libgdx")
		e.assets = append(find(dir, "android/assets", "*-android/assets", "assets", "core/assets"), "assets")[0]
	}
	isNative := e.isLibGDX || len(find(dir, "project.godot", "main.lua", "Cargo.toml", "go.mod")) > 0
	e.inBrowser = !isNative && len(find(dir, "package.json", "*.html", "*/index.html")) > 0
	vite := textOf(dir, "vite.config.*")
	if vite != "" || strings.Contains(textOf(dir, "package.json"), `"vite"`) {
		root := literal(viteRoot(), vite)
		e.assets = path.Join(root, cmp.Or(literal(vitePublicDir(), vite), "public"))
		e.emptied = path.Join(root, cmp.Or(literal(viteOutDir(), vite), "dist"))
	}
	return e
}

// literal returns the text of a setting that a script gives as a plain string, or "".
func literal(setting *regexp.Regexp, script string) string {
	match := setting.FindStringSubmatch(script)
	if match == nil {
		return ""
	}
	return match[1]
}

// find returns the paths below dir that match the patterns, in the patterns' order.
func find(dir string, patterns ...string) []string {
	var found []string
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(dir), pattern)
		found = append(found, matches...)
	}
	return found
}

// textOf joins the text of the files that match the patterns.
func textOf(dir string, patterns ...string) string {
	var text []byte
	for _, file := range find(dir, patterns...) {
		data, _, _ := disk.Read(filepath.Join(dir, file), 1<<20)
		data, _ = textfile.UTF8(data)
		text = append(text, data...)
	}
	return string(text)
}
