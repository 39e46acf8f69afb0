// Package texture turns a page into a file of 4x4 blocks that a graphics card samples as it is.
//
// A block's code depends only on its own pixels. So a block that an earlier file of the page
// already has is copied, and the result is still that of encoding everything.
package texture

import (
	"context"
	"image"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/astc"
	"github.com/packrat-build/packrat/pack/internal/bc7"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
	"github.com/packrat-build/packrat/pack/internal/ktx"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

// Codec is one way to encode blocks.
type Codec struct {
	format  ktx.Format
	decode  func(texel.Code, *texel.Block) bool
	workers *sync.Pool
}

func newCodec(format ktx.Format, newEncoder func() texel.Encoder, decode func(texel.Code, *texel.Block) bool) Codec {
	return Codec{format, decode, &sync.Pool{New: func() any { return &worker{encoder: newEncoder()} }}}
}

// The codecs.
var (
	BC7  = newCodec(ktx.BC7, bc7.NewEncoder, bc7.Decode)
	ASTC = newCodec(ktx.ASTC, astc.NewEncoder, astc.Decode)
)

// Options say what a page's pixels mean, and what file to make of them.
type Options struct {
	texel.Options
	Measure fidelity.Options
	Mipmaps bool // store every level down to one pixel
	KTX2    bool
}

// Page is four-byte pixels, and where its frames lie.
type Page struct {
	Pixels *raster.Image
	Frames []image.Rectangle
}

// Earlier is a page of any size, and the file that Encode made of it with the same codec and
// options. The zero value is none.
type Earlier struct {
	Page
	File []byte
}

// Result is an encoded page.
type Result struct {
	File   []byte
	Loss   fidelity.Loss // of the largest level
	Blocks int           // those that were not copied from the earlier file
}

// Encode makes the file of a page, top row first. It uses every core.
func Encode(ctx context.Context, codec Codec, page Page, o Options, earlier Earlier) (Result, error) {
	pixels := largestMip(page, o)
	// Readers of KTX 2 light in linear space and need to be told what is colour. Those of KTX 1
	// mostly do not, and would draw an sRGB texture dark.
	file := ktx.Texture{Format: codec.format, Width: pixels.W, Height: pixels.H, Premultiplied: o.Premultiplied, SRGB: o.KTX2 && !o.Data}
	var result Result
	oldPixels, oldLevels := earlier.levels(codec, o)
	for n := 0; ; n++ {
		var old level
		if n < len(oldLevels) {
			if n > 0 {
				oldPixels = oldPixels.halve(o.Options)
			}
			old = level{oldPixels.Image, oldLevels[n]}
		}
		codes, sum := codec.encodeLevel(ctx, pixels.Image, old, o)
		if parallel.Yield(ctx) != nil {
			return Result{}, ctx.Err()
		}
		file.Levels = append(file.Levels, codes)
		result.Blocks += sum.fresh
		if n == 0 {
			result.Loss = sum.Loss()
		}
		if !o.Mipmaps || pixels.W == 1 && pixels.H == 1 {
			break
		}
		pixels = pixels.halve(o.Options)
	}
	write := ktx.Write1
	if o.KTX2 {
		write = ktx.Write2
	}
	var err error
	result.File, err = write(file)
	return result, err
}

// levels returns e's pixels and the blocks of each of its levels, or nothing if they do not match.
func (e Earlier) levels(codec Codec, o Options) (mip, [][]byte) {
	if e.Pixels == nil {
		return mip{}, nil
	}
	file, err := ktx.Read(e.File)
	if err != nil || file.Format != codec.format || file.Width != e.Pixels.W || file.Height != e.Pixels.H {
		return mip{}, nil
	}
	return largestMip(e.Page, o), file.Levels
}
