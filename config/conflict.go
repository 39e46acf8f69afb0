package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

// conflicts finds the atlases that would write over each other's files or among the inputs.
type conflicts struct {
	*Project
	place    placer
	refused  map[*Atlas]bool
	problems spec.Problems
}

// withoutConflicts returns the atlases that are safe to build, and why the others are not.
func (p *Project) withoutConflicts(atlases []*Atlas, place placer) ([]*Atlas, spec.Problems) {
	c := &conflicts{Project: p, place: place, refused: map[*Atlas]bool{}}
	c.names(atlases)
	c.folders(atlases)
	c.roots(atlases)
	c.files(atlases)
	return slices.DeleteFunc(atlases, func(a *Atlas) bool { return c.refused[a] }), c.problems
}

// refuse gives each atlas one message at most: its later conflicts tend to follow from the first.
func (c *conflicts) refuse(a, other *Atlas, line int, format string, args ...any) {
	if !c.refused[a] {
		c.problems = append(c.problems, c.problem(line, format, args...))
	}
	c.refused[a], c.refused[other] = true, true
}

func (c *conflicts) describe(a *Atlas) string {
	if c.File == "" {
		return fmt.Sprintf("atlas %q", a.Name)
	}
	return fmt.Sprintf("%s %q (%s, line %d)", a.block.kind(), a.Name, disk.Relative(c.Dir, a.Art()), a.Line)
}

func (c *conflicts) names(atlases []*Atlas) {
	first := map[string]*Atlas{}
	for _, a := range atlases {
		for _, name := range []string{a.Name, a.Basename} {
			if fault := filename.Fault(name); fault != "" {
				c.refuse(a, nil, a.block.lineOf("name", "basename"), "the name %q in %s %s", name, c.describe(a), fault)
			}
		}
		key := a.block.kind() + " " + fold(a.Name)
		other := first[key]
		if other == nil {
			first[key] = a
			continue
		}
		wayOut := "give one another name"
		if len(a.Files)+len(other.Files) > 0 {
			wayOut = `rename or exclude one, or set a name such as "{folder}-{file}"`
		} else if a.block.each != nil && a.block == other.block {
			wayOut = "rename one folder, or give each an [[atlas]] of its own"
		} else if a.block.each != nil || other.block.each != nil {
			wayOut += `, or set one such as name = "level-{folder}" beside each`
		}
		c.refuse(a, other, a.Line, "%s and %s have the same name; %s", c.describe(other), c.describe(a), wayOut)
	}
}

// roots refuses an out that is a root, unless both are of atlases, whose scans tell outputs from sources
// one by one. An atlas may write above a root, since its outputs lie directly in its out, but not above
// the roots that an `each` finds: it never looks in outputs.
func (c *conflicts) roots(atlases []*Atlas) {
	barred := map[string]*Atlas{}
	for _, a := range atlases {
		root := c.place(a.Root)
		for dir := range disk.Upward(root) {
			if dir != root || a.isGroup() {
				barred[dir] = cmp.Or(barred[dir], a)
			}
			if a.block.each == nil || a.Files != nil {
				break
			}
		}
	}
	for _, a := range atlases {
		for _, folder := range a.Outs() {
			out := c.place(folder)
			victim := barred[out]
			if a.isGroup() && disk.Within(out, c.place(a.Root)) {
				victim = a
			}
			// Whatever has its root in a group's out is made from that group's outputs.
			if victim == nil || a.isGroup() && victim != a {
				continue
			}
			relation := "contains"
			if c.place(victim.Root) == out {
				relation = "is"
			}
			key := a.outKey(folder)
			c.refuse(a, nil, a.block.lineOf(key), "%s %q of %s %q %s the root %q of %s %q, so outputs could replace sources; choose a folder that holds no art",
				label(c.File, key), disk.Relative(c.Dir, folder), a.block.kind(), a.Name, relation, disk.Relative(c.Dir, victim.Root), victim.block.kind(), victim.Name)
		}
	}
}

// manifest is a file that an atlas writes, other than a page.
type manifest struct{ file, of string }

func (c *conflicts) manifests(a *Atlas) []manifest {
	var list []manifest
	for _, f := range c.formats {
		if slices.Contains(a.Formats, f.Name) {
			for _, key := range slices.Sorted(maps.Keys(f.Files)) {
				list = append(list, manifest{cmp.Or(a.Filenames[key], a.Basename+f.Files[key]), fmt.Sprintf("format %q", key)})
			}
		}
	}
	for _, t := range a.Templates {
		list = append(list, manifest{t.File, fmt.Sprintf("template %q", t.Source)})
	}
	return append(list, a.fontFiles()...)
}

func (c *conflicts) files(atlases []*Atlas) {
	inputs := map[string]bool{}
	if c.File != "" {
		inputs[c.place(c.File)] = true
	}
	for _, a := range atlases {
		for _, t := range a.Templates {
			inputs[c.place(absolute(c.Dir, t.Source))] = true
		}
	}
	type writer struct {
		atlas *Atlas
		of    string
	}
	type stem struct{ of, path string }
	stems, writers := map[stem]*Atlas{}, map[string]writer{}
	for _, a := range atlases {
		for i, folder := range []string{a.Out, a.PagesOut} {
			at, key := stem{[]string{"manifests", "pages"}[i], filepath.Join(c.place(folder), fold(a.Basename))}, a.outKey(folder)
			if other := stems[at]; other != nil {
				c.refuse(a, other, a.block.lineOf(key, "basename"), "%s and %s both write %s/%s.*; put {atlas} in %s or basename",
					c.describe(other), c.describe(a), disk.Relative(c.Dir, folder), a.Basename, key)
			}
			stems[at] = a
		}
		out, shown := c.place(a.Out), disk.Relative(c.Dir, a.Out)
		line := a.block.lineOf("filenames")
		for _, m := range c.manifests(a) {
			file := filepath.Join(out, fold(m.file))
			switch other := writers[file]; {
			case inputs[file]:
				c.refuse(a, nil, line, "%s of atlas %q would write over %s/%s, which packrat reads; choose another file name or out", m.of, a.Name, shown, m.file)
			case other.atlas == a:
				c.refuse(a, nil, line, "%s and %s of atlas %q both write %s; give one another file name", other.of, m.of, a.Name, m.file)
			case other.atlas != nil:
				c.refuse(a, other.atlas, line, "%s and %s both write %s/%s; put {atlas} in out or in the file's name",
					c.describe(other.atlas), c.describe(a), shown, m.file)
			}
			writers[file] = writer{a, m.of}
		}
	}
}
