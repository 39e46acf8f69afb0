package build

import (
	"context"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Kind is what all the targets of one kind have in common. Code outside a kind's own files goes by
// these traits, and by what a target's maker does. For an index to list them, a kind's targets set
// their Bundle, and its outputs their Asset.
type Kind struct {
	Name   string // as in a report
	prefix string // begins the ID of each such target
	// HasPages says that games are shown revisions of it.
	HasPages bool
	// HandsOn says that each output comes from one source. It may be that source's only copy, other
	// targets may be made from it, and games are told of it by itself.
	HandsOn bool
	// ListsOthers says that it names the other targets' outputs and has no root. It is built after
	// them and removed before them, and its folder is not its own.
	ListsOthers bool
}

// kinds is in the order in which prefixes are tried.
var kinds = []*Kind{groups, indexes, atlases}

// KindOf returns the kind of the target that has, or had, an ID.
func KindOf(id string) *Kind {
	return kinds[slices.IndexFunc(kinds, func(k *Kind) bool { return strings.HasPrefix(id, k.prefix) })]
}

// NameOf returns the name of the target that has an ID.
func NameOf(id string) string { return strings.TrimPrefix(id, KindOf(id).prefix) }

// maker is the part of building a target that depends on its kind. It may embed plainMaker.
type maker interface {
	// scan returns a listing with some paths below the root looked at again.
	scan(j *Job, old *scan.Listing, paths []string) *scan.Listing
	// make returns the result of the job's inputs. The bytes of its outputs are in the job's stash,
	// or are those of a source. The list of them is the job's to change.
	make(ctx context.Context, j *Job) (*graph.Result, error)
	// trace adds to a graph how the outputs of a result come from its inputs.
	trace(g *Graph, r *Result)

	// guide tells a scanner how to find the target's inputs.
	guide(t *Target, s *scan.Scanner)
	// advise adds to the job's report what there is to say, whether or not anything was made.
	advise(j *Job)
	// load returns what games are shown of the job's inputs, if that is more than the outputs.
	load(ctx context.Context, j *Job) (*Packed, error)
	// isCached reports whether a cache has the whole result of the job's inputs.
	isCached(ctx context.Context, j *Job) bool
	// useOf says what a loaded result makes of one of its sources.
	useOf(r *Result, rel string) Use
	// shared returns the results by which a remote cache holds a record.
	shared(r *graph.Record) []*graph.Result
	// salvage returns what games can be shown of a target with pages that fails, from its output folder.
	salvage(t *Target) ([]spec.Output, []pack.View)
}

// plainMaker has the methods that a kind may do without.
type plainMaker struct{}

func (plainMaker) guide(*Target, *scan.Scanner)                 {}
func (plainMaker) advise(*Job)                                  {}
func (plainMaker) load(context.Context, *Job) (*Packed, error)  { return nil, nil }
func (plainMaker) isCached(context.Context, *Job) bool          { return false }
func (plainMaker) useOf(*Result, string) Use                    { return Use{} }
func (plainMaker) shared(*graph.Record) []*graph.Result         { return nil }
func (plainMaker) salvage(*Target) ([]spec.Output, []pack.View) { return nil, nil }
