package parallel

import "context"

type pauseKey struct{}

// WithPause returns a context under which Yield calls pause.
func WithPause(ctx context.Context, pause func()) context.Context {
	return context.WithValue(ctx, pauseKey{}, pause)
}

// Yield lets more urgent work go first, since goroutines have no priorities, and then returns
// ctx.Err(). Long work calls it often.
func Yield(ctx context.Context) error {
	if pause, ok := ctx.Value(pauseKey{}).(func()); ok {
		pause()
	}
	return ctx.Err()
}
