package survey

import (
	"fmt"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

// settleLoose proposes atlases for folders of sprites, and leaves out the files that keep one from building.
func (s *surveyor) settleLoose(sprites []picture) {
	for failed := s.failed; len(sprites) > 0 && s.ctx.Err() == nil; s.failed = failed {
		s.proposals = nil
		s.proposeLoose(sprites)
		s.settle()
		if len(s.failed) == len(failed) {
			return
		}
		before := sprites
		for _, p := range s.failed[len(failed):] {
			for _, problem := range spec.ProblemsOf("", p.cause) {
				culprit := culpritOf(problem, p.first.Root, before)
				// A clash is told from the side of the file that stays.
				s.omit(culprit, strings.Replace(problem.Message, "it and "+culprit, "it and "+problem.File, 1))
				sprites = slices.DeleteFunc(slices.Clone(sprites), func(p picture) bool { return draft.Within(culprit, p.path) })
			}
		}
	}
	s.proposals = nil
}

// culpritOf returns the file to leave out for a problem, or else the root. Of two with one name, that is not the PNG.
func culpritOf(problem spec.Problem, root string, sprites []picture) string {
	culprit := root
	for _, p := range sprites {
		if p.ext() != ".png" && draft.Stem(p.path) == draft.Stem(problem.File) && strings.Contains(problem.Message, p.path) {
			return p.path
		}
		if p.path == problem.File {
			culprit = problem.File
		}
	}
	return culprit
}

// proposeLoose makes atlases of folders of sprites.
func (s *surveyor) proposeLoose(sprites []picture) {
	top := tree(sprites)
	if len(top.folders) == 0 || slices.ContainsFunc(top.folders, (*folder).isAnimation) {
		s.single(top)
		return
	}
	// Loose pictures beside the art folders are mostly icons and screenshots.
	for _, p := range top.pictures {
		s.omit(p.path, "not in a folder")
	}
	for _, f := range top.folders {
		f = f.core()
		if f.isCollection() {
			s.collection(f)
		} else {
			s.single(f)
		}
	}
}

func (s *surveyor) single(f *folder) {
	a := s.describe(f)
	a.Name = filepath.Base(filepath.Join(s.Dir, f.path))
	a.Exclude = s.excludes(f.path)
	s.propose(&proposal{tables: []*draft.Atlas{a}})
}

// collection uses `each` where that gives exactly the folders that were found, with one kind of keys.
func (s *surveyor) collection(f *folder) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, f.path))
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Type().IsRegular() || strings.HasPrefix(e.Name(), ".") })
	uniform := len(entries) == len(f.folders) && !strings.ContainsAny(f.path, `*?[]{}\`)
	all := s.describe(f)
	var names []string
	for _, sub := range f.folders {
		name := path.Base(sub.path)
		sameName := func(other string) bool { return strings.EqualFold(other, name) }
		usable := name == filename.After(name) && !s.has(name) && !slices.ContainsFunc(names, sameName)
		sameKeys := len(namesOf(sub.all()).groups()) == 0 || s.describe(sub).Get("keys") == all.Get("keys")
		plain := len(s.excludes(sub.path)) == 0
		uniform = uniform && usable && sameKeys && plain
		names = append(names, name)
	}
	if !uniform {
		for _, sub := range f.folders {
			s.single(sub)
		}
		return
	}
	all.Each = f.path + "/*"
	s.propose(&proposal{tables: []*draft.Atlas{all}, names: names})
}

// describe returns an atlas with the keys and rules that the folder's pictures call for.
func (s *surveyor) describe(f *folder) *draft.Atlas {
	a := &draft.Atlas{Root: f.path}
	pictures := f.all()
	largest := slices.MaxFunc(pictures, func(p, q picture) int { return p.side() - q.side() })
	if side := largest.side(); side > spec.DefaultOptions("").MaxWidth && side <= spec.MaxSide {
		a.Explain("max_size", 1<<bits.Len(uint(side-1)),
			fmt.Sprintf("%s is %d pixels long; `exclude` it to keep pages small", draft.Quote(largest.path), side))
	}
	var kinds []string
	for _, p := range pictures {
		if draft.PaintedKinds[p.ext()] != "" {
			kinds = append(kinds, draft.PaintedKinds[p.ext()])
		}
		a.SetIf(strings.HasSuffix(draft.Stem(p.path), ".9") && strings.HasPrefix(p.ext(), ".ase"), "nine_patches", "any")
	}
	slices.Sort(kinds)
	a.SetIf(len(kinds) > 0, "also_read", slices.Compact(kinds))
	if slices.Contains(kinds, spec.ReadSVG) {
		a.Explain("also_read", a.Get("also_read"), "SVG is drawn by the program resvg, which must be installed")
	}
	reason := namesOf(pictures).regroup(a).whyKeepNumbers()
	if reason != "" && !s.engine.isLibGDX { // For libGDX, the defaults say so already.
		a.Explain("keys", spec.KeysPath, reason)
	}
	return a
}
