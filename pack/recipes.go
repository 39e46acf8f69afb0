package pack

import (
	"context"
	"image"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/raster"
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
		r.hiddenColour = o.Alpha == spec.AlphaBleed || o.Alpha == spec.AlphaKeep
	}
	return r
}

func (r *recipe) lossless() bool { return spec.EncodingNamed(r.encoding).Lossless }

func (r *recipe) code(c *wire.Codec) {
	c.String(&r.encoding)
	c.String(&r.container)
	wire.Int(c, &r.quality)
	for _, flag := range []*bool{&r.best, &r.dither, &r.mipmaps, &r.data, &r.premultiplied, &r.hiddenColour} {
		c.Bool(flag)
	}
}

// isSlow reports whether a live build puts off the outputs of an atlas.
func isSlow(o *spec.Options) bool {
	return o.AnyEncoding(func(e spec.Encoding) bool { return e.Slow })
}

// isStaged reports whether each page is first drawn as a banded PNG, from which its outputs are
// then made. An atlas with one quick encoding draws its pages straight into that.
func isStaged(o *spec.Options) bool { return len(o.Preferred) > 0 || isSlow(o) }

// drawing is a whole page as an encoder gets it.
type drawing struct {
	pixels  *raster.Image
	sprites []image.Rectangle // what each one paints
	// earlier returns the pixels of the page that was last finished in this one's place, and its
	// file of the same recipe. Both are nil when either is not to be had.
	earlier func() (*raster.Image, []byte)
}

// encoded is what an encoder makes.
type encoded struct {
	file   []byte
	loss   fidelity.Loss // zero for a lossless encoding
	blocks int           // those that were encoded and not reused
}

// encoder makes the pages of one of spec.Encodings.
type encoder struct {
	encode  func(context.Context, drawing, recipe) (encoded, error)
	hasBest bool // it heeds compression = "best"
}
