package pack

import (
	"context"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texture"
)

// recipe is an encoding with the settings that it heeds, and no others. Pages of equal content
// and equal recipes are equal bytes.
type recipe struct {
	encoding  string
	container string
	quality   int
	best      bool
	dither    bool
	mipmaps   bool

	// What the pixels mean, for lossy encodings.
	data          bool // they are a companion map's numbers, and not colours
	premultiplied bool
	hiddenColour  bool // the colour under transparent pixels matters
}

// banded is the recipe of a PNG whose bands are compressed, and reused, one by one.
var banded = recipe{encoding: spec.ImagePNG}

func recipeFor(o *spec.Options, name string, layer int) recipe {
	e := spec.EncodingNamed(name)
	r := recipe{encoding: name, dither: e.Dither && o.Dither}
	r.best = encoders[name].hasBest && o.Compression == spec.CompressionBest
	if e.Quality {
		r.quality = o.Quality
	}
	if e.Block > 0 {
		r.container, r.mipmaps = o.Container, o.Mipmaps
	}
	if !e.Lossless {
		r.data = layer > 0
		r.premultiplied = o.Alpha == spec.AlphaPremultiply && !r.data
		r.hiddenColour = r.data || o.Alpha == spec.AlphaBleed || o.Alpha == spec.AlphaKeep
	}
	return r
}

func (r recipe) lossless() bool { return spec.EncodingNamed(r.encoding).Lossless }

func (r *recipe) code(c *wire.Codec) {
	c.String(&r.encoding)
	c.String(&r.container)
	wire.Int(c, &r.quality)
	for _, flag := range []*bool{&r.best, &r.dither, &r.mipmaps, &r.data, &r.premultiplied, &r.hiddenColour} {
		c.Bool(flag)
	}
}

// IsSlow reports whether an atlas has Encodings that take too long for a save to wait for.
func IsSlow(o *spec.Options) bool {
	return slices.ContainsFunc(o.Encodings, func(name string) bool {
		return spec.EncodingNamed(name).Slow || recipeFor(o, name, 0).best
	})
}

// IsStaged reports whether each page is drawn as a banded PNG, from which its outputs are then made.
// An atlas with one quick encoding draws its pages straight into that.
func IsStaged(o *spec.Options) bool { return len(o.Encodings) > 1 || IsSlow(o) }

// drawnRecipe returns the recipe of the files that Draw makes.
func drawnRecipe(o *spec.Options, layer int) recipe {
	if IsStaged(o) {
		return banded
	}
	return recipeFor(o, o.Fallback(), layer)
}

// drawing is a whole page as an encoder gets it.
type drawing struct {
	pixels  *raster.Image
	sprites []image.Rectangle // what each one paints
	frames  []image.Rectangle // the same without what surrounds them
	// earlier is the page that was last encoded in this one's place by the same recipe, or is empty.
	earlier texture.Earlier
	// palette may be shared with the other encodings of the page.
	palette *palette.Shared
}

func (p *page) drawing(pixels *raster.Image) drawing {
	d := drawing{pixels: pixels, palette: new(palette.Shared)}
	for i := range p.cells {
		d.sprites = append(d.sprites, p.cells[i].footprint(p.size))
		d.frames = append(d.frames, p.cells[i].frame())
	}
	return d
}

func (d drawing) texture() texture.Page { return texture.Page{Pixels: d.pixels, Frames: d.frames} }

// encoded is what an encoder makes.
type encoded struct {
	file   []byte
	loss   spec.Loss // zero for a lossless encoding
	blocks int       // those that were encoded and not reused
}

func (r recipe) encode(ctx context.Context, d drawing) (encoded, error) {
	made, err := encoders[r.encoding].encode(ctx, d, r)
	made.loss.PixelArt = made.loss.SquaredError > 0 && !r.data && fidelity.IsPixelArt(d.pixels)
	return made, err
}

// encoder makes the pages of one of spec.Encodings.
type encoder struct {
	encode  func(context.Context, drawing, recipe) (encoded, error)
	hasBest bool // it heeds compression = "best"
}
