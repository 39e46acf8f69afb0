package build

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// looseEnds returns a warning for each document that names something the group lacks, where the user may
// expect that to follow the rest.
func (g *groupJob) looseEnds(w *web) (warnings spec.Problems) {
	isLoose := func(l link) bool {
		isAffected := g.group.Extrude > 0 && l.Use == spec.UseTiles || l.Use != spec.UseMention && (g.Target.HashesNames || g.group.Pictures != nil)
		return l.to == nil && isAffected
	}
	for _, d := range w.documents {
		if at := slices.IndexFunc(d.links, isLoose); at >= 0 && reference.Scales(d.gist.Document) {
			l := d.links[at]
			what := "this reference is left as it is"
			if g.group.Extrude > 0 && l.Use == spec.UseTiles {
				what = "its tileset is not extruded"
			} else if l.Optional && d.scales() != nil {
				what = "a picture of its collection is not scaled with the rest"
			} else if d.scales() != nil {
				what = "a tileset that none of its tiles uses is not scaled with the rest"
			}
			warnings = append(warnings, g.problemAt(l, "%s, because %s is not in the group; move it below the root, correct the path, or check `include`", what, l.Path)...)
		}
	}
	return warnings
}

func firstFew(names []string) string {
	const few = 3
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

// strayUsers refuses a stale path that may well mean a picture which changes its shape: a game that loads
// the two together would show them scrambled.
func (g *groupJob) strayUsers(w *web) (errs spec.Problems) {
	reshaped := map[spec.Size]*member{}
	for i := range w.members {
		m := &w.members[i]
		if m.gist != nil && (m.cut.reshapes(1) || m.scales() != nil && !slices.Contains(m.scales(), 1)) {
			reshaped[m.gist.Size] = m
		}
	}
	for _, d := range w.documents {
		for _, l := range d.links {
			if m := reshaped[l.Size]; m != nil && l.to == nil && l.Loose && l.Use != spec.UseWhole && !l.isIdle() {
				errs = append(errs, g.problemAt(l, "there is no %s in the group, but %s has its size and changes its shape, which this file cannot follow; "+
					"correct the path, add the picture, or exclude this file", l.Path, m.path)...)
			}
		}
	}
	return errs
}

// fontsOnScaledPages refuses a font whose page is a region of an atlas that is scaled, as in libGDX's skins.
func (g *groupJob) fontsOnScaledPages(w *web) (errs spec.Problems) {
	lacking := map[string]link{} // by the name that the region would have
	for _, d := range w.documents {
		for _, l := range d.links {
			if l.to == nil && d.gist.Document == spec.DocumentFont {
				lacking[strings.TrimSuffix(path.Base(l.Path), path.Ext(l.Path))] = l
			}
		}
	}
	for _, d := range w.documents {
		if len(lacking) == 0 || d.gist.Document != spec.DocumentAtlas || d.scales() == nil {
			continue
		}
		data, _ := d.read()
		sheet, err := sheetfile.Parse(d.path, data)
		for i := 0; err == nil && i < len(sheet.Pages); i++ {
			for _, region := range sheet.Pages[i].Frames {
				if l, found := lacking[region.Name]; found {
					errs = append(errs, g.problemAt(l, "its page is the region %q of %s, which cannot be scaled glyph by glyph; move both to a group without `scales`", region.Name, d.path)...)
				}
			}
		}
	}
	return errs
}

// changedElsewhere returns a warning for each document that names a file which another group changes. It
// depends on that group's settings, so it is no part of this one's result.
func (j *Job) changedElsewhere() (warnings spec.Problems) {
	changers := sync.OnceValue(func() []*Target {
		return slices.DeleteFunc(slices.Clone(j.project.Targets), func(t *Target) bool {
			m, isGroup := t.maker.(*groupMaker)
			return t == j.Target || !isGroup || !t.changesEndings && m.Extrude == 0
		})
	})
	for _, f := range j.inputs.Files.All() {
		if f.Gist == nil || len(f.Gist.References) == 0 || len(changers()) == 0 {
			continue
		}
		for _, r := range f.Gist.References {
			rel := path.Join(path.Dir(f.Path), strings.ReplaceAll(r.Path, `\`, "/"))
			if j.inputs.Files.Get(rel) != nil {
				continue
			}
			file := disk.Absolute(j.Target.Root, rel)
			at := slices.IndexFunc(changers(), func(t *Target) bool { return t.maker.(*groupMaker).changes(file, r.Use) })
			if at >= 0 {
				warnings = append(warnings, spec.Problem{File: path.Join(j.Target.ShownRoot, f.Path), Line: r.Line, Message: fmt.Sprintf(
					"it names %s, which %s changes, and only the files of that group are rewritten to match; move it there", r.Path, changers()[at].Label)})
				break
			}
		}
	}
	return warnings
}

// changes reports whether the group takes a file, and leaves none like it for some use.
func (m *groupMaker) changes(file string, use spec.Use) bool {
	rel, inside := disk.Below(m.Root, file)
	if !inside || !m.Takes(rel) {
		return false
	}
	if _, err := disk.Stat(file); err != nil {
		return false
	}
	extension := strings.ToLower(path.Ext(rel))
	if o := m.Pictures; o != nil && slices.Contains(stillPictures, extension) {
		if !slices.Contains(o.Scales, 1) || !o.AnyEncoding(func(e spec.Encoding) bool { return e.Extension == extension }) {
			return true
		}
	}
	return m.HashedNames() || m.Extrude > 0 && use == spec.UseTiles || m.Extension != "" && m.Extension != extension
}
