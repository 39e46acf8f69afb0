package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
)

var errInterrupted = failure(errors.New("interrupted; every output is whole, but some may be out of date"))

// enterDir follows -C, once.
func (a *app) enterDir() error {
	dir := a.dir
	a.dir = ""
	if dir == "" {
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

// findProject is findConfig for a command whose problems GitHub Actions should show.
func (a *app) findProject() (string, error) {
	file, err := findConfig()
	if err == nil && os.Getenv("GITHUB_ACTIONS") == "true" {
		a.annotate = filepath.Dir(file)
	}
	return file, err
}

func (a *app) load() (*config.Project, error) {
	file, err := a.findProject()
	if err != nil {
		return nil, err
	}
	project, err := build.Load(file)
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

// listener shows what happens during a command.
func (a *app) listener() command.Listener {
	return command.Listener{Notice: a.warn, Waiting: func(text string) { a.note("%s", text) }, Progress: a.progress}
}

// ending gives the error of a command that had no answer its exit code.
func ending(ctx context.Context, err error) error {
	switch _, isMistake := errors.AsType[spec.Problems](err); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return errInterrupted
	case isMistake:
		return misuse(err)
	}
	return failure(err)
}

// ask loads the project and carries out a command in it.
func (a *app) ask(cmd *cobra.Command, c command.Command) (command.Answer, error) {
	project, err := a.load()
	if err != nil {
		return command.Answer{}, err
	}
	c.CacheDir = a.movedCache()
	answer, err := command.Dispatch(cmd.Context(), project, c, a.listener())
	return answer, ending(cmd.Context(), err)
}

// conclude shows the errors of an answer, and ends with code if there are any.
func (a *app) conclude(code int, errs spec.Problems) error {
	a.problems(severityError, errs)
	if len(errs) > 0 {
		return exit{code: code}
	}
	return nil
}

// targetNames completes the name of an atlas, a group or an index.
func (a *app) targetNames(_ *cobra.Command, given []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if a.enterDir() != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	if project, err := a.load(); err == nil {
		for _, t := range build.Resolve(project).Targets {
			if !slices.Contains(given, t.Name) {
				names = append(names, t.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
