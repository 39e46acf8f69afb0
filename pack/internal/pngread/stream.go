package pngread

import (
	"bytes"
	"errors"
	"image"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/pack/internal/inflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func (f *file) outsized() bool {
	return alloc.Outsized(int64(f.width*f.height*f.pixelSize()), len(f.compressed))
}

// open returns the filtered rows of f as a stream.
func (d *Decoder) open(f *file) (io.Reader, error) {
	if f.apple {
		return flate.NewReader(bytes.NewReader(f.compressed)), nil
	}
	header := f.compressed[:min(2, len(f.compressed))]
	if err := d.inflater.Zlib(nil, header); err != nil {
		return nil, damaged("%w", err)
	}
	return flate.NewReader(bytes.NewReader(f.compressed[len(header):])), nil
}

// broken words the error of a stream as package inflate would.
func broken(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return damaged("%w", inflate.ErrShort)
	}
	return damaged("%w", inflate.ErrCorrupt)
}

// checkLength refuses a file that lacks some of its rows, and keeps none of them.
func (d *Decoder) checkLength(f *file) error {
	rows, err := d.open(f)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, rows, f.storedBytes()); err != nil {
		return broken(err)
	}
	return nil
}

// stream paints a four-byte picture that is not interlaced, and holds two of its rows at a time.
func (d *Decoder) stream(f *file) (raster.Canvas, error) {
	// Flat rows would take far more memory than their bytes before the fault was met.
	if err := d.checkLength(f); err != nil {
		return raster.Canvas{}, err
	}
	rows, err := d.open(f)
	if err != nil {
		return raster.Canvas{}, err
	}
	canvas := raster.NewCanvas(f.width, f.height)
	stored := 1 + f.rowBytes(f.width)
	row, above, pixels := make([]byte, stored), make([]byte, stored), make([]byte, 4*f.width)
	for y := range f.height {
		if _, err := io.ReadFull(rows, row); err != nil {
			return raster.Canvas{}, broken(err)
		}
		if !unfilterRow(row[1:], above[1:], row[0], f.filterStep()) {
			return raster.Canvas{}, unknownFilter(row[0])
		}
		f.convert(pixels, row[1:])
		if err := canvas.PaintRow(image.Pt(0, y), pixels, raster.Replace); err != nil {
			return raster.Canvas{}, err
		}
		row, above = above, row
	}
	return *canvas, nil
}
