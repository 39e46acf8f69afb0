package scan

import (
	"path"
	"slices"

	"github.com/packrat-build/packrat/graph"
)

// ExtraPaths returns the inputs that no rule takes, whether or not they exist: the templates,
// Others, and the textures of sheets that lie outside the atlas or are excluded.
func (s *Scanner) ExtraPaths(l *Listing) []string {
	paths := slices.Concat(s.Templates, s.Others)
	for _, document := range l.Documents {
		if document.Foreign && !s.OtherSheets {
			continue
		}
		for _, need := range document.Needs {
			if l.Files.Get(need) == nil {
				paths = append(paths, path.Clean(need))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// addExtras looks at all of the extras, which are few.
func (s *Scanner) addExtras(old, now *Listing) {
	paths := s.ExtraPaths(now)
	before := s.ExtraPaths(old)
	now.Notes = slices.DeleteFunc(now.Notes, func(n Note) bool { return slices.Contains(before, n.Path) && slices.Contains(old.Notes, n) })
	// A template or a texture must not be an output, but a program may read one.
	var outputs written
	paths = slices.DeleteFunc(paths, func(p string) bool { return !slices.Contains(s.Others, p) && outputs.has(s, s.abs(p)) })
	extras, notes := s.examine(paths, old.Extras, func(string) bool { return false })
	now.Extras, now.Notes = graph.NewFiles(extras), append(now.Notes, notes...)
	for _, t := range s.Templates {
		if now.Extras.Get(t) == nil && !slices.ContainsFunc(notes, func(n Note) bool { return n.Path == t }) {
			now.Notes = append(now.Notes, Note{t, "the template is missing, or is itself an output; create it, or correct its `source`", Fatal})
		}
	}
}
