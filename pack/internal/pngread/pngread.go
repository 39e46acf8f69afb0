// Package pngread decodes PNG files of every colour type, depth and interlace to eight bits a
// channel. Samples are taken as they are stored: gamma and colour profiles are ignored, 16-bit
// samples give their high byte unless the caller has a use for both, and colour under alpha 0 is kept.
package pngread

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/pack/internal/inflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Decoder keeps its working memory from one file to the next. The zero value is ready; it serves
// one goroutine at a time.
type Decoder struct {
	// Narrow, if set, gives the colours of 16-bit files.
	Narrow Narrow

	inflater   inflate.Decoder
	unfilterer Unfilterer
	palette    raster.Palette

	compressed, rows, pixels, passRow scratch
}

// Narrow makes R | G<<8 | B<<16 of three samples.
type Narrow func(r, g, b uint16) uint32

// Decode returns the picture in data, or the default picture of an animated PNG. Palette files and
// grey of up to eight bits come back indexed, and everything else four-byte. The caller may modify
// the picture, which is valid until the next call. An error gives the cause but no file name.
func (d *Decoder) Decode(data []byte) (*raster.Image, error) {
	f, err := d.parse(data)
	if err != nil {
		return nil, err
	}
	return d.decode(&f)
}

// DecodeCanvas is Decode, but a large picture that is mostly zeros takes little memory.
func (d *Decoder) DecodeCanvas(data []byte) (raster.Canvas, error) {
	f, err := d.parse(data)
	if err != nil {
		return raster.Canvas{}, err
	}
	if f.outsized() && !f.indexed() && !f.interlaced && !f.apple {
		return d.stream(&f)
	}
	m, err := d.decode(&f)
	if err != nil {
		return raster.Canvas{}, err
	}
	return raster.CanvasOf(m), nil
}

func (d *Decoder) decode(f *file) (*raster.Image, error) {
	size := f.storedBytes()
	if size > math.MaxInt {
		return nil, errors.New("the PNG is too large for a 32-bit system; make it smaller")
	}
	if f.outsized() {
		if err := d.checkLength(f); err != nil {
			return nil, err
		}
	}
	rows, err := d.rows.get(int(size))
	if err != nil {
		return nil, err
	}
	if f.apple {
		err = d.inflater.Raw(rows, f.compressed)
	} else {
		err = d.inflater.Zlib(rows, f.compressed)
	}
	if errors.Is(err, inflate.ErrLong) && !f.apple {
		err = inflateStart(rows, f.compressed)
	}
	if err != nil {
		return nil, damaged("%w", err)
	}

	m := &raster.Image{W: f.width, H: f.height}
	if f.indexed() {
		f.fillPalette(&d.palette)
		m.Palette = &d.palette
	}
	switch {
	case f.interlaced || f.depth != 8 || f.colourType == rgb && len(f.transparency) > 0:
		m.Pix, err = d.assemble(f, rows)
	case f.indexed():
		m.Pix, err = unfilter(rows, m.W, m.H, 1)
	default:
		m.Pix, err = d.colourRows(f, rows)
	}
	if err != nil {
		return nil, err
	}
	if f.apple && !f.indexed() {
		fromApple(m)
	}
	return m, nil
}

// colourRows returns the pixels of a file with several channels of eight bits, in rows if they fit there.
func (d *Decoder) colourRows(f *file, rows []byte) (pix []byte, err error) {
	if size := 4 * f.width * f.height; f.channels == 4 {
		pix = rows[:size:size]
	} else if pix, err = d.pixels.get(size); err != nil {
		return nil, err
	}
	return pix, d.unfilterer.Rows(pix, rows, f.width, f.height, f.channels)
}

// inflateStart fills dst from a stream that goes on after it. Some encoders write spare rows, which
// browsers ignore.
func inflateStart(dst, compressed []byte) error {
	stream, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return err
	}
	_, err = io.ReadFull(stream, dst)
	return err
}

// assemble unfilters each pass and converts its samples into their places in the picture.
func (d *Decoder) assemble(f *file, rows []byte) ([]byte, error) {
	size := f.pixelSize()
	pix, err := d.pixels.get(f.width * f.height * size)
	if err != nil {
		return nil, err
	}
	for _, p := range f.passes() {
		w, h := p.size(&f.header)
		if w == 0 || h == 0 {
			continue
		}
		stride := f.rowBytes(w)
		samples, err := unfilter(rows, stride, h, f.filterStep())
		if err != nil {
			return nil, err
		}
		rows = rows[h*(1+stride):]
		for y := range h {
			src, dst := samples[y*stride:][:stride], pix[((p.y+y*p.dy)*f.width+p.x)*size:]
			if p.dx == 1 {
				f.convert(dst[:w*size], src)
				continue
			}
			row, err := d.passRow.get(w * size)
			if err != nil {
				return nil, err
			}
			f.convert(row, src)
			scatter(dst, row, size, p.dx)
		}
	}
	return pix, nil
}

// scatter copies the pixels of src, of one or four bytes, to every dx-th pixel of dst.
func scatter(dst, src []byte, size, dx int) {
	if size == 1 {
		for i, index := range src {
			dst[i*dx] = index
		}
		return
	}
	for i := 0; i < len(src); i += 4 {
		le.PutUint32(dst[i*dx:], le.Uint32(src[i:]))
	}
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the PNG is damaged: %w; save or export it again", fmt.Errorf(format, args...))
}

// scratch is a reusable buffer.
type scratch []byte

// maxScratch keeps one huge file from pinning its memory for the life of a Decoder.
const maxScratch = 20 << 20

// get returns n bytes of undefined content.
func (s *scratch) get(n int) ([]byte, error) {
	if n > maxScratch {
		return alloc.Bytes(n)
	}
	if n > len(*s) {
		*s = make([]byte, min(max(n+n/4, 2*min(len(*s), 1<<20)), maxScratch))
	}
	return (*s)[:n:n], nil
}
