package pack

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// unit is the files that are decoded together into one source.
type unit struct {
	file    *File   // gives the source its name and options
	image   *File   // file itself, or the texture of a sheet; nil when that is missing
	maps    []*File // one for each of Options.Maps; nil where there is none
	decoded atomic.Bool
}

// companions returns the paths of u's files, but for the one that names it.
func (u *unit) companions() (paths []string) {
	if u.image != nil && u.image != u.file {
		paths = append(paths, u.image.Path)
	}
	for _, m := range u.maps {
		if m != nil {
			paths = append(paths, m.Path)
		}
	}
	return paths
}

func isAseprite(file string) bool {
	ext := path.Ext(file)
	return strings.EqualFold(ext, ".aseprite") || strings.EqualFold(ext, ".ase")
}

func frameName(f *File) string { return naming.Normal(sprite.Name(f.Path)) }

// findUnits decides which files are sources, and which only serve or yield to another.
func (b *builder) findUnits() {
	serves := map[*File]bool{}
	textures := map[*File]*File{}
	originals := map[string]*File{}
	for i := range b.Files {
		switch f := &b.Files[i]; {
		case f.Support:
		case IsSheet(f.Path):
			at, found := slices.BinarySearchFunc(b.Files, f.Texture, func(f File, p string) int { return strings.Compare(f.Path, p) })
			if found && !IsSheet(f.Texture) {
				textures[f], serves[&b.Files[at]] = &b.Files[at], true
			}
		case isAseprite(f.Path):
			originals[frameName(f)] = f
		}
	}
	b.units = make([]unit, 0, len(b.Files))
	for i := range b.Files {
		f := &b.Files[i]
		if f.Support || serves[f] {
			continue
		}
		if len(originals) > 0 && strings.EqualFold(path.Ext(f.Path), ".png") {
			if original := originals[frameName(f)]; original != nil {
				b.Warnings = append(b.Warnings, spec.Problemf(b.path(f.Path),
					"skipped, because %s beside it is packed instead; delete or exclude one of them", path.Base(original.Path)))
				continue
			}
		}
		image := f
		if IsSheet(f.Path) {
			image = textures[f]
		}
		b.units = append(b.units, unit{file: f, image: image})
	}
	if len(b.Options.Maps) > 0 {
		b.attachMaps()
	}
}

// attachMaps moves each companion map from the units to its sprite. A file whose name merely
// ends like a map's, with no sprite beside it, stays a sprite.
func (b *builder) attachMaps() {
	byName := map[string][]*File{}
	for i := range b.units {
		if u := &b.units[i]; u.image == u.file {
			byName[frameName(u.file)] = append(byName[frameName(u.file)], u.file)
		}
	}
	// Shorter names first, so that a file is known to be a map before it could claim one.
	order := make([]*unit, 0, len(b.units))
	for i := range b.units {
		if b.units[i].image != nil {
			order = append(order, &b.units[i])
		}
	}
	slices.SortStableFunc(order, func(x, y *unit) int { return len(sprite.Name(x.image.Path)) - len(sprite.Name(y.image.Path)) })
	isMap := map[*File]bool{}
	lacking := make([][]*File, len(b.Options.Maps))
	for _, u := range order {
		if isMap[u.file] {
			continue
		}
		u.maps = make([]*File, len(b.Options.Maps))
		for i, suffix := range b.Options.Maps {
			if found := byName[frameName(u.image)+suffix]; len(found) > 0 {
				u.maps[i], isMap[found[0]] = found[0], true
			} else {
				lacking[i] = append(lacking[i], u.file)
			}
		}
	}
	for i, files := range lacking {
		if len(files) > 0 {
			b.Warnings = append(b.Warnings, spec.Problemf(b.path(files[0].Path),
				"it has no %q map, so its place on that page is transparent (sprites without one: %d)", b.Options.Maps[i], len(files)))
		}
	}
	kept := make([]unit, 0, len(b.units))
	for i := range b.units {
		if u := &b.units[i]; !isMap[u.file] {
			kept = append(kept, unit{file: u.file, image: u.image, maps: u.maps})
		}
	}
	b.units = kept
}

// pixelKey covers the atlas options that change what a source decodes to.
func pixelKey(o *spec.Options) raster.Digest {
	return sprite.Sum(wire.Encode(func(c *wire.Codec) {
		wire.Int(c, &o.TrimThreshold)
		c.String(&o.Alpha)
		c.String(&o.Image)
		c.String(&o.ScaleFilter)
		wire.List(c, &o.Scales, func(s *float64, c *wire.Codec) { c.Float(s) })
	}))
}

// key covers all that decides u's source. It leaves the path out, so a renamed file is not
// decoded again.
func (u *unit) key(c *wire.Codec, pixels raster.Digest) raster.Digest {
	c.Fixed(pixels[:])
	hash := func(f *File, c *wire.Codec) { c.Fixed(f.Hash[:]) }
	hash(u.file, c)
	if u.image != nil {
		hash(u.image, c)
		ext, ninePatch := path.Ext(u.image.Path), sprite.IsNinePatch(u.image.Path)
		c.String(&ext)
		c.Bool(&ninePatch)
	}
	for i := range u.maps {
		wire.Optional(c, &u.maps[i], hash)
	}
	o := &u.file.Options
	wire.Int(c, &o.Trim, &o.Rotate)
	wire.Int(c, &o.Extrude)
	wire.Optional(c, &o.Pivot, wire.Pivot)
	wire.Optional(c, &o.NineSlice, wire.NineSlice)
	wire.Optional(c, &o.Grid, func(g *spec.Grid, c *wire.Codec) {
		wire.Int(c, &g.FrameWidth, &g.FrameHeight, &g.Columns, &g.Rows, &g.Margin, &g.Spacing, &g.Count)
	})
	c.Strings(&o.Layers)
	return sprite.Sum(c.Take())
}
