package build

import (
	"context"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// Target is one thing that a project makes. It never changes once its project is resolved.
type Target struct {
	ID    string // unique in the project; an atlas's is its name
	Name  string
	Label string // as messages give it, such as `the atlas "hero"`
	Line  int    // of its table in the config

	Matcher
	Root, Out         string   // absolute
	RealRoot, RealOut string   // with links followed
	ShownRoot         string   // relative to the project
	Templates         []string // relative to the root
	Basename          string   // of its ledger
	Settings          spec.Key

	Bundle string // under which an index lists it

	// Upstream holds the targets whose outputs it is made from, all of which have a lower Level.
	Upstream []*Target
	// Feeders are the groups among them in whose output folders it has its root.
	Feeders []*Target
	Level   int

	// One of these is set. An index has no root and no matcher.
	Atlas *config.Atlas
	Group *config.Group
	Index *config.Index

	kind             kind
	waitsForPrograms bool
	innerOuts        []string // the output folders that lie below the root
	named            []string // the absolute paths that the arguments of its program may name
}

// Matcher says which files below the root a target takes, and why.
type Matcher interface {
	scan.Matcher
	Explain(rel string) []string
}

// kind is what differs between the kinds of target.
type kind interface {
	// scan returns a listing with some paths below the root looked at again.
	scan(j *job, old *scan.Listing, paths []string) *scan.Listing
	// bring does what a decision calls for, and passes the result to j.publish.
	bring(ctx context.Context, j *job, d decision) error
}

// Same reports whether t would be built exactly as an earlier target of its ID.
func (t *Target) Same(earlier *Target) bool {
	sameBudgets := t.Atlas == nil || t.Atlas.MaxPages == earlier.Atlas.MaxPages && t.Atlas.MaxBytes == earlier.Atlas.MaxBytes
	sameTimeout := t.Group == nil || t.Group.Timeout == earlier.Group.Timeout
	sameUpstream := slices.EqualFunc(t.Upstream, earlier.Upstream, func(a, b *Target) bool { return a.ID == b.ID && a.Bundle == b.Bundle })
	return sameBudgets && sameTimeout && sameUpstream && t.Settings == earlier.Settings && slices.Equal(t.innerOuts, earlier.innerOuts) &&
		t.Root == earlier.Root && t.RealRoot == earlier.RealRoot && t.Out == earlier.Out && t.RealOut == earlier.RealOut
}

func (t *Target) isMadeFrom(other *Target) bool { return slices.Contains(t.Feeders, other) }

// RunsPrograms reports whether the target is a group with `run`.
func (t *Target) RunsPrograms() bool { return t.Group != nil && t.Group.Run != nil }

// WaitsForPrograms reports whether the target runs any, or is made from one that does.
func (t *Target) WaitsForPrograms() bool { return t.waitsForPrograms }

// Kind returns what Report.Kind is for the target.
func (t *Target) Kind() string {
	switch {
	case t.Group != nil:
		return spec.KindFiles
	case t.Index != nil:
		return spec.KindIndex
	}
	return ""
}

// NameOf returns the name of the target that has an ID.
func NameOf(id string) string { return id[strings.IndexByte(id, ':')+1:] }

// InOut reports whether a path below the root lies in an output folder.
func (t *Target) InOut(rel string) bool {
	return slices.ContainsFunc(t.innerOuts, func(out string) bool { return strings.HasPrefix(rel+"/", out+"/") })
}

func (p *Project) locate(t *Target, root, out string) {
	t.Root, t.RealRoot, t.ShownRoot = root, disk.Real(root), p.Relative(root)
	t.Out, t.RealOut = out, disk.Real(out)
}
