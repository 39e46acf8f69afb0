package command

import (
	"context"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/build"
)

// retire takes away the outputs of the targets that the project no longer has, and returns the names
// of those that had any.
func (r *Runner) retire(ctx context.Context) []string {
	return r.dismiss(ctx, func(p *build.Project, id string) build.Withdrawal {
		w, _ := r.Session.Retire(p, id)
		return w
	})
}

// dismiss does something about each departed target, and returns the names of those that had outputs.
func (r *Runner) dismiss(ctx context.Context, do func(*build.Project, string) build.Withdrawal) (names []string) {
	ids := r.Session.Builder.SurelyDeparted(r.Project)
	done := r.withdraw(ctx, ids, do)
	for _, id := range ids {
		if len(done[id].Removed) > 0 {
			names = append(names, build.NameOf(id))
		}
	}
	return names
}

// tidy removes the old outputs that no index names any more.
func (r *Runner) tidy(ctx context.Context) {
	r.Host.Each(ctx, r.Session.Builder.Untidy(r.Project), func(ctx context.Context, p *build.Project, id string) bool {
		r.tell(r.Session.Tidy(ctx, p, id))
		return ctx.Err() == nil
	})
}

// withdraw takes the outputs of some targets away, and the indexes before the files that they name.
func (r *Runner) withdraw(ctx context.Context, ids []string, do func(*build.Project, string) build.Withdrawal) map[string]build.Withdrawal {
	done := map[string]build.Withdrawal{}
	for _, indexes := range []bool{true, false} {
		wave := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return build.KindOf(id).ListsOthers != indexes })
		maps.Copy(done, collect(ctx, r.Host, wave, func(_ context.Context, p *build.Project, id string) (build.Withdrawal, bool) {
			w := do(p, id)
			r.tell(w.Notices)
			return w, true
		}))
	}
	return done
}
