package build

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/pack"
)

// Load reads a config file.
func Load(file string) (*config.Project, error) { return config.Load(file, pack.Formats()) }

// Project is a config together with the targets that it had on disk at one moment. It never
// changes once made.
type Project struct {
	*config.Project
	Targets []*Target
	// Warnings and Errors concern no one target. While there are errors, a target that is missing
	// from the list may still exist.
	Warnings, Errors spec.Problems

	byID       map[string]*Target
	byLedger   map[string]*Target   // by ledgerKey
	downstream map[string][]*Target // by ID
	// outs holds every output folder, and groupOuts those of groups.
	outs, groupOuts scan.Outs
	atlasFolders    map[string]atlasFolder // by real path, in lower case
	// aboveRoots and aboveOuts hold every root or output folder, and each folder above one.
	aboveRoots, aboveOuts map[string]bool
	realRoots             map[string]bool
	foldedRoots           map[string]bool // real paths, in lower case
	ownRoots              map[string]bool // those among them that no group fills

	lastSources atomic.Pointer[sourceTable] // only saves work
}

// Resolve finds out which targets a config has now, and refuses those that are not safe to build.
func Resolve(c *config.Project) *Project {
	p := &Project{Project: c, outs: scan.Outs{}, groupOuts: scan.Outs{}, atlasFolders: map[string]atlasFolder{}}
	atlasConfigs, groupConfigs, warnings, errs := c.Targets()
	p.Warnings, p.Errors = warnings, errs
	for _, a := range atlasConfigs {
		p.Targets = append(p.Targets, p.atlasTarget(a))
	}
	for _, g := range groupConfigs {
		p.Targets = append(p.Targets, p.groupTarget(g))
	}
	for _, t := range p.Targets {
		for _, out := range t.RealOuts {
			p.outs[out] = true
			p.groupOuts[out] = p.groupOuts[out] || t.Kind.HandsOn
		}
		p.noteAtlasFolders(t)
	}
	p.linkChains()
	p.separateOutsFromSources()
	p.addIndexes()
	p.notePrograms()
	p.fillTables()
	return p
}

// fillTables makes the maps by which targets and their folders are looked up.
func (p *Project) fillTables() {
	p.byID, p.byLedger = map[string]*Target{}, map[string]*Target{}
	p.downstream = map[string][]*Target{}
	p.aboveRoots, p.aboveOuts = map[string]bool{}, map[string]bool{}
	p.realRoots, p.foldedRoots, p.ownRoots = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, t := range p.Targets {
		p.realRoots[t.RealRoot], p.foldedRoots[strings.ToLower(t.RealRoot)] = t.Feeders == nil, true
		if t.HasRoot() && t.Feeders == nil {
			p.ownRoots[strings.ToLower(t.RealRoot)] = true
		}
		p.byID[t.ID], p.byLedger[ledgerKey(t.RealOut, t.Basename)] = t, t
		for _, up := range t.Upstream {
			p.downstream[up.ID] = append(p.downstream[up.ID], t)
		}
		for dir := range disk.Upward(cmp.Or(t.Root, p.Dir)) {
			p.aboveRoots[dir] = true
		}
		for _, out := range t.Outs {
			for dir := range disk.Upward(out) {
				p.aboveOuts[dir] = true
			}
		}
	}
}

// ledgerKey is equal for any two ledgers that some file system takes for the same.
func ledgerKey(realOut, basename string) string {
	return strings.ToLower(filepath.Join(realOut, basename))
}

// Target returns the target that has an ID, or nil.
func (p *Project) Target(id string) *Target { return p.byID[id] }

// separateOutsFromSources notes the output folders that lie in each root, and that its scans pass by.
// Where one holds sources, it drops both the target that writes there and the one that would silently
// lose them. Between atlases no folder is passed by.
func (p *Project) separateOutsFromSources() {
	byRoot := map[string][]*Target{}
	for _, t := range p.Targets {
		for _, root := range slices.Compact([]string{t.Root, t.RealRoot}) {
			byRoot[root] = append(byRoot[root], t)
		}
	}
	type place struct {
		owner *Target
		rel   string
	}
	strays := map[place]string{}
	refused := map[*Target]bool{}
	for _, t := range p.Targets {
		for _, out := range slices.Compact(slices.Concat(t.RealOuts, t.Outs)) {
			for root := range disk.Upward(out) {
				rel, _ := disk.Below(root, out)
				for _, owner := range byRoot[root] {
					if owner.isMadeFrom(t) || owner.Kind.HasPages && t.Kind.HasPages {
						continue
					}
					stray, known := strays[place{owner, rel}]
					if !known {
						stray = p.Scanner(owner).Stray(rel)
						strays[place{owner, rel}] = stray
						owner.innerOuts = append(owner.innerOuts, rel)
					}
					if stray != "" {
						refused[t], refused[owner] = true, true
						p.refuseOut(t, owner, rel, stray)
					}
				}
			}
		}
	}
	p.Targets = slices.DeleteFunc(p.Targets, func(t *Target) bool { return refused[t] })
}

func (p *Project) refuseOut(t, owner *Target, rel, stray string) {
	p.Errors = slices.Compact(append(p.Errors, p.problem(t.Line,
		"the output folder %s of %s lies inside the root of %q and holds %s, which packrat did not write; choose another `out`, or move the file",
		path.Join(owner.ShownRoot, rel), t.Label, owner.Name, path.Join(owner.ShownRoot, stray))))
}

// inOwnRootWithin is as inRootBelow, for a group's former output folder. A root may be that folder
// itself, and one that another group fills does not count.
func (p *Project) inOwnRootWithin(realOut string) func(name string) bool {
	out := strings.ToLower(realOut)
	return func(name string) bool {
		for dir := range disk.Upward(disk.Absolute(out, strings.ToLower(name))) {
			if p.ownRoots[dir] || dir == out {
				return p.ownRoots[dir]
			}
		}
		return false
	}
}

// Scanner returns what finds a target's inputs. It streams the files that it has to hash.
func (p *Project) Scanner(t *Target) *scan.Scanner {
	s := &scan.Scanner{Matcher: t.Matcher, Root: t.Root, Only: t.Only, Label: t.Label, Outs: p.outs, Witnesses: p.ledgersAbove, Demand: disk.Closed}
	if t.Kind.HasPages {
		s.Outs, s.PagesIn = p.groupOuts, p.pagesIn
	}
	s.Standing = func(l publish.Listing) scan.Standing { return p.standing(t, l, nil) }
	for _, group := range t.Feeders {
		s.Feeders = append(s.Feeders, scan.Feeder{RealOut: group.RealOut, Basename: group.Basename})
	}
	t.maker.guide(t, s)
	return s
}

// Relative returns a path as messages and records give it.
func (p *Project) Relative(path string) string { return disk.Relative(p.Dir, path) }

// configName is the file that problems with the settings point to.
func (p *Project) configName() string {
	if p.File == "" {
		return ""
	}
	return filepath.Base(p.File)
}

func (p *Project) problem(line int, format string, args ...any) spec.Problem {
	return spec.Problem{File: p.configName(), Line: line, Message: fmt.Sprintf(format, args...)}
}

// allInputs maps the real path, in lower case, of every input of the project to its usual one.
// It reads them all, and is needed only when a file that packrat did not write is in the way.
func (p *Project) allInputs() map[string]string {
	inputs := map[string]string{}
	add := func(file string) { inputs[strings.ToLower(disk.Real(file))] = p.Relative(file) }
	if p.File != "" {
		add(p.File)
		add(filepath.Join(p.Dir, places.FileName))
	}
	for _, t := range p.Targets {
		s := p.Scanner(t)
		s.Outs, s.Demand = nil, disk.Nothing // a link may lead into an output folder
		var paths []string
		if s.Read != nil { // its sources may name others
			// With a page at every path, no export of an editor's file is listed.
			s.PagesIn = func(string) func(string) string { return func(string) string { return t.Label } }
			l := s.Update(&scan.Listing{}, scan.All)
			paths = slices.Clone(l.Extras.Paths())
			for _, f := range l.Files.All() {
				if !f.Foreign || s.OtherSheets {
					paths = append(paths, f.Path)
				}
			}
		} else if t.HasRoot() {
			paths = s.Paths()
		}
		for _, rel := range paths {
			add(disk.Absolute(t.Root, rel))
		}
	}
	return inputs
}
