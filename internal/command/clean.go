package command

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// Cleaned is the object that `clean --json` prints.
type Cleaned struct {
	Removed []string      `json:"removed"` // files, relative to the project
	Errors  spec.Problems `json:"errors,omitempty"`
	// Misuse says that an error lies in the config or the command.
	Misuse bool `json:"misuse,omitempty"`
}

// clean removes the files that packrat wrote for the named targets, or for all.
func (r *Runner) clean(ctx context.Context, names []string) Cleaned {
	chosen, unknown := r.choose(names)
	c := Cleaned{Removed: []string{}, Errors: slices.Concat(r.Project.Errors, unknown)}
	c.Misuse = len(c.Errors) > 0
	if len(unknown) > 0 {
		return c
	}
	var departed []string
	if len(names) == 0 {
		departed = r.Session.Builder.Departed(r.Project)
	}
	indexes := r.Project.IndexTargets() // which would name what is about to go
	chosen = slices.DeleteFunc(chosen, func(t *build.Target) bool { return t.Kind.ListsOthers })
	chosen = append(chosen, indexes...)
	ids := slices.Concat(departed, idsOf(chosen))
	done := r.withdraw(ctx, ids, func(p *build.Project, id string) build.Withdrawal {
		t := p.Target(id)
		if at := slices.Index(idsOf(indexes), id); at >= 0 {
			t = indexes[at]
		}
		if t == nil {
			w, _ := r.Session.Retire(p, id)
			return w
		}
		r.Host.Cleaned(id)
		return r.Session.Clean(ctx, p, t)
	})
	for _, id := range ids {
		c.Removed = append(c.Removed, done[id].Removed...)
		c.Errors = append(c.Errors, done[id].Errors...)
	}
	for _, t := range chosen {
		if len(done[t.ID].Removed) > 0 {
			r.Project.RemoveEmpty(t.Out)
		}
	}
	return c
}
