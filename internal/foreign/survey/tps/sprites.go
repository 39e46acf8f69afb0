package tps

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/listed"
	"github.com/packrat-build/packrat/internal/spec"
)

// inputs makes the atlas take the files that TexturePacker took.
func (c *converter) inputs() error {
	names := slices.Clone(c.settings.get("fileList").items())
	for _, sheet := range c.settings.get("fileLists").entries {
		names = append(names, sheet.get("files").items()...)
	}
	p := c.paths.Project
	var inputs []listed.Input
	for _, name := range names {
		in, found := c.paths.Input(name.text())
		if !found {
			c.Lose("the input %s, which was not found", name.text())
			continue
		}
		if in.IsFolder && c.settings.get("prependSmartFolderName").isTrue() {
			in.Prefix = listed.FolderName(p, in.Path) + "/"
		}
		inputs = append(inputs, in)
	}
	if err := listed.Take(c.Atlas, inputs); err != nil {
		return err
	}
	p.KeepTo(c.Atlas, ".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tga", ".qoi")
	ignored := c.ignored()
	for _, file := range p.Files {
		rel, inside := draft.Below(c.Root, file)
		switch ext := strings.ToLower(path.Ext(file)); {
		case !inside || !c.Includes(rel):
		case ignored.MatchString("/" + file):
			c.Exclude = append(c.Exclude, draft.Literal(rel))
		case ext == ".psd" || spec.IsDrawing(file):
			kinds, _ := c.Get("also_read").([]string)
			c.Set("also_read", slices.Compact(slices.Sorted(slices.Values(append(kinds, draft.PaintedKinds[ext])))))
		case slices.Contains([]string{".swf", ".tif", ".tiff"}, ext):
			c.Lose("the sprite %s, of a kind that packrat does not read; save it as a PNG", file)
		}
	}
	return nil
}

// ignored matches the paths that end as an item of the ignore list does. There, * also matches a slash.
func (c *converter) ignored() *regexp.Regexp {
	wildcards := strings.NewReplacer(`\\`, "/", `\*`, ".*", `\?`, ".")
	patterns := []string{"^$"}
	for _, item := range c.settings.get("ignoreFileList").items() {
		name := item.text()
		if in, found := c.paths.Input(name); found {
			name = in.Path
		}
		patterns = append(patterns, "(^|/)"+wildcards.Replace(regexp.QuoteMeta(name))+"($|/)")
	}
	return regexp.MustCompile(strings.ToValidUTF8(strings.Join(patterns, "|"), "."))
}

// names gives sprites the keys that TexturePacker gave them.
func (c *converter) names() {
	c.Set("keys", spec.KeysFilename)
	alwaysTrims := c.format == libGDX || c.format == "defold"
	c.SetIf(alwaysTrims || c.settings.get("trimSpriteNames").isTrue(), "keys", spec.KeysPath)
	// Spine finds a region by its whole name, so no number may become an index.
	detects := c.settings.get("autodetectAnimations")
	c.SetIf(c.exporter == "spine" || detects != nil && !detects.isTrue(), "animations", spec.AnimationsNone)
}

// ownSettings yields the settings of single sprites, by path below the root. Projects keep those of
// sprites that are gone, which are passed over.
func (c *converter) ownSettings(yield func(file string, settings *node) bool) {
	for name, settings := range c.settings.get("individualSpriteSettings").entries {
		in, found := c.paths.Input(name)
		file, inside := draft.Below(c.Root, in.Path)
		if found && inside && c.Includes(file) && !slices.Contains(c.Exclude, draft.Literal(file)) && !yield(file, settings) {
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
	c.SetIf(strings.HasPrefix(c.format, "json"), "anchors", false)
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

func (c *converter) spriteScales() {
	var scales rules[float64]
	for file, settings := range c.ownSettings {
		if scale := settings.get("spriteScale").number(1); scale != 1 {
			scales.add(scale, draft.Literal(file))
		}
	}
	for _, scale := range scales.values {
		c.Sprite(scales.files[scale], "scale", scale)
	}
}

func (c *converter) nineSlices() {
	var edges rules[[4]int]
	for file, settings := range c.ownSettings {
		centre := settings.get("scale9Borders").numbers(4)
		// A .9.png brings its own guides.
		if !settings.get("scale9Enabled").isTrue() || centre == nil || strings.HasSuffix(file, ".9.png") {
			continue
		}
		size := draft.Measure(filepath.Join(c.paths.Project.Dir, c.Root, file))
		left, top := int(centre[0]), int(centre[1])
		widths := [4]int{left, top, size.X - left - int(centre[2]), size.Y - top - int(centre[3])}
		if slices.Min(widths[:]) < 0 {
			c.Lose("the nine-slice of %s, which does not fit the picture; set `nine_slice` in a sprite rule", file)
			continue
		}
		edges.add(widths, draft.Literal(file))
		if c.format == libGDX && !slices.Equal(settings.get("scale9Paddings").numbers(4), centre) {
			c.Lose("the content padding of %s; draw it in a .9.png", file)
		}
	}
	for _, widths := range edges.values {
		c.Sprite(edges.files[widths], "nine_slice", widths[:])
	}
}
