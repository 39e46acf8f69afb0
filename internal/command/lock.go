package command

import (
	"fmt"
	"slices"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// repack has the session give up the places of some targets. Those of a fixed layout stay, which is an
// error if the request names it.
func (r *Runner) repack(targets []*build.Target, request Request) (errs spec.Problems) {
	r.Session.Repack = map[string]bool{}
	for _, t := range targets {
		r.Session.Repack[t.ID] = t.Kind.HasPages && !t.Fixed
		if t.Fixed && len(request.Atlases) > 0 {
			errs = append(errs, spec.Problem{File: config.FileName, Line: t.Line, Message: fmt.Sprintf(
				`%s has layout = "fixed", so its sprites never move; to repack it once, take that out for one build`, t.Label)})
		}
	}
	return errs
}

// dropStrays takes out of the lock, unless only checking, the atlases that the project no longer has.
// It adds their names to some others.
func (r *Runner) dropStrays(names []string, onlyCheck bool) []string {
	for _, name := range r.Session.Strays(r.Project) {
		if !onlyCheck {
			r.Session.Builder.Lock.Drop(name)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
