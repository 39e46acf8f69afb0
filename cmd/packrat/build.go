package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat"
	"github.com/packrat-build/packrat/internal/spec"
)

const replaceHelp = "replace another tool's sheet although the result would lose some of its keys"

func (a *app) buildCommand() *cobra.Command {
	var o packrat.Options
	cmd := &cobra.Command{
		Use:   "build [ATLAS...]",
		Short: "Pack the atlases whose art or settings have changed",
		Long: `Pack the atlases whose art or settings have changed, and bring all other outputs up to date.
Each atlas gets one line, with one of these words:

  built      it was packed
  fresh      it was already up to date
  restored   it was copied from a cache
  stale      it is out of date, and --check left it so
  failed     it has an error, and its old outputs were kept`,
		ValidArgsFunction: a.targetNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := a.findProject()
			if err != nil {
				return err
			}
			listener := a.listener()
			o.Dir, o.Atlases, o.CacheDir = filepath.Dir(file), args, a.movedCache()
			o.Notice, o.Waiting, o.Progress = listener.Notice, listener.Waiting, listener.Progress
			stopProgress := a.startProgress()
			result, err := packrat.Build(cmd.Context(), o)
			stopProgress()
			if result == nil {
				return ending(cmd.Context(), err)
			}
			return a.outcome(result, o.Check, o.Strict)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.Force, "force", false, "read and pack everything again, trusting no cache")
	flags.BoolVar(&o.Repack, "repack", false, "pack the atlases afresh, whatever places packrat.lock gives their sprites")
	flags.BoolVar(&o.Replace, "replace", false, replaceHelp)
	flags.BoolVar(&o.Check, "check", false, "write no output, list what is out of date and why, and exit 1 if anything is")
	flags.BoolVar(&o.Strict, "strict", false, "fail on warnings")
	flags.BoolVar(&o.NoRun, "no-run", false, "fail rather than start a program, and send no credentials to a server that only the config names")
	flags.Func("shard", "split the atlases among N jobs and build those of job I; write `I/N` as 2/8", func(value string) error {
		i, n, _ := strings.Cut(value, "/")
		o.Shard, _ = strconv.Atoi(i)
		o.Shards, _ = strconv.Atoi(n)
		if o.Shard < 1 || o.Shard > o.Shards {
			return errors.New("write it as 2/8, with the first number from 1 to the second")
		}
		return nil
	})
	flags.StringVar(&o.Remote, "remote", "", "share a cache at this http(s):// or s3:// `URL` (default $PACKRAT_REMOTE)")
	flags.StringVar(&o.RemoteMode, "remote-mode", "", "the remote cache's `MODE`: read, read-write or off (default $PACKRAT_REMOTE_MODE, or read)")
	a.cacheDirFlag(cmd)
	return cmd
}

// outcome shows the result of a build, and gives its exit code.
func (a *app) outcome(o *packrat.Result, check, strict bool) error {
	failed := check && len(o.Removed) > 0
	if strict && len(o.Warnings) > 0 {
		a.problems(severityError, o.Warnings)
		failed = true
	} else {
		a.problems(severityWarning, o.Warnings)
	}
	told := map[spec.Problem]bool{} // One cause, such as a missing program, may fail many targets.
	for _, report := range o.All() {
		a.problems(severityNote, report.Notes)
		a.problems(severityWarning, report.Warnings)
		for _, p := range report.Errors {
			if !told[p] {
				a.problems(severityError, spec.Problems{p})
			}
			told[p] = true
		}
		failed = failed || report.Status == spec.StatusFailed || report.Status == spec.StatusStale
		if report.Status == spec.StatusStale {
			a.annotation(severityError, spec.Problemf("", "the %s %q is stale: %s; run `packrat build`", spec.KindWord(report.Kind), report.Name, strings.Join(report.Reasons, "; ")))
		}
	}
	a.summaries(o.All())
	for _, name := range o.Removed {
		if check {
			a.say("%s  stale: it is no longer in the project, but its outputs or its lines in the lock are still there", name)
		} else {
			a.say("%s  removed: it is no longer in the project", name)
		}
	}
	shown := *o
	shown.Warnings = append(a.asides().Warnings, o.Warnings...)
	a.object(shown)
	if err := a.conclude(exitUsage, o.Errors); err != nil || !failed {
		return err
	}
	if slices.ContainsFunc(o.All(), func(r spec.Report) bool { return r.Status == spec.StatusStale }) {
		a.say("Run `packrat build` to bring the outputs up to date.")
	}
	return failure(nil)
}
