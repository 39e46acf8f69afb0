package unpack

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/cutout"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// page is a page with its sheet, and the path of that.
type page struct {
	*sheetfile.Page
	of    *sheetfile.Sheet
	sheet string

	files    []file // one for each frame
	warnings []string
}

// extent returns the pixels that the sheet says or implies the page has.
func (p *page) extent() int {
	all := image.Rectangle{Max: p.Size}
	for i := range p.Frames {
		all = all.Union(p.Frames[i].Area)
	}
	return all.Max.X * all.Max.Y
}

// readImage returns the path and bytes of the page's image. Engines that are handed the image ignore the
// name in the sheet, so it is often stale; then the PNG named like the sheet stands in for a page that is alone.
func (p *page) readImage(isAlone bool) (string, []byte, error) {
	folder := filepath.Dir(p.sheet)
	file := filepath.Join(folder, p.Image)
	data, _, err := disk.Read(file, spec.MaxFileBytes)
	if disk.Missing(err) && isAlone {
		other := sheetfile.ImageBeside(p.sheet)
		otherData, _, otherErr := disk.Read(filepath.Join(folder, other), spec.MaxFileBytes)
		if otherErr == nil {
			p.warnings = append(p.warnings, fmt.Sprintf("its image %s is missing, so %s is used; check the frames", p.Image, other))
			return filepath.Join(folder, other), otherData, nil
		}
	}
	if err != nil {
		return "", nil, spec.Problemf(filepath.ToSlash(p.sheet), "its image %s cannot be read: %v; put it there, or correct the name", p.Image, disk.Cause(err))
	}
	return file, data, nil
}

func (p *page) write(ctx context.Context, decoder *decode.Decoder, isAlone bool, out *folder) error {
	file, data, err := p.readImage(isAlone)
	if err != nil {
		return err
	}
	colours := decoder.ColourChunks(file, data)
	var written bool
	var failure error
	_, err = decoder.Frames(file, data, decode.Options{}, func(canvas *raster.Canvas) error {
		if !written {
			written, failure = true, p.writeFrames(ctx, canvas, colours, out)
		}
		return failure
	})
	if failure != nil {
		return failure
	}
	return spec.ProblemsOf(filepath.ToSlash(file), err).Err()
}

// pngHeaderBytes is the signature and the IHDR chunk.
const pngHeaderBytes = 33

// writeFrames gives each frame the page's numbers and the chunks that say what they mean, so that it looks as it did anywhere.
func (p *page) writeFrames(ctx context.Context, canvas *raster.Canvas, colours []byte, out *folder) error {
	fitted, warning, err := cutout.Fit(canvas, p.of, p.Page)
	if err != nil {
		return spec.ProblemsOf(filepath.ToSlash(p.sheet), err)
	}
	if warning != "" {
		p.warnings = append(p.warnings, warning)
	}
	return untilError(runtime.GOMAXPROCS(0), len(p.Frames), func(i int) error {
		data, err := picture{canvas, fitted, i}.encode(ctx)
		if err != nil {
			return err
		}
		return out.write(&p.files[i], slices.Insert(data, pngHeaderBytes, colours...))
	})
}
