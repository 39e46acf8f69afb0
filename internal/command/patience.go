package command

import (
	"context"
	"time"

	"github.com/packrat-build/packrat/internal/build"
)

// longestWrite is how long a command waits for an input that another program is writing.
var longestWrite = 10 * time.Second

// patiently returns a step that is taken again while an input is still being written.
func (r *Runner) patiently(do step) step {
	return func(ctx context.Context, p *build.Project, t *build.Target) *build.Result {
		began := time.Now()
		for {
			result := do(ctx, p, t)
			waited := time.Since(began)
			if result == nil || !result.Unfinished || waited > longestWrite {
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
