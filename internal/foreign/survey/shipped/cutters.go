package shipped

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// findCutters sets CutBy.
func findCutters(p *draft.Project, sheets []*Sheet) {
	if len(sheets) == 0 {
		return
	}
	byName := map[string][]*Sheet{}
	for _, s := range sheets {
		for _, image := range s.Images {
			byName[path.Base(image)] = append(byName[path.Base(image)], s)
		}
	}
	cut := make([][]string, len(p.Files))
	parallel.For(len(p.Files), func(i int) { cut[i] = picturesCutBy(p, p.Files[i]) })
	for i, file := range p.Files {
		for _, name := range cut[i] {
			// A name that leads to no file starts from a folder that only the game knows.
			picture := path.Join(path.Dir(file), name)
			for _, s := range byName[path.Base(name)] {
				if slices.Contains(s.Images, picture) || !p.Exists(picture) {
					s.CutBy = cmp.Or(s.CutBy, file)
				}
			}
		}
	}
}

// picturesCutBy returns the pictures of which a file, other than a sheet, takes parts by their position.
func picturesCutBy(p *draft.Project, file string) (names []string) {
	if !slices.Contains(reference.Extensions, strings.ToLower(path.Ext(file))) {
		return nil
	}
	data, _ := p.Read(file, 8*maxDataBytes)
	gist := reference.GistOf(file, data)
	if gist == nil || gist.Document.IsSheet() {
		return nil
	}
	for _, r := range gist.References {
		if r.Use > spec.UseWhole {
			name, _, _ := strings.Cut(strings.ReplaceAll(r.Path, `\`, "/"), "?")
			names = append(names, name)
		}
	}
	return names
}
