package survey

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/assetpack"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/packjson"
	"github.com/packrat-build/packrat/internal/foreign/survey/tps"
	"github.com/packrat-build/packrat/internal/spec"
)

func (s *surveyor) unreadable(file string, err error) {
	s.unplaced = append(s.unplaced, spec.Problemf(file, "the whole file: %v", err))
}

// importAssetPack makes the atlases, the groups of files and the index of an AssetPack project.
func (s *surveyor) importAssetPack() {
	i := slices.IndexFunc(assetpack.FileNames, s.exists)
	if i < 0 {
		return
	}
	file := assetpack.FileNames[i]
	var project *assetpack.Project
	data, err := s.read(file, assetpack.MaxBytes)
	if err == nil {
		project, err = assetpack.Convert(s.dir, data)
	}
	if err != nil {
		s.unreadable(file, err)
		return
	}
	for _, a := range project.Tables {
		a.From = file
		s.add(a, a.Count)
	}
	for _, p := range below(project.Entry, s.pictures) {
		s.imported[p.path] = true
	}
	for _, text := range project.NotCarried {
		s.unplaced = append(s.unplaced, spec.Problem{File: file, Message: text})
	}
	s.index = project.Index
}

// importTexturePacker makes an atlas of each TexturePacker project.
func (s *surveyor) importTexturePacker() {
	for _, file := range s.tps {
		var a *draft.Atlas
		data, err := s.read(file, tps.MaxBytes)
		if err == nil {
			a, err = tps.Convert(s.dir, file, data)
		}
		if err != nil {
			s.unreadable(file, err)
			continue
		}
		s.addImported(a, func(p picture) bool { return !strings.HasPrefix(p.ext(), ".ase") && p.ext() != ".atlas" })
	}
}

// importLibGDX makes an atlas of each folder with a pack.json that lies in no other such folder.
func (s *surveyor) importLibGDX() {
	var roots []string
	settings := map[string]map[string]packjson.Settings{} // by root, then by folder below it
	slices.SortStableFunc(s.packJSON, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	for _, file := range s.packJSON {
		data, err := s.read(file, packjson.MaxBytes)
		if err != nil || !packjson.Recognise(data) {
			continue
		}
		parsed, err := packjson.Parse(data)
		if err != nil {
			s.unreadable(file, err)
			continue
		}
		dir := path.Dir(file)
		if len(below(dir, s.pictures)) == 0 {
			continue
		}
		i := slices.IndexFunc(roots, func(root string) bool { return within(root, dir) })
		if i < 0 {
			i = len(roots)
			roots = append(roots, dir)
			settings[dir] = map[string]packjson.Settings{}
		}
		rel, _ := draft.Below(roots[i], dir)
		settings[roots[i]][rel] = parsed
	}
	for _, root := range roots {
		a := packjson.Convert(root, settings[root])
		a.Name = filepath.Base(filepath.Join(s.dir, root))
		if old := s.sheetMadeFrom(below(root, s.pictures)); old != nil {
			a.Name = draft.Stem(path.Base(old.path))
			a.WriteTo(old.Format, old.path)
			s.replaced[old.path] = true
		} else {
			a.Lose("the name and folder of the atlas, which libGDX's packer gets from its caller; set `name` and `out`")
		}
		s.addImported(a, func(p picture) bool { return slices.Contains([]string{".png", ".jpg", ".jpeg"}, p.ext()) })
	}
}

// addImported adds an atlas that takes only what the other tool took: no kind of file that it
// passed over, and no packed page.
func (s *surveyor) addImported(a *draft.Atlas, wasRead func(picture) bool) {
	if len(a.Include) == 0 {
		a.Exclude = append(a.Exclude, globsBelow(a.Root, s.skipped)...)
	}
	files := 0
	for _, p := range below(a.Root, s.pictures) {
		rel, _ := draft.Below(a.Root, p.path)
		kind := "**/*" + p.ext()
		switch {
		case !a.Includes(rel) || paintedKinds[p.ext()] != "":
		case s.pages[p.path]:
			a.Exclude = append(a.Exclude, draft.Literal(rel))
		case wasRead(p):
			s.imported[p.path] = true
			files++
		case !slices.Contains(a.Exclude, kind):
			a.Exclude = append(a.Exclude, kind)
		}
	}
	s.add(a, files)
}

// omitUnimported records the sprites that the other tool did not pack either, by folder.
func (s *surveyor) omitUnimported(sprites []picture) {
	const reason = "not in the old settings"
	var visit func(f *folder)
	visit = func(f *folder) {
		if f.path != "." && !slices.ContainsFunc(f.all(), func(p picture) bool { return s.imported[p.path] }) {
			s.omit(f.core().path, reason)
			return
		}
		for _, p := range f.pictures {
			if !s.imported[p.path] {
				s.omit(p.path, reason)
			}
		}
		for _, sub := range f.folders {
			visit(sub)
		}
	}
	visit(tree(sprites))
	s.LeftOut = slices.DeleteFunc(s.LeftOut, func(o Omission) bool {
		return slices.ContainsFunc(below(o.Path, s.pictures), func(p picture) bool { return s.imported[p.path] })
	})
}
