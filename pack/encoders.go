package pack

import (
	"context"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/ktx"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
	"github.com/packrat-build/packrat/pack/internal/texture"
	"github.com/packrat-build/packrat/pack/internal/webp"
)

// encoders has a row for each of spec.Encodings.
var encoders = map[string]encoder{
	spec.ImagePNG:       {encode: encodeBestPNG, hasBest: true},
	spec.ImageWebP:      {encode: encodeWebP},
	spec.ImageJPEG:      {encode: encodeJPEG},
	spec.ImagePNG8:      {encode: encodePNG8, hasBest: true},
	spec.ImageWebPLossy: {encode: encodeLossyWebP},
	spec.ImageBC7:       {encode: blockEncoder(texture.BC7)},
	spec.ImageASTC:      {encode: blockEncoder(texture.ASTC)},
}

// encodeBestPNG serves compression = "best". Any other PNG is banded, and never exists whole.
func encodeBestPNG(ctx context.Context, d drawing, _ recipe) (encoded, error) {
	file, err := encode.Best(ctx, d.pixels)
	return encoded{file: file}, err
}

func encodeWebP(ctx context.Context, d drawing, _ recipe) (encoded, error) {
	file, err := webp.Lossless(ctx, d.pixels)
	return encoded{file: file}, err
}

// encodeJPEG lays colour over black. The file is never exact: it has no alpha, and decoders may
// round differently.
func encodeJPEG(ctx context.Context, d drawing, r recipe) (encoded, error) {
	flat := d.pixels
	if !r.premultiplied && !r.data {
		flat = raster.New(flat.W, flat.H)
		parallel.For(flat.H, func(y int) {
			row := raster.Image{W: flat.W, H: 1, Pix: flat.Pix[4*y*flat.W:][:4*flat.W]}
			copy(row.Pix, d.pixels.Pix[4*y*flat.W:])
			row.Premultiply()
		})
	}
	file, shown, err := encode.JPEG(ctx, flat, r.quality)
	if err != nil {
		return encoded{}, err
	}
	return encoded{file: file, loss: stored(fidelity.Measure(flat, shown, fidelity.Options{AsIs: true}).Inexact())}, nil
}

// lossOf compares a page with what a game gets from its file.
func lossOf(d drawing, r recipe, shown raster.RowSource) spec.Loss {
	return stored(fidelity.Measure(d.pixels, shown, r.measure()))
}

func (r recipe) measure() fidelity.Options {
	asIs := r.premultiplied || r.data
	return fidelity.Options{AsIs: asIs, HiddenColour: asIs || r.hiddenColour}
}

func stored(l fidelity.Loss) spec.Loss {
	return spec.Loss{SquaredError: l.SquaredError, Visible: l.Visible}
}

func psnrOf(l spec.Loss) float64 {
	return fidelity.Loss{SquaredError: l.SquaredError, Visible: l.Visible}.PSNR()
}

func paletteOptions(d drawing, r recipe) palette.Options {
	return palette.Options{
		Quality: r.quality, Dither: r.dither, Sprites: d.sprites,
		Data: r.data, Premultiplied: r.premultiplied, Bleed: r.hiddenColour,
	}
}

func encodePNG8(ctx context.Context, d drawing, r recipe) (encoded, error) {
	indexed, err := d.palette.Quantise(ctx, d.pixels, paletteOptions(d, r))
	if err != nil {
		return encoded{}, err
	}
	loss := lossOf(d, r, indexed)
	// A page that differs only in hidden colours has an error of 1.
	file, err := encode.Indexed(ctx, indexed, encode.IndexedOptions{Best: r.best, Exact: loss.SquaredError <= 1})
	return encoded{file: file, loss: loss}, err
}

func encodeLossyWebP(ctx context.Context, d drawing, r recipe) (encoded, error) {
	file, shown, err := webp.Lossy(ctx, d.pixels, paletteOptions(d, r), func() (*raster.Image, error) {
		return d.palette.QuantiseForWebP(ctx, d.pixels, paletteOptions(d, r))
	})
	if err != nil {
		return encoded{}, err
	}
	return encoded{file: file, loss: lossOf(d, r, shown)}, nil
}

func blockEncoder(codec texture.Codec) func(context.Context, drawing, recipe) (encoded, error) {
	return func(ctx context.Context, d drawing, r recipe) (encoded, error) {
		options := texture.Options{
			Options: texel.Options{Premultiplied: r.premultiplied, Data: r.data},
			Measure: r.measure(), Mipmaps: r.mipmaps, KTX2: spec.IsKTX2(r.container),
		}
		made, err := texture.Encode(ctx, codec, d.texture(), options, d.earlier)
		if err == nil && r.container == spec.ContainerKTX2Zstd {
			made.File, err = ktx.Supercompress(made.File)
		}
		if err != nil {
			return encoded{}, err
		}
		return encoded{file: made.File, loss: stored(made.Loss), blocks: made.Blocks}, nil
	}
}

// PlainKTX2 returns a bc7 or astc page as KTX 2 without supercompression.
func PlainKTX2(file []byte) ([]byte, error) { return ktx.Plain(file) }
