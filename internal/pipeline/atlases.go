package pipeline

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/version"
	"github.com/packrat-build/packrat/pack"
)

// atlas is what the pipeline knows about one atlas. During a pass it belongs to one goroutine.
type atlas struct {
	*config.Atlas
	settings spec.Key
	root     string // as messages give it
	realOut  string

	listing *scan.Listing // may be ahead of record, while the atlas fails
	record  *graph.Record // the last good build; nil if there is none
	// downloaded is the last key that a remote cache answered.
	downloaded spec.Key

	// Only a daemon keeps these.
	packed, preview *pack.Atlas
	snapshot        *Snapshot
	uncached        bool // the cache has yet to get record
	watchState
}

func (p *Pipeline) scanner(a *atlas, read func(spec.Hash, []byte)) *scan.Scanner {
	s := &scan.Scanner{Atlas: a.Atlas, Outs: p.outs, Read: read}
	for _, t := range a.Templates {
		s.Templates = append(s.Templates, disk.Relative(a.Root, disk.Absolute(p.project.Dir, t.Source)))
	}
	return s
}

func (p *Pipeline) find(name string) *atlas {
	if i := slices.IndexFunc(p.atlases, func(a *atlas) bool { return a.Name == name }); i >= 0 {
		return p.atlases[i]
	}
	return nil
}

// resolve finds out which atlases the project has now. Those that are new, or have other
// settings, are marked to be looked at in full.
func (p *Pipeline) resolve() {
	p.watch()
	configs, warnings, errs := p.project.Atlases()
	before := make(map[string]*atlas, len(p.atlases))
	for _, a := range p.atlases {
		before[a.Name] = a
	}
	outs := scan.Outs{}
	var atlases []*atlas
	for _, c := range configs {
		a := before[c.Name]
		if a == nil {
			a = p.newAtlas(c.Name)
		}
		if settings := c.Fingerprint(); a.Atlas == nil || a.settings != settings || a.Root != c.Root || a.Out != c.Out || a.MaxPages != c.MaxPages || a.MaxBytes != c.MaxBytes {
			a.settings = settings
			a.touch("")
		}
		a.Atlas, a.root, a.realOut = c, p.relative(c.Root), disk.Real(c.Out)
		outs[a.realOut] = true
		atlases = append(atlases, a)
	}
	for _, a := range atlases {
		if p.outs != nil && !sameOutsBelow(disk.Real(a.Root), p.outs, outs) {
			a.touch("")
		}
	}
	p.atlases, p.outs, p.warnings, p.errors = atlases, outs, warnings, errs
	p.refuseOutsAmongSprites()
	p.watch()
}

func sameOutsBelow(root string, a, b scan.Outs) bool {
	for _, out := range slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))) {
		if a[out] != b[out] && disk.Within(root, out) {
			return false
		}
	}
	return true
}

func (p *Pipeline) newAtlas(name string) *atlas {
	a := &atlas{listing: &scan.Listing{}}
	if p.graph != nil {
		a.record = p.graph.Get(name)
	}
	if a.record != nil && a.record.Version == version.String() {
		a.listing = &scan.Listing{Files: a.record.Files, Extras: a.record.Extras}
	}
	return a
}

// refuseOutsAmongSprites drops each atlas whose output folder lies in a root and holds sprites,
// and the atlas that would silently lose them.
func (p *Pipeline) refuseOutsAmongSprites() {
	refused := map[*atlas]bool{}
	for _, owner := range p.atlases {
		root := disk.Real(owner.Root)
		for _, a := range p.atlases {
			rel, inside := disk.Below(root, a.realOut)
			if !inside {
				if rel, inside = disk.Below(owner.Root, a.Out); !inside {
					continue
				}
			}
			if stray := p.outs.Stray(owner.Atlas, rel); stray != "" {
				refused[a], refused[owner] = true, true
				p.errors = append(p.errors, spec.Problem{File: p.configName(), Line: a.Line, Message: fmt.Sprintf(
					"the output folder %s of the atlas %q lies inside the root of %q and holds %s, which packrat did not write; choose another `out`, or move the file",
					p.relative(a.Out), a.Name, owner.Name, path.Join(owner.root, stray))})
			}
		}
	}
	p.atlases = slices.DeleteFunc(p.atlases, func(a *atlas) bool { return refused[a] })
}

// departed returns the records of the atlases that the project no longer has. While the project
// has errors, there is no telling.
func (p *Pipeline) departed() (records []*graph.Record) {
	if p.graph == nil || len(p.errors) > 0 {
		return nil
	}
	for _, name := range p.graph.Names() {
		if p.find(name) == nil {
			records = append(records, p.graph.Get(name))
		}
	}
	return records
}

// unmatched warns of the rules that fit nothing in any atlas that has them. An atlas's own
// sprite rules are in its report instead.
func (p *Pipeline) unmatched() (warnings spec.Problems) {
	configs := make([]*config.Atlas, len(p.atlases))
	files := map[string][]string{}
	idle := map[int]string{} // by line
	used := map[int]bool{}
	for i, a := range p.atlases {
		configs[i] = a.Atlas
		built := a.record != nil && a.record.Settings == a.settings
		if built {
			files[a.Name] = pathsOf(a.record.Files)
		}
		for n, r := range a.AnimationRules {
			if built && slices.Contains(a.record.UnmatchedRules, n) {
				idle[r.Line] = r.Match
			} else {
				used[r.Line] = true
			}
		}
	}
	for _, line := range slices.Sorted(maps.Keys(idle)) {
		if !used[line] {
			warnings = append(warnings, spec.Problem{File: p.configName(), Line: line, Message: fmt.Sprintf(
				"the animation rule %q matches no animation; names are relative to the root, with no number or extension", idle[line])})
		}
	}
	return append(p.project.Unmatched(configs, files), warnings...)
}

func pathsOf(files []graph.File) []string {
	paths := make([]string, len(files))
	for i := range files {
		paths[i] = files[i].Path
	}
	return paths
}
