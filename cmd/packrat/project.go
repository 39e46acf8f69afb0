package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/control"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/pipeline"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/version"
)

var errInterrupted = failure(errors.New("interrupted; every output is whole, but some may be out of date"))

// enterDir follows -C, once.
func (a *app) enterDir() error {
	dir := a.dir
	if a.dir = ""; dir == "" {
		return nil
	}
	if err := os.Chdir(dir); err != nil {
		return misuse(spec.Problemf(dir, "-C cannot enter it: %v", disk.Cause(err)))
	}
	return nil
}

// findConfig returns the path of the config file of the project that the working folder is in.
func findConfig() (string, error) {
	file, err := config.Find(".")
	if err != nil {
		return "", misuse(err)
	}
	return file, nil
}

func (a *app) load() (*config.Project, error) {
	file, err := findConfig()
	if err != nil {
		return nil, err
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		a.annotate = filepath.Dir(file)
	}
	project, err := pipeline.Load(file)
	if err != nil {
		return nil, misuse(err)
	}
	return project, nil
}

func (a *app) cacheDirFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVar(&a.cacheDir, "cache-dir", "", "keep the cache in `DIR` (default $PACKRAT_CACHE_DIR, or .packrat/cache)")
	_ = cmd.MarkPersistentFlagDirname("cache-dir")
}

// movedCache returns the absolute folder that the flag or the environment asks for, if any.
func (a *app) movedCache() string {
	dir := cmp.Or(a.cacheDir, os.Getenv("PACKRAT_CACHE_DIR"))
	if abs, err := filepath.Abs(dir); dir != "" && err == nil {
		return abs
	}
	return dir
}

// do carries out a command: here, or in the project's daemon if it has one.
func (a *app) do(ctx context.Context, project *config.Project, c pipeline.Command) (answer pipeline.Answer, err error) {
	for {
		lock, daemon, err := control.Await(ctx, project.Dir, func() { a.note("waiting for another packrat to finish with this project") })
		stateDir := control.StateDir(project.Dir)
		switch {
		case lock != nil:
			defer lock.Release()
		case ctx.Err() != nil:
			return answer, errInterrupted
		case err != nil:
			a.warn(fmt.Sprintf(".packrat cannot be used: %v; builds are slower without it", disk.Cause(err)))
			stateDir = ""
		default:
			if answer, err = a.handOver(ctx, daemon, c); errors.Is(err, control.ErrGone) {
				continue
			}
			return answer, err
		}
		return a.doHere(ctx, project, stateDir, c)
	}
}

func (a *app) handOver(ctx context.Context, daemon *control.Daemon, c pipeline.Command) (answer pipeline.Answer, err error) {
	if daemon.Version != version.String() {
		a.warn(fmt.Sprintf("the work goes to the running daemon, which is packrat %s and not %s; restart it to use this version", daemon.Version, version.String()))
	}
	defer a.whenSlow("waiting for the daemon (process %d)", daemon.PID)()
	switch err = daemon.Call(ctx, "do", c, &answer); {
	case ctx.Err() != nil:
		return answer, errInterrupted
	case err != nil && !errors.Is(err, control.ErrGone):
		return answer, failure(err)
	}
	for _, notice := range answer.Notices {
		a.warn(notice)
	}
	return answer, err
}

func (a *app) doHere(ctx context.Context, project *config.Project, stateDir string, c pipeline.Command) (pipeline.Answer, error) {
	remote, err := c.Share.Open(a.warn)
	if err != nil {
		return pipeline.Answer{}, misuse(err)
	}
	defer a.startProgress()()
	options := pipeline.Options{StateDir: stateDir, Warn: a.warn, Progress: a.progress}
	if project.File != "" {
		options.CacheDir = a.movedCache()
	}
	answer, upload := pipeline.Open(project, options).Do(ctx, c, remote)
	if upload(ctx); ctx.Err() != nil {
		return answer, errInterrupted
	}
	return answer, nil
}

// ask loads the project and carries out a command in it.
func (a *app) ask(cmd *cobra.Command, c pipeline.Command) (pipeline.Answer, error) {
	project, err := a.load()
	if err != nil {
		return pipeline.Answer{}, err
	}
	return a.do(cmd.Context(), project, c)
}

// conclude shows the errors of an answer, and ends with code if there are any.
func (a *app) conclude(code int, errs spec.Problems) error {
	if a.problems(severityError, errs); len(errs) > 0 {
		return exit{code: code}
	}
	return nil
}

// atlasNames completes the name of an atlas.
func (a *app) atlasNames(_ *cobra.Command, given []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if a.enterDir() != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	if project, err := a.load(); err == nil {
		atlases, _, _ := project.Atlases()
		for _, atlas := range atlases {
			if !slices.Contains(given, atlas.Name) {
				names = append(names, atlas.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
