package scan

import (
	"path"
	"slices"

	"github.com/packrat-build/packrat/graph"
)

// ExtraPaths returns the inputs that no rule takes, whether or not they exist: the templates,
// Others, and the textures of sheets that lie outside the atlas or are excluded.
func (s *Scanner) ExtraPaths(l *Listing) []string { return union(s.Others, s.namedPaths(l)) }

// union returns the paths of two lists, sorted and each once.
func union(a, b []string) []string {
	paths := slices.Concat(a, b)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// namedPaths returns the templates and those textures.
func (s *Scanner) namedPaths(l *Listing) []string {
	paths := slices.Clone(s.Templates)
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
	return paths
}

// addExtras looks at all of the extras.
func (s *Scanner) addExtras(old, now *Listing) {
	if len(old.Notes) > 0 {
		before, wasSaid := s.ExtraPaths(old), map[Note]bool{}
		for _, n := range old.Notes {
			_, wasSaid[n] = slices.BinarySearch(before, n.Path)
		}
		now.Notes = slices.DeleteFunc(now.Notes, func(n Note) bool { return wasSaid[n] })
	}
	// A template or a texture must not be an output, but a program may read one.
	var outputs written
	named := slices.DeleteFunc(union(s.namedPaths(now), nil), func(p string) bool { return outputs.has(s, s.abs(p)) })
	extras, notes := s.examine(union(s.Others, named), old.Extras, func(string) bool { return false })
	now.Extras, now.Notes = sharing(old.Extras, extras), append(now.Notes, notes...)
	for _, t := range s.Templates {
		if now.Extras.Get(t) == nil && !slices.ContainsFunc(notes, func(n Note) bool { return n.Path == t }) {
			now.Notes = append(now.Notes, Note{t, "the template is missing, or is itself an output; create it, or correct its `source`", Fatal})
		}
	}
}

// sharing returns some sorted files as a list that shares what it can with an old one, so that neither
// hashing it nor comparing the two goes through those that are as they were.
func sharing(old graph.Files, files []graph.File) graph.Files {
	if len(files) != old.Len() {
		return graph.NewFiles(files)
	}
	var edited []graph.File
	for i, was := range old.All() {
		if f := &files[i]; f.Path != was.Path {
			return graph.NewFiles(files)
		} else if f.Stamp != was.Stamp || f.Hash != was.Hash {
			edited = append(edited, *f)
		}
	}
	return old.With(edited)
}
