package config

import (
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// pageKeys say how pages are arranged and encoded.
var pageKeys = keyTable[block]{
	wordKey("layout", "how sprites are arranged on a page", func(b *block) *string { return &b.Layout }, spec.LayoutPacked, spec.LayoutGrid, spec.LayoutFixed),
	intKey("columns", "the width of the grid layout, in cells", 1, spec.MaxSide, func(b *block) *int { return &b.Columns }),
	intKey("align", "start sprites at multiples of this many pixels", 1, maxGap, func(b *block) *int { return &b.Align }),
	newKey("image", "the encodings to write, with the fallback last", oneOrList(oneWord(encodingNames()...), 1, unbounded), (*decoder).images).
		withDefault(func(b *block) any { return b.Fallback() }),
	wordKey("container", "the kind of file that holds bc7 and astc pages", func(b *block) *string { return &b.Container },
		spec.ContainerKTX, spec.ContainerKTX2, spec.ContainerKTX2Zstd),
	wordKey("compression", "the effort spent on making png and png8 pages small", func(b *block) *string { return &b.Compression },
		spec.CompressionFast, spec.CompressionBest),
	intKey("quality", "the quality of jpeg, png8 and webp-lossy pages, from 1 to 100", 1, 100, func(b *block) *int { return &b.Quality }),
	boolKey("dither", "dither pages that are reduced to a palette", func(b *block) *bool { return &b.Dither }),
	boolKey("mipmaps", "ask engines for mipmaps, and store them in bc7 and astc pages", func(b *block) *bool { return &b.Mipmaps }),
}

const hashAll = "all"

func encodingNames() []string {
	names := make([]string, len(spec.Encodings))
	for i, e := range spec.Encodings {
		names[i] = e.Name
	}
	return names
}

// images reads one encoding or a list of them, of which the last is the fallback.
func (d *decoder) images(v *value, b *block) {
	if len(v.list()) == 0 {
		d.fail(v, `is empty, so there would be no pages; give an encoding such as "png"`)
	}
	var names []string
	for _, item := range v.list() {
		var name string
		if !d.choice(item, &name, encodingNames()...) {
			continue
		}
		extension := spec.EncodingNamed(name).Extension
		clash := slices.IndexFunc(names, func(other string) bool { return spec.EncodingNamed(other).Extension == extension })
		switch {
		case clash < 0:
			names = append(names, name)
		case names[clash] == name:
			d.fail(item, "lists %s twice; keep one", item)
		default:
			d.fail(item, "lists %q and %q, which would both write one %s file; keep one, or give the other an atlas of its own", names[clash], name, extension)
		}
	}
	if len(names) > 0 {
		b.Encodings = names
	}
}

// hashedNames reads true, false or "all".
func (d *decoder) hashedNames(v *value, b *block) {
	hashing, ok := map[string]spec.Hashing{"false": spec.HashNone, "true": spec.HashPages, hashAll: spec.HashAll}[v.word()]
	if !ok {
		d.fail(v, `must be true, false or "all", not %s`, v)
	}
	b.HashedNames = hashing
}

// settlePages checks the page keys against each other, and derives what follows from them.
func (d *decoder) settlePages(b *block) {
	b.QualitySet = b.has("quality")
	if b.Columns > 0 && b.Layout != spec.LayoutGrid {
		d.failAt(b.lineOf("columns"), "%s is the width of a grid, but the layout is %q; add %s, or drop it. To cut a source into cells, set columns in a sprite rule's grid",
			d.label("columns"), b.Layout, d.setting("layout", spec.LayoutGrid))
	}
	// WebGL 1 takes mip levels only for such sides, and only they halve without shifting sprites.
	if b.Mipmaps && b.Block() > 1 && !b.has("power_of_two") && isPowerOfTwo(b.MultipleOf) {
		b.PowerOfTwo = true
	}
}
