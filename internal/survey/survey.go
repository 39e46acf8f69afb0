// Package survey looks at a project's folders and proposes a config for them.
package survey

import (
	"fmt"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/filename"
	"github.com/packrat-build/packrat/internal/spec"
)

// EmptyRoot is the root proposed for a project with no art.
const EmptyRoot = "art"

// Survey is what was found, and the config that packs it.
type Survey struct {
	Config  string
	Atlases []string
	Sprites int // files
}

const header = `# packrat build         writes each atlas to dist/NAME/
# packrat serve --open  repacks on every save, and tells running games
# Paths are relative to this file. Any key under [defaults] can also be set for one [[atlas]].

[defaults]
formats = [%s]
# Others: pixi, phaser, json-hash, json-array, libgdx, sparrow, godot, godot3, css, love,
# nacatamalon, go, typescript.
# out = "dist/{atlas}"
# max_size = 2048 # of a page; more pages are added as needed
# padding = 2     # between sprites
# extrude = 1     # repeats edge pixels, against seams between tiles
# rotate = true   # packs tighter, if your engine turns frames back
`

const footer = `
# Files such as run_1.png, run_2.png become the animation "run". Rules belong to the [[atlas]] above them:
#
# [[atlas.animation]]
# match = "run"
# fps = 12
#
# [[atlas.sprite]]
# match = "panel*.png"
# nine_slice = [4, 4, 4, 4] # left, top, right, bottom
`

// Take surveys the project in dir.
func Take(dir string) Survey {
	s := &Survey{Config: fmt.Sprintf(header, strings.Join(formats(dir), ", "))}
	switch top := read(dir, "."); {
	case top == nil:
		s.single(&folder{path: EmptyRoot}, "sprites")
	case len(top.folders) == 0 || slices.ContainsFunc(top.folders, (*folder).isAnimation):
		s.single(top, filepath.Base(dir))
		s.exclude(dir)
	default:
		// Loose pictures beside the art folders are mostly icons and screenshots.
		for _, f := range top.folders {
			if f = f.core(); f.isCollection() {
				s.collection(dir, f)
			} else {
				s.single(f, path.Base(f.path))
			}
		}
		if len(top.files) > 0 {
			s.Config += "\n# The pictures directly in this folder are left out. To pack them:\n# [[atlas]]\n# name = \"loose\"\n# root = \".\"\n# include = [\"./*.*\"]\n"
		}
	}
	s.Config += footer
	return *s
}

// exclude keeps an atlas whose root is the whole project out of the folders that were not surveyed.
func (s *Survey) exclude(dir string) {
	var present []string
	for _, name := range notArt {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			present = append(present, quote(name+"/**"))
		}
	}
	if len(present) > 0 {
		s.Config += "exclude = [" + strings.Join(present, ", ") + "]\n"
	}
}

func (s *Survey) single(f *folder, wanted string) {
	wanted = filename.After(wanted)
	name := wanted
	for n := 2; s.has(name); n++ {
		name = wanted + "-" + strconv.Itoa(n)
	}
	s.Atlases = append(s.Atlases, name)
	s.add(f.tally(), "name = "+quote(name)+"\nroot = "+quote(f.path))
}

// collection uses `each` where that gives exactly the folders that were found, with one kind of keys.
func (s *Survey) collection(dir string, f *folder) {
	entries, _ := os.ReadDir(filepath.Join(dir, f.path))
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Type().IsRegular() || strings.HasPrefix(e.Name(), ".") })
	all := f.tally()
	uniform := len(entries) == len(f.folders) && !strings.ContainsAny(f.path, `*?[]{}\`)
	var names []string
	for _, sub := range f.folders {
		name, t := path.Base(sub.path), sub.tally()
		uniform = uniform && !s.has(name) && name == filename.After(name) && (t.groups == 0 || t.gappy() == all.gappy()) &&
			!slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
		names = append(names, name)
	}
	if uniform {
		s.Atlases = append(s.Atlases, names...)
		s.add(all, "each = "+quote(f.path+"/*")+" # an atlas for each folder, named after it")
		return
	}
	for _, sub := range f.folders {
		s.single(sub, path.Base(sub.path))
	}
}

func (s *Survey) has(name string) bool {
	return slices.ContainsFunc(s.Atlases, func(other string) bool { return strings.EqualFold(other, name) })
}

func (s *Survey) add(t tally, keys string) {
	s.Sprites += t.files
	s.Config += "\n[[atlas]]\n" + keys + "\n"
	if side := t.largest.side; side > spec.DefaultOptions("").MaxWidth && side <= spec.MaxSide {
		s.Config += fmt.Sprintf("max_size = %d # %s is %d pixels long; `exclude` it to keep pages small\n", 1<<bits.Len(uint(side-1)), quote(t.largest.path), side)
	}
	if t.gappy() {
		s.Config += "keys = \"path\" # many numbered names here have gaps, so keys keep their numbers\n"
	}
}

// formats adds the format of the engine that the project seems to use.
func formats(dir string) []string {
	list := []string{quote("packrat")}
	for _, sign := range []struct{ file, text, format string }{
		{"package.json", `"pixi.js"`, "pixi"},
		{"package.json", `"phaser"`, "phaser"},
		{"project.godot", "config_version=5", "godot"},
		{"project.godot", "config_version=4", "godot3"},
		{"main.lua", "love.", "love"},
	} {
		if data, _, _ := disk.Read(filepath.Join(dir, sign.file), 1<<20); strings.Contains(string(data), sign.text) {
			list = append(list, quote(sign.format))
		}
	}
	return list
}

// quote writes a TOML string.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
