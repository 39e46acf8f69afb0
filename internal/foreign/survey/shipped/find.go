package shipped

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec/numbered"
)

// maxDataBytes keeps large data files from being read only to learn that they are no sheets.
const maxDataBytes = 8 << 20

// rareExtensions end the names of a few sheets, and of many other files. A file with one counts only if it is sound.
var rareExtensions = []string{"", ".pack", ".txt", ".p"}

// otherExtensions are those of sheets that packrat cannot read.
var otherExtensions = []string{".lua", ".tpsheet", ".tpinfo", ".ron", ".yaml", ".yml"}

// pageExtensions are those of the pages that packrat can read.
var pageExtensions = []string{".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"}

// finder holds a project's files by their names.
type finder struct {
	*draft.Project
	byName map[string][]string // in lower case
}

// Find returns the sheets among a project's files and among some generated ones, in that order.
func Find(p *draft.Project, generated []string) []*Sheet {
	files := slices.Concat(p.Files, generated)
	f := finder{p, map[string][]string{}}
	for _, file := range files {
		name := strings.ToLower(path.Base(file))
		f.byName[name] = append(f.byName[name], file)
	}
	sheets := make([]*Sheet, len(files))
	parallel.For(len(files), func(i int) { sheets[i] = f.read(files[i]) })
	sheets = joinLinked(slices.DeleteFunc(sheets, func(s *Sheet) bool { return s == nil }))
	passOverCopies(sheets, generated)
	findCutters(p, sheets)
	findCompanions(p, files, sheets)
	findAlternates(p, sheets)
	return sheets
}

// read returns the sheet in a file, or nil if it is none.
func (f finder) read(file string) *Sheet {
	ext := strings.ToLower(path.Ext(file))
	isRare := slices.Contains(rareExtensions, ext)
	// Only a picture of its name makes one of those worth reading.
	if slices.Contains(otherExtensions, ext) && !f.Exists(draft.Stem(file)+".png") {
		return nil
	}
	if !isRare && !slices.Contains(sheetfile.Extensions, ext) && !slices.Contains(otherExtensions, ext) || strings.HasPrefix(path.Base(file), ".") {
		return nil
	}
	data, err := f.Read(file, maxDataBytes)
	if err != nil || !sheetfile.Recognise(data) {
		return f.unknownKind(file, data)
	}
	s := &Sheet{Files: []string{file}}
	s.Sheet, err = sheetfile.Parse(file, data)
	if !slices.Contains(sheetfile.Extensions, ext) && (err != nil || len(FramesOf(s.Sheet)) == 0) {
		return nil
	}
	if err != nil {
		s.Sheet, s.Images, s.Obstacle = &sheetfile.Sheet{}, []string{draft.Stem(file) + ".png"}, "it cannot be read: "+err.Error()
		return s
	}
	for i := range s.Pages {
		found := f.locate(file, &s.Pages[i], len(s.Pages) == 1)
		if found == "" {
			found, s.Obstacle = path.Join(path.Dir(file), s.Pages[i].Image), f.whyNoPage(file, &s.Pages[i])
		} else {
			s.Sizes = append(s.Sizes, draft.Measure(filepath.Join(f.Dir, found)))
		}
		s.Images = append(s.Images, found)
	}
	if _, repeated := framesAndRepeats(s.Sheet); len(repeated) > 0 {
		s.Obstacle = fmt.Sprintf("it has several frames named %q, and packrat gives each key one picture", repeated[0])
	}
	if f.belongsToSkeleton(file) {
		s.Obstacle = "Spine exports it with its skeleton"
	}
	return s
}

var sheetSign = lazy.Regexp(`\by["']?\s*[=:]\s*["']?\d+["']?[,;\s]+["']?(w|width)\b|(?m)^:texture=|SmartUpdate|<(Texture)?[Aa]tlas\b`)

// unknownKind returns a sheet for a file that looks like one, beside a picture of its name, and is no font or map.
func (f finder) unknownKind(file string, data []byte) *Sheet {
	page := draft.Stem(file) + ".png"
	if !f.Exists(page) || !sheetSign().Match(data) || bytes.Contains(data, []byte("advance")) {
		return nil
	}
	if gist := reference.GistOf(file, data); gist != nil && gist.Document != "" && !gist.Document.IsSheet() {
		return nil
	}
	return &Sheet{Sheet: &sheetfile.Sheet{}, Files: []string{file}, Images: []string{page}, Obstacle: "it is in a format that packrat does not read; a template can write it"}
}

func (f finder) whyNoPage(file string, page *sheetfile.Page) string {
	switch {
	case path.Ext(page.Image) != "" && !slices.Contains(pageExtensions, strings.ToLower(path.Ext(page.Image))):
		return fmt.Sprintf("packrat does not read or write a page such as %s", page.Image)
	case f.Exists(path.Join(path.Dir(file), page.Image)), f.Exists(draft.Stem(file) + ".png"):
		return fmt.Sprintf("its page %s cannot be read, or is too small for its frames", page.Image)
	}
	return fmt.Sprintf("its page %s is missing", page.Image)
}

// locate returns the file of a page, or "". A game that gives its loader both paths never looks at the
// name in the data, so that is often stale, and the page may lie anywhere.
func (f finder) locate(data string, page *sheetfile.Page, isOnly bool) string {
	names := []string{path.Base(page.Image)}
	for i := 0; isOnly && i < len(pageExtensions); i++ {
		names = append(names, draft.Stem(path.Base(data))+pageExtensions[i])
	}
	named := path.Join(path.Dir(data), page.Image)
	var candidates []string
	for _, name := range names {
		candidates = append(candidates, f.byName[strings.ToLower(name)]...)
	}
	// The page that is named like its data wins over a name that was copied from another sheet's.
	nearness := func(file string) int {
		switch {
		case isOnly && draft.Stem(file) == draft.Stem(data) && path.Ext(file) == path.Ext(named):
			return 1 << 21
		case strings.EqualFold(file, named):
			return 1 << 20
		}
		return len(draft.CommonFolder(path.Dir(file), path.Dir(data)))
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return nearness(b) - nearness(a) })
	misfit := ""
	for _, file := range candidates {
		size := draft.Measure(filepath.Join(f.Dir, file))
		switch {
		case size == image.Point{} || page.Check(size.X, size.Y) != nil:
		case page.Size == size || page.Size == image.Point{}:
			return file
		case path.Dir(file) == path.Dir(named):
			misfit = cmp.Or(misfit, file)
		}
	}
	return misfit
}

func (f finder) belongsToSkeleton(sheet string) bool {
	stem := draft.Stem(strings.TrimSuffix(sheet, ".txt"))
	data, _ := f.Read(stem+".json", maxDataBytes)
	return f.Exists(stem+".skel") || bytes.Contains(data, []byte(`"bones"`))
}

// joinLinked makes one sheet of the files that name each other as its other pages.
func joinLinked(sheets []*Sheet) []*Sheet {
	byPath, joined := map[string]*Sheet{}, map[*Sheet]bool{}
	for _, s := range sheets {
		byPath[s.Path()] = s
	}
	for _, s := range slices.SortedStableFunc(slices.Values(sheets), func(a, b *Sheet) int { return numbered.Compare(a.Path(), b.Path()) }) {
		for _, name := range s.Related {
			other := byPath[path.Join(path.Dir(s.Path()), name)]
			if other == nil || other == s || joined[other] || joined[s] || len(other.Files) > 1 {
				continue
			}
			joined[other] = true
			s.Files, s.Images, s.Pages = append(s.Files, other.Files...), append(s.Images, other.Images...), append(s.Pages, other.Pages...)
			s.Sizes, s.Animations = append(s.Sizes, other.Sizes...), append(s.Animations, other.Animations...)
			s.Obstacle = cmp.Or(s.Obstacle, other.Obstacle)
		}
	}
	return slices.DeleteFunc(sheets, func(s *Sheet) bool { return joined[s] })
}

// passOverCopies leaves a generated file to the build that made it, if that had a sheet to make it from.
// Some games keep their only sheet in such a folder.
func passOverCopies(sheets []*Sheet, generated []string) {
	isGenerated := map[string]bool{}
	for _, file := range generated {
		isGenerated[file] = true
	}
	originals := map[string]string{} // by the name of their data, and by their keys
	for _, s := range sheets {
		var keys strings.Builder
		for _, f := range FramesOf(s.Sheet) {
			keys.WriteString(f.Key() + "\n")
		}
		original := cmp.Or(originals[path.Base(s.Path())], originals[keys.String()])
		switch {
		case !isGenerated[s.Path()]:
			originals[path.Base(s.Path())], originals[keys.String()] = s.Path(), s.Path()
		case original != "":
			s.Obstacle = "it is a built copy of " + original
		}
	}
}
