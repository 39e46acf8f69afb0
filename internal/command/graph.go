package command

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// Dependencies is the graph of a project, and the object that `graph --json` prints.
type Dependencies struct {
	build.Graph
	Errors spec.Problems `json:"errors,omitempty"`
	// Misuse says that an error lies in the config or the command.
	Misuse bool `json:"misuse,omitempty"`
}

// dependencies returns the graph that a build of the named targets, or of all, would record.
func (r *Runner) dependencies(ctx context.Context, names []string) Dependencies {
	chosen, unknown := r.choose(names)
	d := Dependencies{Graph: *build.NewGraph(), Errors: slices.Concat(r.Project.Errors, unknown)}
	d.Misuse = len(d.Errors) > 0
	chosen = withUpstream(chosen)
	results := r.each(ctx, chosen, r.patiently(examine))
	for _, t := range chosen {
		switch result := results[t.ID]; {
		case result == nil:
		case len(result.Report.Errors) > 0:
			d.Errors = append(d.Errors, result.Report.Errors...)
		default:
			d.Add(result)
		}
	}
	return d
}
