// Package unpack turns a packed sprite sheet back into loose PNG files.
package unpack

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/cutout"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Problem is an error or a warning about a file.
type Problem = spec.Problem

// Result is what Sheet wrote.
type Result struct {
	Files    []string  `json:"files"` // relative to the folder, with forward slashes, in the sheet's order
	Warnings []Problem `json:"warnings"`
}

// Sheet writes each frame of a libGDX or Spine .atlas, TexturePacker or Aseprite JSON, Sparrow XML,
// cocos2d .plist or packrat manifest into dir, upright and untrimmed, as NAME.png or NAME_INDEX.png.
// A nine-patch is NAME.9.png, with its guides.
//
// It never replaces a file and never writes outside dir. After an error, it has left no file behind.
func Sheet(ctx context.Context, file, dir string) (Result, error) {
	u := unpacker{result: Result{Files: []string{}, Warnings: []Problem{}}}
	if err := u.readSheets(file); err != nil {
		return Result{}, err
	}
	out, err := openFolder(dir)
	if err != nil {
		return Result{}, err
	}
	defer out.close()
	if err := out.checkFree(u.fileNames()); err != nil {
		return Result{}, err
	}
	for _, p := range u.pages {
		if err := u.writePage(ctx, p, out); err != nil {
			out.removeWritten()
			return Result{}, err
		}
	}
	u.result.Files = append(u.result.Files, out.written...)
	return u.result, nil
}

type unpacker struct {
	pages   []page
	decoder decode.Decoder
	result  Result
}

// page is a page with its sheet, and the path of that.
type page struct {
	*sheetfile.Page
	of    *sheetfile.Sheet
	sheet string
}

func (u *unpacker) warnf(file, format string, args ...any) {
	u.result.Warnings = append(u.result.Warnings, spec.Problemf(filepath.ToSlash(file), format, args...))
}

// readSheets reads a sheet and those that it links to. As in PixiJS, their links are not followed.
func (u *unpacker) readSheets(file string) error {
	sheet, err := u.readSheet(file)
	if err != nil {
		return err
	}
	done := []string{filepath.Clean(file)}
	for _, name := range sheet.Related {
		related := filepath.Join(filepath.Dir(file), name)
		if slices.Contains(done, related) {
			continue
		}
		done = append(done, related)
		if _, err := u.readSheet(related); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) readSheet(file string) (*sheetfile.Sheet, error) {
	data, _, err := disk.Read(file, sheetfile.MaxBytes)
	if err != nil {
		return nil, spec.Problemf(filepath.ToSlash(file), "the sheet cannot be read: %v", disk.Cause(err))
	}
	if slices.Contains([]string{".png", ".jpg", ".webp"}, filepath.Ext(file)) {
		return nil, spec.Problemf(filepath.ToSlash(file), "this is an image; name the .atlas, .json, .plist or .xml file that describes it")
	}
	sheet, err := sheetfile.Parse(file, data)
	if err != nil {
		return nil, spec.ProblemsOf(filepath.ToSlash(file), err)
	}
	for _, warning := range sheet.Warnings {
		u.warnf(file, "%s", warning)
	}
	if sheet.Scale != 0 && sheet.Scale != 1 {
		u.warnf(file, "it states the scale %g, which a PNG cannot hold; pack the files with `density = %[1]g` to keep their size in the game", sheet.Scale)
	}
	hasPivots := false
	for i := range sheet.Pages {
		p := page{&sheet.Pages[i], sheet, file}
		if len(p.Frames) > 0 {
			u.pages = append(u.pages, p)
		}
		hasPivots = hasPivots || slices.ContainsFunc(p.Frames, hasOwnPivot)
	}
	if hasPivots {
		u.warnf(file, "a PNG cannot hold a frame's pivot; set `pivot` in sprite rules, or keep the sheet as the source with also_read = [\"sheets\"]")
	}
	return sheet, nil
}

// hasOwnPivot passes over the centre, which TexturePacker writes for every frame by default.
func hasOwnPivot(f sheetfile.Frame) bool {
	return f.Pivot != nil && *f.Pivot != spec.Pivot{X: 0.5, Y: 0.5}
}

func (u *unpacker) fileNames() []string {
	var names []string
	for _, p := range u.pages {
		for i := range p.Frames {
			names = append(names, safeName(stem(&p.Frames[i]))+ending(&p.Frames[i]))
		}
	}
	return names
}

// readImage returns the path and bytes of a page's image. Engines that are handed the image
// ignore the name in the sheet, so it is often stale; then the PNG named like the sheet stands in.
func (u *unpacker) readImage(p page) (string, []byte, error) {
	folder := filepath.Dir(p.sheet)
	file := filepath.Join(folder, p.Image)
	data, _, err := disk.Read(file, spec.MaxFileBytes)
	if disk.Missing(err) && len(u.pages) == 1 {
		other := sheetfile.ImageBeside(p.sheet)
		otherData, _, otherErr := disk.Read(filepath.Join(folder, other), spec.MaxFileBytes)
		if otherErr == nil {
			u.warnf(p.sheet, "its image %s is missing, so %s is used; check the frames", p.Image, other)
			return filepath.Join(folder, other), otherData, nil
		}
	}
	if err != nil {
		return "", nil, spec.Problemf(filepath.ToSlash(p.sheet), "its image %s cannot be read: %v; put it there, or correct the name", p.Image, disk.Cause(err))
	}
	return file, data, nil
}

func (u *unpacker) writePage(ctx context.Context, p page, out *folder) error {
	file, data, err := u.readImage(p)
	if err != nil {
		return err
	}
	colours := u.decoder.ColourChunks(file, data)
	var written bool
	var failure error
	_, err = u.decoder.Frames(file, data, decode.Options{}, func(picture *raster.Canvas) error {
		if !written {
			written, failure = true, u.writeFrames(ctx, p, picture, colours, out)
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
func (u *unpacker) writeFrames(ctx context.Context, p page, picture *raster.Canvas, colours []byte, out *folder) error {
	fitted, warning, err := cutout.Fit(picture, p.of, p.Page)
	if err != nil {
		return spec.ProblemsOf(filepath.ToSlash(p.sheet), err)
	}
	if warning != "" {
		u.warnf(p.sheet, "%s", warning)
	}
	for i := range p.Frames {
		if err := ctx.Err(); err != nil {
			return err
		}
		f := &p.Frames[i]
		data, err := encodePNG(picture, fitted, i)
		if err != nil {
			return spec.ProblemsOf(filepath.ToSlash(p.sheet), err)
		}
		name, err := out.create(safeName(stem(f)), ending(f), slices.Insert(data, pngHeaderBytes, colours...))
		if err != nil {
			return err
		}
		if name != stem(f)+ending(f) {
			u.warnf(p.sheet, "frame %q is written as %s, because its name is taken or cannot be a file's", f.Name, name)
		}
	}
	return nil
}
