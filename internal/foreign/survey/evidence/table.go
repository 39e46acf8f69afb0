package evidence

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// unseen lists the keys whose values a sheet does not show, and which the old settings may add.
var unseen = []string{"quality", "compression", "dither", "dedupe", "square", "multiple_of", "scale_filter", "maps"}

// Table returns the atlas that makes the sheet from its sources, and packs some more files with them.
// settings is the table of the other tool's settings for the sheet, or nil.
func (m *Match) Table(more []string, settings *draft.Atlas) *draft.Atlas {
	wanted := m.Sources()
	for _, file := range more {
		wanted[file] = true
	}
	a, companions := &draft.Atlas{From: m.sheet.Path()}, m.mapSources()
	for _, file := range slices.Concat(slices.Collect(maps.Values(companions))...) {
		wanted[file] = true
	}
	a.SetIf(len(companions) > 0, "maps", slices.Sorted(maps.Keys(companions)))
	a.Root = m.root(func(folder string) bool {
		_, others := m.library.split(folder, wanted)
		return len(others) == 0 || settings != nil && draft.Within(settings.Root, folder)
	})
	m.library.choose(a, wanted)
	writeOver(m.sheet, a)
	m.name(a)
	m.space(a)
	m.treat(a, settings)
	Follow(m.sheet, a)
	m.samplePages(a)
	if settings != nil {
		m.complete(a, settings)
	}
	return a
}

// mapSources returns the files that the sheet's companions were made from, by suffix, if there are any.
func (m *Match) mapSources() map[string][]string {
	found := map[string][]string{}
	for _, suffix := range m.sheet.Companions {
		for _, p := range m.matched() {
			for _, s := range endingLike(backwards(p.source.stem+suffix), m.library.byName[looseName(p.source.stem+suffix)].decoded().sources) {
				if s.stem == p.source.stem+suffix {
					found[suffix] = append(found[suffix], s.path)
				}
			}
		}
	}
	return found
}

// complete adds what only the old settings know.
func (m *Match) complete(a, settings *draft.Atlas) {
	a.NotCarried = settings.NotCarried
	for _, key := range unseen {
		a.SetIf(settings.Get(key) != nil && a.Get(key) == nil, key, settings.Get(key))
	}
	// A sheet shows what the old packer did, but not whether it was told to leave something undone.
	a.SetIf(a.Get("extrude") == nil && settings.Get("extrude") == 0, "extrude", 0)
	if alpha := settings.Get("alpha"); alpha == spec.AlphaClear || alpha == spec.AlphaKeep {
		a.SetIf(a.Get("alpha") == nil, "alpha", alpha)
	}
	for _, size := range m.sheet.Sizes {
		if size.X != size.Y {
			a.Unset("square")
		}
		if step, _ := a.Get("multiple_of").(int); step > 0 && size.X%step+size.Y%step > 0 {
			a.Unset("multiple_of")
		}
	}
	if a.Get("scales") == nil {
		a.Unset("scale_filter")
	}
	side, _ := settings.Get("max_size").(int)
	if needed, _ := a.Get("max_size").(int); side > max(needed, spec.DefaultOptions("").MaxWidth) {
		a.Set("max_size", side)
	}
}

// Neighbours returns the files that the old packer would most likely take along if it ran today: those of
// the sources' kinds, in folders where most are sources. isFree says whether a file belongs to no other sheet.
func (m *Match) Neighbours(isFree func(file string) bool) (files []string) {
	taken, folders := map[string]bool{}, map[string]bool{}
	for _, p := range m.matched() {
		taken[p.source.path], folders[dirOf(p.source.path)] = !p.source.isAseprite() && !p.inner, true
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		lead := map[string]int{} // of the sources over the others, by extension
		for _, s := range m.library.byFolder[folder] {
			lead[s.ext()]--
			if taken[s.path] {
				lead[s.ext()] += 2
			}
		}
		for _, s := range m.library.byFolder[folder] {
			if !taken[s.path] && lead[s.ext()] > 0 && isFree(s.path) {
				files = append(files, s.path)
			}
		}
	}
	return files
}

// split sorts what an atlas could meet below a folder, by paths from there.
func (l *Library) split(folder string, wanted map[string]bool) (in, out []string) {
	for _, file := range slices.Concat(l.Files, l.Skipped) {
		rel, isBelow := draft.Below(folder, file)
		if !isBelow || strings.HasPrefix(path.Base(file), ".") {
			continue
		}
		switch ext := strings.ToLower(path.Ext(file)); {
		case wanted[file]:
			in = append(in, rel)
		case slices.Contains(l.Skipped, file):
			out = append(out, rel+"/any.png", rel+"/any.jpg")
		case ext != ".atlas" && slices.Contains(spec.SourceExtensions, ext), draft.PaintedKinds[ext] != "":
			out = append(out, rel)
		}
	}
	return in, out
}

// choose has a table take just the wanted files below its root. A folder that is mostly theirs is taken
// whole but for the others, so that new art there is packed too.
func (l *Library) choose(a *draft.Atlas, wanted map[string]bool) {
	in, out := l.split(a.Root, wanted)
	var kinds []string
	for _, file := range in {
		if kind := draft.PaintedKinds[strings.ToLower(path.Ext(file))]; kind != "" && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	a.SetIf(kinds != nil, "also_read", kinds)
	out = slices.DeleteFunc(out, func(file string) bool {
		kind := draft.PaintedKinds[strings.ToLower(path.Ext(file))]
		return kind != "" && !slices.Contains(kinds, kind)
	})
	include, exclude := draft.Cover(in, out), draft.Cover(out, in)
	switch {
	case len(in) == 1 && len(out) > 0:
		a.Include = []string{draft.Literal(in[0])}
	case len(out) == 0 && a.Root != ".", len(out) <= len(in) && len(exclude) <= len(include)+2 && a.Root != ".":
		a.Exclude = exclude
	default:
		a.Include = include
	}
}
