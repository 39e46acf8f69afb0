package main

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/internal/pipeline"
	"github.com/packrat-build/packrat/internal/spec"
)

func (a *app) buildCommand() *cobra.Command {
	var request pipeline.Request
	var remote, mode string
	cmd := &cobra.Command{
		Use:               "build [ATLAS...]",
		Short:             "Bring the outputs up to date",
		ValidArgsFunction: a.atlasNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := a.load()
			if err != nil {
				return err
			}
			share, err := pipeline.RemoteOf(project, remote, mode, os.Environ())
			if err != nil {
				return misuse(err)
			}
			request.Atlases = args
			answer, err := a.do(cmd.Context(), project, pipeline.Command{Build: &request, Share: share})
			if err != nil {
				return err
			}
			return a.outcome(answer.Build, request)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.Force, "force", false, "read and pack everything again, trusting no cache")
	flags.BoolVar(&request.Check, "check", false, "write no output, list what is stale and why, and exit 1 if anything is")
	flags.BoolVar(&request.Strict, "strict", false, "fail on warnings")
	flags.Func("shard", "build only share `I/N` of the atlases, such as 2/8", func(value string) error {
		i, n, _ := strings.Cut(value, "/")
		request.Shard, _ = strconv.Atoi(i)
		if request.Shards, _ = strconv.Atoi(n); request.Shard < 1 || request.Shard > request.Shards {
			return errors.New("write it as 2/8, with the first number from 1 to the second")
		}
		return nil
	})
	flags.StringVar(&remote, "remote", "", "share a cache at this http(s):// or s3:// `URL` (default $PACKRAT_REMOTE)")
	flags.StringVar(&mode, "remote-mode", "", "the remote cache's `MODE`: read, read-write or off (default $PACKRAT_REMOTE_MODE, or read)")
	a.cacheDirFlag(cmd)
	return cmd
}

// outcome shows the result of a build, and gives its exit code.
func (a *app) outcome(o *pipeline.Outcome, r pipeline.Request) error {
	failed := r.Check && len(o.Removed) > 0
	if r.Strict && len(o.Warnings) > 0 {
		a.problems(severityError, o.Warnings)
		failed = true
	} else {
		a.problems(severityWarning, o.Warnings)
	}
	for _, report := range o.Atlases {
		a.problems(severityWarning, report.Warnings)
		a.problems(severityError, report.Errors)
		failed = failed || report.Status == spec.StatusFailed || report.Status == spec.StatusStale
		if report.Status == spec.StatusStale {
			a.annotation(severityError, spec.Problemf("", "the atlas %q is stale: %s; run `packrat build`", report.Name, strings.Join(report.Reasons, "; ")))
		}
	}
	a.summaries(o.Atlases)
	for _, name := range o.Removed {
		if r.Check {
			a.say("%s  stale: it is no longer in the project, but its outputs are still there", name)
		} else {
			a.say("%s  removed: it is no longer in the project", name)
		}
	}
	a.object(o)
	if err := a.conclude(exitUsage, o.Errors); err != nil || !failed {
		return err
	}
	if slices.ContainsFunc(o.Atlases, func(r spec.Report) bool { return r.Status == spec.StatusStale }) {
		a.say("Run `packrat build` to bring the outputs up to date.")
	}
	return failure(nil)
}
