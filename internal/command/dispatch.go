package command

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
)

// slowAnswer is how long a daemon may take before the wait for it is mentioned.
const slowAnswer = 3 * time.Second

// progressInterval is how often a daemon is asked how far it is.
const progressInterval = 250 * time.Millisecond

// Listener hears of a command while it runs. Its functions may be nil, and are called from any goroutine.
type Listener struct {
	// Notice hears what never fails a command: trouble with caches, and files kept from harm.
	Notice func(text string)
	// Waiting hears what the command is waiting for.
	Waiting func(text string)
	// Progress hears how far a target is, from 0 to 1, and how many the command has.
	Progress func(id string, done float64, targets int)
}

func (l Listener) notice(text string) {
	if l.Notice != nil {
		l.Notice(text)
	}
}

func (l Listener) waiting(text string) {
	if l.Waiting != nil {
		l.Waiting(text)
	}
}

// Dispatch carries out a command: here, under the project's lock, or in its daemon if it has one.
// A mistake in the command is returned as spec.Problems.
func Dispatch(ctx context.Context, project *config.Project, c Command, l Listener) (Answer, error) {
	for {
		lock, daemon, err := control.Await(ctx, project.Dir, func() { l.waiting("waiting for another packrat to finish with this project") })
		switch {
		case lock != nil:
			defer lock.Release()
			return Here(ctx, project, control.StateDir(project.Dir), c, l)
		case ctx.Err() != nil:
			return Answer{}, ctx.Err()
		case err != nil:
			l.notice(fmt.Sprintf(".packrat cannot be used: %v; builds are slower without it", disk.Cause(err)))
			return Here(ctx, project, "", c, l)
		}
		answer, err := handOver(ctx, daemon, c, l)
		if !errors.Is(err, control.ErrGone) {
			return answer, err
		}
	}
}

func handOver(ctx context.Context, daemon *control.Daemon, c Command, l Listener) (answer Answer, err error) {
	if daemon.Version != version.String() {
		l.notice(fmt.Sprintf("the work goes to the running daemon, which is packrat %s and not %s; restart it to use this version", daemon.Version, version.String()))
	}
	slow := time.AfterFunc(slowAnswer, func() { l.waiting(fmt.Sprintf("waiting for the daemon (process %d)", daemon.PID)) })
	defer slow.Stop()
	if l.Progress != nil {
		defer relayProgress(ctx, daemon, l.Progress)()
	}
	err = daemon.Call(ctx, "do", c, &answer)
	for _, text := range answer.Notices {
		l.notice(text)
	}
	return answer, err
}

// relayProgress passes on how far the daemon is until stop is called. That includes work which a command
// only waits for, such as the slow encodings of a save. The targets counted are those seen under way.
func relayProgress(ctx context.Context, daemon *control.Daemon, hear func(id string, done float64, targets int)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var relay sync.WaitGroup
	relay.Go(func() {
		seen := map[string]float64{}
		for {
			select {
			case <-time.After(progressInterval):
			case <-ctx.Done():
				return
			}
			var status control.Status
			if daemon.Call(ctx, "status", nil, &status) != nil {
				return
			}
			for id := range seen {
				seen[id] = 1
			}
			maps.Copy(seen, status.Progress)
			for id, done := range seen {
				hear(id, done, len(seen))
			}
		}
	})
	return func() {
		cancel()
		relay.Wait()
	}
}

// Here carries out a command in this process. With an empty stateDir nothing is kept, and no lock
// is needed.
func Here(ctx context.Context, project *config.Project, stateDir string, c Command, l Listener) (Answer, error) {
	remote, err := c.Share.Open(l.notice)
	if err != nil {
		return Answer{}, spec.ProblemsOf("", err)
	}
	builder, err := build.Open(project, stateDir)
	session := &build.Session{Builder: builder, Store: builder.OpenStore(project, c.CacheDir, l.notice), Remote: remote}
	if err != nil {
		session.Store.Trouble(err)
	}
	resolved := build.Resolve(project)
	runner := &Runner{Host: &Alone{resolved}, Session: session, Project: resolved, Notice: l.notice, Progress: l.Progress}
	answer := runner.Do(ctx, c)
	return answer, ctx.Err()
}
