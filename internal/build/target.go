package build

import (
	"context"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// Target is one thing that a project makes. It never changes once its project is resolved.
type Target struct {
	ID    string // unique in the project; an atlas's is its name
	Name  string
	Label string // as messages give it, such as `the atlas "hero"`
	Line  int    // of its table in the config

	scan.Matcher
	Root, Out         string   // absolute
	RealRoot, RealOut string   // with links followed
	ShownRoot         string   // relative to the project
	InnerOuts         []string // the output folders that lie below the root
	Templates         []string // relative to the root
	Basename          string   // of its ledger
	Settings          spec.Key

	// Atlas is set for that kind of target.
	Atlas *config.Atlas

	kind kind
}

// kind is what differs between the kinds of target.
type kind interface {
	// readsSources says that making needs the bytes of every source in memory.
	readsSources() bool
	// bring does what a decision calls for, and passes the result to j.publish.
	bring(ctx context.Context, j *job, d decision) error
}

// Same reports whether t would be built exactly as an earlier target of its ID.
func (t *Target) Same(earlier *Target) bool {
	sameBudgets := t.Atlas == nil || t.Atlas.MaxPages == earlier.Atlas.MaxPages && t.Atlas.MaxBytes == earlier.Atlas.MaxBytes
	return sameBudgets && t.Settings == earlier.Settings && slices.Equal(t.InnerOuts, earlier.InnerOuts) &&
		t.Root == earlier.Root && t.RealRoot == earlier.RealRoot && t.Out == earlier.Out && t.RealOut == earlier.RealOut
}

// InOut reports whether a path below the root lies in an output folder.
func (t *Target) InOut(rel string) bool {
	return slices.ContainsFunc(t.InnerOuts, func(out string) bool { return strings.HasPrefix(rel+"/", out+"/") })
}

func (p *Project) locate(t *Target, root, out string) {
	t.Root, t.RealRoot, t.ShownRoot = root, disk.Real(root), p.Relative(root)
	t.Out, t.RealOut = out, disk.Real(out)
}
