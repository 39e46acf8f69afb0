package build

import (
	"slices"
	"strings"
	"time"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// Target is one thing that a project makes. It never changes once its project is resolved.
type Target struct {
	Kind  *Kind
	ID    string // unique in the project; an atlas's is its name
	Name  string
	Label string // as messages give it, such as `the atlas "hero"`
	Line  int    // of its table in the config

	Matcher                  // nil if it has no root
	Root, Out         string // absolute
	RealRoot, RealOut string // with links followed
	ShownRoot         string // relative to the project
	Basename          string // of its ledger
	Settings          spec.Key
	// Outs are the folders that it writes in, and RealOuts the same with links followed. That is Out
	// alone, unless an atlas has two. Out is then the nearest folder that holds both, and is not its own.
	Outs, RealOuts []string
	// Only, if set, names the few files that it takes from its root, which is then never listed.
	Only []string
	Stem string // what an atlas's manifests are called below Out, less their marks and endings

	// Fonts are those that an atlas draws.
	Fonts []spec.FontOptions

	Bundle string // under which an index lists it
	// Upstream holds the targets whose outputs it is made from, all of which have a lower Level.
	Upstream []*Target
	// Feeders are those among them in whose output folders it has its root.
	Feeders []*Target
	Level   int

	// Depends, if set, finds in the project's folder more inputs of its program or its fonts.
	Depends *config.Depends
	// HashesNames says that the names of the files that it hands on hold their hashes.
	HashesNames bool
	// Slow says that games are shown a save before its outputs are made.
	Slow bool
	// Fixed says that its places in the lock are never given up.
	Fixed bool

	art              string // its root or its one file, relative to the project
	maker            maker
	limits           limits
	run              []string // its program and the arguments, if it has one
	named            []string // the absolute paths that those may name, or of its fonts
	changesEndings   bool     // a file that it hands on may end otherwise than its source
	waitsForPrograms bool
	innerOuts        []string // the output folders that lie below the root
}

// limits are the settings that can fail a build, but change no output. Zero is no limit.
type limits struct {
	pages   int
	bytes   int64
	timeout time.Duration
}

// Matcher says which files below the root a target takes, and why.
type Matcher interface {
	scan.Matcher
	Explain(rel string) []string
}

// Same reports whether t would be built exactly as an earlier target of its ID.
func (t *Target) Same(earlier *Target) bool {
	sameUpstream := slices.EqualFunc(t.Upstream, earlier.Upstream, func(a, b *Target) bool { return a.ID == b.ID && a.Bundle == b.Bundle })
	return t.limits == earlier.limits && sameUpstream && t.Settings == earlier.Settings && slices.Equal(t.innerOuts, earlier.innerOuts) &&
		t.Root == earlier.Root && t.RealRoot == earlier.RealRoot && t.Out == earlier.Out && slices.Equal(t.RealOuts, earlier.RealOuts)
}

func (t *Target) isMadeFrom(other *Target) bool { return slices.Contains(t.Feeders, other) }

// HasRoot reports whether the target takes files from a folder.
func (t *Target) HasRoot() bool { return t.Matcher != nil }

// RunsPrograms reports whether the target has one to run.
func (t *Target) RunsPrograms() bool { return t.run != nil }

// WaitsForPrograms reports whether the target runs any, or is made from one that does.
func (t *Target) WaitsForPrograms() bool { return t.waitsForPrograms }

// LockName is what the lock calls the target, on every file system.
func (t *Target) LockName() string { return spritename.Normal(t.ID) }

// InOut reports whether a path below the root lies in an output folder.
func (t *Target) InOut(rel string) bool {
	return slices.ContainsFunc(t.innerOuts, func(out string) bool { return strings.HasPrefix(rel+"/", out+"/") })
}

func (p *Project) locate(t *Target, root, out string) {
	t.Root, t.RealRoot, t.ShownRoot = root, disk.Real(root), p.Relative(root)
	t.art = t.ShownRoot
	t.Out, t.RealOut = out, disk.Real(out)
	t.Outs, t.RealOuts = []string{t.Out}, []string{t.RealOut}
}
