// Package unpack turns a packed sprite sheet back into loose PNG files.
package unpack

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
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
	files := u.nameFiles()
	if err := out.checkFree(files); err != nil {
		return Result{}, err
	}
	if err = out.prepare(files); err == nil {
		err = u.writePages(ctx, out)
	}
	if err != nil {
		out.remove(files)
		return Result{}, err
	}
	for _, p := range u.pages {
		u.report(p)
	}
	return u.result, nil
}

type unpacker struct {
	pages  []*page
	result Result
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
		p := &page{Page: &sheet.Pages[i], of: sheet, sheet: file}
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

// nameFiles gives each page its files, which are parts of the list that it returns.
func (u *unpacker) nameFiles() (files []file) {
	for _, p := range u.pages {
		for i := range p.Frames {
			files = append(files, file{stem: safeName(stem(&p.Frames[i])), ending: ending(&p.Frames[i])})
		}
	}
	rest := files
	for _, p := range u.pages {
		p.files, rest = rest[:len(p.Frames)], rest[len(p.Frames):]
	}
	return files
}

// A page is decoded on one core, so a few are worked on at once, unless they are large.
const (
	pagesAtOnce = 4
	largePage   = 4096 * 4096
)

func (u *unpacker) writePages(ctx context.Context, out *folder) error {
	workers := min(runtime.GOMAXPROCS(0), pagesAtOnce)
	if slices.ContainsFunc(u.pages, func(p *page) bool { return p.extent() > largePage }) {
		workers = 1
	}
	decoders := sync.Pool{New: func() any { return new(decode.Decoder) }}
	return untilError(workers, len(u.pages), func(i int) error {
		decoder := decoders.Get().(*decode.Decoder)
		defer decoders.Put(decoder)
		return u.pages[i].write(ctx, decoder, len(u.pages) == 1, out)
	})
}

// untilError is parallel.Limit for calls that may fail. It starts none after that, and returns the error of the earliest.
func untilError(workers, n int, do func(i int) error) error {
	errs := make([]error, n)
	var firstFailed atomic.Int64
	firstFailed.Store(int64(n))
	parallel.Limit(workers, n, func(i int) {
		if int64(i) < firstFailed.Load() {
			if errs[i] = do(i); errs[i] != nil {
				firstFailed.Store(int64(i))
			}
		}
	})
	return cmp.Or(errs...)
}

// report adds a page that has been written to the result.
func (u *unpacker) report(p *page) {
	for _, warning := range p.warnings {
		u.warnf(p.sheet, "%s", warning)
	}
	for i := range p.Frames {
		f, name := &p.Frames[i], p.files[i].name()
		u.result.Files = append(u.result.Files, name)
		if name != stem(f)+ending(f) {
			u.warnf(p.sheet, "frame %q is written as %s, because its name is taken or cannot be a file's", f.Name, name)
		}
	}
}
