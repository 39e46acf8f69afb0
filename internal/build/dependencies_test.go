//go:build unix

package build

import (
	"fmt"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestWorkOnDependenciesGrowsWithTheirChanges(t *testing.T) {
	const sources, dependencies = 3, 4 * paged.PageSize
	f := newFixture(t, "[[files]]\nroot = 'data/in'\nrun = ['cp', '{in}', '{out}']\ndepends = 'data/lib/**'\n")
	for n := range sources {
		f.write(fmt.Sprint("data/in/", n), []byte("source"))
	}
	for n := range dependencies {
		f.write(fmt.Sprint("data/lib/", n%7, "/", n), []byte("old"))
	}
	g := NewGraph()
	g.Add(f.build(GroupID("in")))
	if want := 1 + dependencies + 2*sources; len(g.Edges) != want {
		t.Errorf("the graph has %d edges, want %d", len(g.Edges), want)
	}

	// A stamp vouches for a file only a moment after it was written.
	rescan := func() (j *Job, unshared int) {
		j = f.session().Scan(f.project, f.project.Target(GroupID("in")), scan.All)
		unshared = len(slices.Collect(j.Listing.Extras.Unshared(j.State.Listing.Extras)))
		j.Postpone()
		return j, unshared
	}
	for isSettled := false; !isSettled; {
		j, _ := rescan()
		isSettled = !slices.ContainsFunc(j.Listing.Extras.Slice(), func(f graph.File) bool { return !f.Stamp.Trusted() })
	}
	if _, unshared := rescan(); unshared != 0 {
		t.Errorf("with nothing changed, %d dependencies are hashed and compared", unshared)
	}
	f.write("data/lib/0/0", []byte("new"))
	if j, unshared := rescan(); unshared > paged.PageSize || j.Listing.Extras.Get("../lib/0/0").Hash != spec.Sum([]byte("new")) {
		t.Errorf("after one change, %d dependencies are hashed and compared, or it was missed", unshared)
	}
}
