package survey

import (
	"image"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

func (old *sheet) frames() []sheetfile.Frame {
	var all []sheetfile.Frame
	for _, page := range old.Pages {
		all = append(all, page.Frames...)
	}
	return all
}

func (old *sheet) hasFolders() bool {
	return slices.ContainsFunc(old.frames(), func(f sheetfile.Frame) bool { return strings.Contains(f.Name, "/") })
}

// indexEnding is what libGDX's packer takes off a file's name to name its region.
var indexEnding = lazy.Regexp(`(_\d+)?(\.9)?$`)

func regionName(stem string) string { return indexEnding().ReplaceAllString(path.Base(stem), "") }

// sheetMadeFrom returns the libGDX atlas that was packed from the pictures, or nil. libGDX's
// packer gets its output's path from a build script, so shared names are the only sign: most of the
// sheet's must be among the pictures, and most of theirs in the sheet.
func (s *surveyor) sheetMadeFrom(pictures []picture) *sheet {
	files := map[string]bool{}
	for _, p := range pictures {
		files[regionName(draft.Stem(p.path))] = true
	}
	var best *sheet
	mostShared := 0
	for i := range s.sheets {
		old := &s.sheets[i]
		if old.Format != "libgdx" || s.replaced[old.path] {
			continue
		}
		regions := map[string]bool{}
		shared := 0
		for _, f := range old.frames() {
			name := regionName(f.Stem())
			if files[name] && !regions[name] {
				shared++
			}
			regions[name] = true
		}
		if shared > mostShared && 3*shared > 2*max(len(files), len(regions)) {
			best, mostShared = old, shared
		}
	}
	return best
}

// continueIn makes an atlas write the sheet from now on, so that the game sees no difference.
func (old *sheet) continueIn(a *draft.Atlas) {
	a.From = old.path
	a.Name = draft.Stem(path.Base(old.path))
	a.WriteTo(old.Format, old.path)
	a.Set("keys", spec.KeysPath)
	page := old.Pages[0]
	a.SetIf(page.Filter != "", "filter", page.Filter)
	a.SetIf(page.Wrap != "", "wrap", page.Wrap)
	a.SetIf(page.Mipmaps, "mipmaps", true)
	a.SetIf(page.Premultiplied, "alpha", spec.AlphaPremultiply)
	a.SetIf(page.Filter == "linear" && !page.Premultiplied, "alpha", spec.AlphaBleed)
	// A game that has never met a trimmed frame may not allow for one.
	a.Set("trim", slices.ContainsFunc(old.frames(), isTrimmed))
	if old.Format == "libgdx" && slices.ContainsFunc(old.frames(), keepsItsNumber) {
		a.Set("animations", spec.AnimationsNone)
	}
}

func isTrimmed(f sheetfile.Frame) bool {
	packed := f.Area.Size()
	return packed != f.Size && image.Pt(packed.Y, packed.X) != f.Size
}

// keepsItsNumber reports whether f was packed without libGDX's rule that "run_3" is frame 3 of "run".
func keepsItsNumber(f sheetfile.Frame) bool {
	return f.Index == sheetfile.NoIndex && regionName(f.Name) != path.Base(f.Name)
}

// proposeSheets repacks the sheets of a project that has no other art.
func (s *surveyor) proposeSheets() {
	for _, old := range s.sheets {
		file := path.Base(old.path)
		if !slices.Contains(sheetfile.Extensions, strings.ToLower(path.Ext(file))) {
			continue
		}
		a := &draft.Atlas{Root: path.Dir(old.path), Include: []string{draft.Literal(file)}}
		a.Explain("also_read", []string{"sheets"}, "or get loose sprites with `packrat unpack`")
		old.continueIn(a)
		a.Out = "" // The sheet is the source now, and must stay.
		hasExtension := func(f sheetfile.Frame) bool { return f.Index == sheetfile.NoIndex && f.Stem() != f.Name }
		a.SetIf(slices.ContainsFunc(old.frames(), hasExtension), "keys", spec.KeysFilename)
		a.Rename("^"+regexp.QuoteMeta(draft.Stem(file))+"/", "", "Frames keep the names that they have in the sheet.")
		s.add(a, 1)
		for _, page := range old.Pages {
			s.LeftOut = slices.DeleteFunc(s.LeftOut, func(o Omission) bool { return o.Path == path.Join(a.Root, page.Image) })
		}
	}
}
