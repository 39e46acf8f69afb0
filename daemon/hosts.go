package daemon

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
)

// scheduled is the command.Host of a running daemon.
type scheduled struct{ *daemon }

func (s scheduled) Each(ctx context.Context, ids []string, work command.Work) {
	var jobs []<-chan struct{}
	for _, id := range ids {
		run := func(ctx context.Context) bool {
			// A check would find stale what the daemon is about to write.
			return s.finishEncoding(ctx, id) && work(ctx, s.project.Load(), id)
		}
		jobs = append(jobs, s.scheduler.Submit(ctx, schedule.Job{Target: id, Priority: schedule.Asked, Waits: s.runsPrograms(id), Run: run}))
	}
	for _, done := range jobs {
		<-done
	}
}

func (d *daemon) runsPrograms(id string) bool {
	t := d.project.Load().Target(id)
	return t != nil && t.RunsPrograms()
}

func (s scheduled) Resolve(ctx context.Context) *build.Project { return s.currentProject(ctx) }

// Update keeps the target in memory, ready to be shown.
func (scheduled) Update(ctx context.Context, j *build.Job) *build.Result {
	j.Load(ctx)
	return j.Update(ctx)
}

func (s scheduled) Updated(r *build.Result) { s.follower(r.Target.ID).conclude(r, false) }

func (s scheduled) Cleaned(id string) { s.follower(id).state = cleaned }

// stopping is the command.Host of a daemon whose scheduler is closed.
type stopping struct{ scheduled }

func (s stopping) Each(ctx context.Context, ids []string, work command.Work) {
	(&command.Alone{Project: s.project.Load()}).Each(ctx, ids, work)
}

// catchUp builds what saves have left to do, such as a slow encoding. After a pause there is nothing.
// It does not finish a first build that was interrupted, which may be long.
func (d *daemon) catchUp() {
	d.reloadConfig(false) // it may have been saved a moment ago
	project := build.Resolve(d.config.Load())
	d.project.Store(project)
	targets := slices.DeleteFunc(slices.Clone(project.Targets), func(t *build.Target) bool {
		state := d.builder.State(t.ID)
		neverBuilt := state.Record == nil && state.Packed == nil
		return d.follower(t.ID).state == cleaned || neverBuilt && !d.callbacks.isReady()
	})
	runner := &command.Runner{Host: stopping{scheduled{d}}, Session: d.session(), Project: project, Notice: d.callbacks.warn}
	runner.Apply(context.WithoutCancel(d.ctx), targets, true)
	runner.Save()
}
