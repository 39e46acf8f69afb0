package tps

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// input is a file or a folder that the project lists.
type input struct {
	path     string
	isFolder bool
}

func (in input) folder() string {
	if in.isFolder {
		return in.path
	}
	return path.Dir(in.path)
}

func (c *converter) listed() []input {
	names := slices.Clone(c.settings.get("fileList").items())
	for _, sheet := range c.settings.get("fileLists").entries {
		names = append(names, sheet.get("files").items()...)
	}
	var inputs []input
	for _, name := range names {
		file := c.resolve(name.text())
		info, err := os.Stat(filepath.Join(c.project, file))
		if err != nil || isAbsolute(name.text()) {
			c.Lose("the input %s, which was not found", name.text())
			continue
		}
		inputs = append(inputs, input{file, info.IsDir()})
	}
	return inputs
}

// inputs makes the root the folder that holds every input, and gives sprites TexturePacker's names.
func (c *converter) inputs() error {
	inputs := c.listed()
	if len(inputs) == 0 {
		return errors.New("none of the files and folders that it lists was found; put the sprites back where it expects them")
	}
	c.Root = inputs[0].folder()
	for _, in := range inputs {
		c.Root = commonFolder(c.Root, in.folder())
	}
	keepsFolder := c.settings.get("prependSmartFolderName").isTrue()
	takesRoot := false
	dropped := map[string]bool{} // the leading folders that are no part of a name
	for _, in := range inputs {
		rel, _ := draft.Below(c.Root, in.path)
		takesRoot = takesRoot || rel == "."
		if in.isFolder {
			c.Include = append(c.Include, draft.Literal(rel)+"/**")
		} else {
			c.Include = append(c.Include, draft.Literal(rel))
		}
		if !in.isFolder || keepsFolder {
			rel = path.Dir(rel)
		}
		if rel != "." {
			dropped[regexp.QuoteMeta(rel)] = true
		}
	}
	if takesRoot {
		c.Include = nil
		c.SetIf(keepsFolder, "prefix", filepath.Base(filepath.Join(c.project, c.Root))+"/")
	}
	if len(dropped) > 0 {
		folders := slices.Sorted(maps.Keys(dropped))
		slices.Reverse(folders) // A folder must be tried before the one that holds it.
		c.Rename("^("+strings.Join(folders, "|")+")/", "", "TexturePacker's names start below these folders.")
	}
	c.Set("keys", spec.KeysFilename)
	// packrat's libgdx format takes indexes from paths, as libGDX does.
	c.SetIf(c.settings.get("trimSpriteNames").isTrue() || c.format == "libgdx", "keys", spec.KeysPath)
	detects := c.settings.get("autodetectAnimations")
	c.SetIf(detects != nil && !detects.isTrue(), "animations", spec.AnimationsNone)
	return nil
}

// commonFolder returns the deepest folder that holds both a and b.
func commonFolder(a, b string) string {
	for range len(a) + len(b) {
		if _, holds := draft.Below(a, b); holds {
			break
		}
		if _, holds := draft.Below(b, a); holds {
			return b
		}
		a = path.Join(a, "..")
	}
	return a
}

// ownSettings yields the settings of single sprites, by path below the root. Projects keep those of
// sprites that are gone, which are passed over.
func (c *converter) ownSettings(yield func(file string, settings *node) bool) {
	for name, settings := range c.settings.get("individualSpriteSettings").entries {
		file, inside := draft.Below(c.Root, c.resolve(name))
		_, err := os.Stat(filepath.Join(c.project, c.Root, file))
		if inside && err == nil && !yield(file, settings) {
			return
		}
	}
}

// rules gathers the files that share a value, in the order in which the values first appear.
type rules[V comparable] struct {
	values []V
	files  map[V][]string
}

func (r *rules[V]) add(value V, glob string) {
	if r.files == nil {
		r.files = map[V][]string{}
	}
	if r.files[value] == nil {
		r.values = append(r.values, value)
	}
	r.files[value] = append(r.files[value], glob)
}

func (c *converter) pivots() {
	if !c.sprites.get("writePivotPoints").isTrue() {
		return
	}
	usual := c.sprites.get("defaultPivotPoint").numbers(2)
	var pivots rules[[2]float64]
	if usual != nil {
		pivots.add([2]float64(usual), "**")
	}
	for file, settings := range c.ownSettings {
		pivot := settings.get("pivotPoint").numbers(2)
		if pivot != nil && !slices.Equal(pivot, usual) {
			pivots.add([2]float64(pivot), draft.Literal(file))
		}
	}
	for _, pivot := range pivots.values {
		c.Sprite(pivots.files[pivot], "pivot", pivot[:])
	}
}

func (c *converter) nineSlices() {
	var edges rules[[4]int]
	for file, settings := range c.ownSettings {
		if settings.get("spriteScale").number(1) != 1 {
			c.Lose("the scale of %s alone; resize the file", file)
		}
		centre := settings.get("scale9Borders").numbers(4)
		// A .9.png brings its own guides.
		if !settings.get("scale9Enabled").isTrue() || centre == nil || strings.HasSuffix(file, ".9.png") {
			continue
		}
		size := draft.Measure(filepath.Join(c.project, c.Root, file))
		left, top := int(centre[0]), int(centre[1])
		widths := [4]int{left, top, size.X - left - int(centre[2]), size.Y - top - int(centre[3])}
		if slices.Min(widths[:]) < 0 {
			c.Lose("the nine-slice of %s, which does not fit the picture; set `nine_slice` in a sprite rule", file)
			continue
		}
		edges.add(widths, draft.Literal(file))
		if c.format == "libgdx" && !slices.Equal(settings.get("scale9Paddings").numbers(4), centre) {
			c.Lose("the content padding of %s; draw it in a .9.png", file)
		}
	}
	for _, widths := range edges.values {
		c.Sprite(edges.files[widths], "nine_slice", widths[:])
	}
}
