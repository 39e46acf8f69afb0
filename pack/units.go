package pack

import (
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// unit is the files that are decoded together into one source.
type unit struct {
	file  *File   // gives the source its name and options
	needs []*File // one for each of the file's Needs; nil where that is missing
	maps  []*File // one for each of Options.Maps; nil where there is none
}

// image returns the file that holds u's pixels: its own, or the first that it needs. It is nil
// when that is missing.
func (u *unit) image() *File {
	switch {
	case len(u.needs) > 0:
		return u.needs[0]
	case HasDependencies(u.file.Path):
		return nil
	}
	return u.file
}

// companions returns the paths of u's files, but for the one that names it.
func (u *unit) companions() (paths []string) {
	for _, f := range slices.Concat(u.needs, u.maps) {
		if f != nil {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func frameName(f *File) string { return naming.Normal(sprite.Name(f.Path)) }

// findUnits decides which files are sources, and which only serve or yield to another.
func findUnits(r *request) ([]unit, advice) {
	serves := map[*File]bool{}
	needs := map[*File][]*File{}
	originals := map[string]*File{}
	for i := range r.Files {
		f := &r.Files[i]
		kind := kindOf(f.Path)
		switch {
		case f.Support:
		case kind.dependencies != nil:
			for _, need := range f.needs() {
				picture := findPicture(r.Files, need)
				needs[f] = append(needs[f], picture)
				serves[picture] = true
			}
		case kind.replacesPNG:
			originals[frameName(f)] = f
		}
	}
	var said advice
	units := make([]unit, 0, len(r.Files))
	for i := range r.Files {
		f := &r.Files[i]
		if f.Support || serves[f] {
			continue
		}
		if len(originals) > 0 && strings.EqualFold(path.Ext(f.Path), ".png") {
			if original := originals[frameName(f)]; original != nil {
				said.warnings = append(said.warnings, spec.Problemf(r.path(f.Path),
					"skipped, because %s beside it is packed instead; delete or exclude one of them", path.Base(original.Path)))
				continue
			}
		}
		units = append(units, unit{file: f, needs: needs[f]})
	}
	if len(r.Options.Maps) == 0 {
		return units, said
	}
	units, lacking := attachMaps(r, units)
	said.warnings = append(said.warnings, lacking...)
	return units, said
}

// findPicture returns the file at a path, or nil if there is none or it is itself a document.
func findPicture(files []File, file string) *File {
	at, found := slices.BinarySearchFunc(files, file, func(f File, p string) int { return strings.Compare(f.Path, p) })
	if !found || HasDependencies(file) {
		return nil
	}
	return &files[at]
}

// attachMaps moves each companion map from the units to its sprite. A file whose name merely
// ends like a map's, with no sprite beside it, stays a sprite.
func attachMaps(r *request, units []unit) (kept []unit, warnings spec.Problems) {
	byName := map[string][]*File{}
	for i := range units {
		if u := &units[i]; u.image() == u.file {
			byName[frameName(u.file)] = append(byName[frameName(u.file)], u.file)
		}
	}
	// Shorter names first, so that a file is known to be a map before it could claim one.
	order := make([]*unit, 0, len(units))
	for i := range units {
		if units[i].image() != nil {
			order = append(order, &units[i])
		}
	}
	slices.SortStableFunc(order, func(x, y *unit) int { return len(sprite.Name(x.image().Path)) - len(sprite.Name(y.image().Path)) })
	isMap := map[*File]bool{}
	lacking := make([][]*File, len(r.Options.Maps))
	for _, u := range order {
		if isMap[u.file] {
			continue
		}
		u.maps = make([]*File, len(r.Options.Maps))
		for i, suffix := range r.Options.Maps {
			if found := byName[frameName(u.image())+suffix]; len(found) > 0 {
				u.maps[i], isMap[found[0]] = found[0], true
			} else {
				lacking[i] = append(lacking[i], u.file)
			}
		}
	}
	for i, files := range lacking {
		if len(files) > 0 {
			warnings = append(warnings, spec.Problemf(r.path(files[0].Path),
				"it has no %q map, so its place on that page is transparent (sprites without one: %d)", r.Options.Maps[i], len(files)))
		}
	}
	return slices.DeleteFunc(units, func(u unit) bool { return isMap[u.file] }), warnings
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
	for i := range u.needs {
		wire.Optional(c, &u.needs[i], hash)
	}
	if image := u.image(); image != nil {
		ext, ninePatch := path.Ext(image.Path), sprite.IsNinePatch(image.Path)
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
