package command

import (
	"context"
	"time"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
)

// longestWrite is how long a command waits for an input that another program is writing.
var longestWrite = 10 * time.Second

// maxRestarts is how often a job starts again because a file changed or vanished under it.
const maxRestarts = 3

// ending is what is done with a job once it has scanned.
type ending func(context.Context, *build.Job) *build.Result

func check(ctx context.Context, j *build.Job) *build.Result { return j.Check(ctx) }

// examine is check for a caller who needs to see an atlas's frames, even if nothing is stale.
func examine(ctx context.Context, j *build.Job) *build.Result {
	j.Load(ctx)
	return j.Check(ctx)
}

// patiently returns a step that looks at every file of a target, and is taken again after a failure
// that is no fault of the user's.
func (r *Runner) patiently(end ending) step {
	return func(ctx context.Context, p *build.Project, t *build.Target) *build.Result {
		began, restarts := time.Now(), 0
		for {
			result := end(ctx, r.Session.Scan(p, t, scan.All))
			waited := time.Since(began)
			switch {
			case result != nil && result.Failure >= build.Raced && restarts < maxRestarts:
				restarts++
				continue
			case result == nil || result.Failure != build.Unfinished || waited > longestWrite:
				return result
			}
			if r.Waiting != nil {
				r.Waiting()
			}
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(min(time.Millisecond+waited/4, 250*time.Millisecond)):
			}
		}
	}
}
