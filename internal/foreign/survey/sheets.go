package survey

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/evidence"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
)

// proposeSheets repacks the sheets of a project that has no other art. They are the sources then, and must stay.
func (s *surveyor) proposeSheets() {
	for _, sheet := range s.sheets {
		file := path.Base(sheet.Path())
		isSource := slices.Contains(sheetfile.Extensions, strings.ToLower(path.Ext(file))) && slices.Contains(s.Files, sheet.Path())
		if sheet.Obstacle != "" || !isSource {
			continue
		}
		a := &draft.Atlas{Name: draft.Stem(file), Root: path.Dir(sheet.Path()), Include: []string{draft.Literal(file)}}
		a.Explain("also_read", []string{"sheets"}, "or get loose sprites with `packrat unpack`")
		a.WriteTo(sheet.Format, file)
		a.Out = ""
		frames := shipped.FramesOf(sheet.Sheet)
		hasExtension := func(f shipped.Frame) bool { return f.Index == sheetfile.NoIndex && f.Stem() != f.Name }
		a.Set("keys", spec.KeysPath)
		a.SetIf(slices.ContainsFunc(frames, hasExtension), "keys", spec.KeysFilename)
		a.Set("trim", slices.ContainsFunc(frames, shipped.Frame.IsTrimmed))
		evidence.Follow(sheet, a)
		a.Rename("^"+regexp.QuoteMeta(draft.Stem(file))+"/", "", "Frames keep the names that they have in the sheet.")
		s.propose(&proposal{tables: []*draft.Atlas{a}})
		s.LeftOut = slices.DeleteFunc(s.LeftOut, func(o Omission) bool { return slices.Contains(sheet.Images, o.Path) })
	}
}
