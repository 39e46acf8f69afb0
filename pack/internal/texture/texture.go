// Package texture turns a page into a file of 4x4 blocks that a graphics card samples as it is.
//
// A block's code depends only on its own pixels. So a block that an earlier file of the page
// already has is copied, and the result is still that of encoding everything.
package texture

import (
	"context"
	"image"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/astc"
	"github.com/packrat-build/packrat/pack/internal/bc7"
	"github.com/packrat-build/packrat/pack/internal/ktx"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texel"
)

const (
	side      = 4  // of a block, in pixels
	codeBytes = 16 // of a block
)

// Codec is one way to encode blocks.
type Codec struct {
	format ktx.Format
	encode func(*texel.Block, texel.Options) [codeBytes]byte
	decode func([codeBytes]byte) (texel.Block, bool)
}

// The codecs.
var (
	BC7  = Codec{ktx.BC7, bc7.Encode, bc7.Decode}
	ASTC = Codec{ktx.ASTC, astc.Encode, astc.Decode}
)

// Options say what a page's pixels mean, and what file to make of them.
type Options struct {
	texel.Options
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
	Shown  *raster.Image // the largest level, decoded
	Blocks int           // those that were encoded, and not copied from the earlier file
}

// level is one mip level and its blocks.
type level struct {
	pixels *raster.Image
	codes  []byte
}

// Encode makes the file of a page, top row first. It uses every core.
func Encode(ctx context.Context, codec Codec, page Page, o Options, earlier Earlier) (Result, error) {
	pixels := largestMip(page, o)
	// Readers of KTX 2 light in linear space and need to be told what is colour. Those of KTX 1
	// mostly do not, and would draw an sRGB texture dark.
	file := ktx.Texture{Format: codec.format, Width: pixels.W, Height: pixels.H, Premultiplied: o.Premultiplied, SRGB: o.KTX2 && !o.Data}
	result := Result{Shown: raster.New(pixels.W, pixels.H)}
	shown := result.Shown
	oldPixels, oldLevels := earlier.levels(codec, o)
	for n := 0; ; n++ {
		var old level
		if n < len(oldLevels) {
			if n > 0 {
				oldPixels = oldPixels.halve(o.Options)
			}
			old = level{oldPixels.Image, oldLevels[n]}
		}
		codes, encoded := codec.encodeLevel(ctx, pixels.Image, old, shown, o.Options)
		if parallel.Yield(ctx) != nil {
			return Result{}, ctx.Err()
		}
		file.Levels = append(file.Levels, codes)
		result.Blocks += encoded
		if !o.Mipmaps || pixels.W == 1 && pixels.H == 1 {
			break
		}
		pixels, shown = pixels.halve(o.Options), nil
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

// encodeLevel returns the blocks of m, and how many of them old lacked. It decodes them into
// shown, unless that is nil.
func (c Codec) encodeLevel(ctx context.Context, m *raster.Image, old level, shown *raster.Image, o texel.Options) (codes []byte, encoded int) {
	columns, rows := blocksAlong(m.W), blocksAlong(m.H)
	codes = make([]byte, codeBytes*columns*rows)
	var count atomic.Int64
	parallel.For(rows, func(row int) {
		if parallel.Yield(ctx) != nil {
			return
		}
		var block, decoded texel.Block
		var code, decodedCode [codeBytes]byte
		fresh := 0
		for column := range columns {
			readBlock(&block, m, column, row)
			var reused bool
			code, reused = old.codeOf(&block, column, row)
			if !reused {
				code = c.encode(&block, o)
				fresh++
			}
			copy(codes[codeBytes*(row*columns+column):], code[:])
			if shown == nil {
				continue
			}
			if column == 0 || code != decodedCode {
				decoded, _ = c.decode(code) // it reads all that encode writes
				decodedCode = code
			}
			writeBlock(shown, &decoded, column, row)
		}
		count.Add(int64(fresh))
	})
	return codes, int(count.Load())
}

// codeOf returns the code that l has at a place, if that was made of the same pixels as block.
func (l level) codeOf(block *texel.Block, column, row int) (code [codeBytes]byte, found bool) {
	if l.pixels == nil || column >= blocksAlong(l.pixels.W) || row >= blocksAlong(l.pixels.H) {
		return code, false
	}
	var old texel.Block
	readBlock(&old, l.pixels, column, row)
	if old != *block {
		return code, false
	}
	return [codeBytes]byte(l.codes[codeBytes*(row*blocksAlong(l.pixels.W)+column):]), true
}

func blocksAlong(pixels int) int { return (pixels + side - 1) / side }

// readBlock repeats the last row and column of m where the block overhangs it.
func readBlock(block *texel.Block, m *raster.Image, column, row int) {
	left := side * column
	width := min(side, m.W-left)
	for y := range side {
		from := m.Pix[4*(min(side*row+y, m.H-1)*m.W+left):][:4*width]
		to := block[4*side*y:][:4*side]
		for n := copy(to, from); n < len(to); n += 4 {
			copy(to[n:], from[len(from)-4:])
		}
	}
}

func writeBlock(m *raster.Image, block *texel.Block, column, row int) {
	left, top := side*column, side*row
	for y := range min(side, m.H-top) {
		copy(m.Pix[4*((top+y)*m.W+left):], block[4*side*y:][:4*min(side, m.W-left)])
	}
}
