package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
)

// answerTimeout is how long a daemon may take over what costs it no work.
const answerTimeout = 5 * time.Second

// callDaemon returns the project's daemon once it has answered, or nil if there is none. It
// reads no config, so it works while that is broken.
func callDaemon(ctx context.Context, command string, response any) (*control.Daemon, error) {
	file, err := findConfig()
	if err != nil {
		return nil, err
	}
	daemon := control.Find(ctx, filepath.Dir(file))
	if daemon == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	switch err := daemon.Call(ctx, command, nil, response); {
	case errors.Is(err, control.ErrGone):
		return nil, nil
	case errors.Is(err, context.DeadlineExceeded):
		return nil, failure(fmt.Errorf("the daemon (process %d) does not answer; resume it if it is suspended, or kill it", daemon.PID))
	case err != nil:
		return nil, failure(err)
	}
	return daemon, nil
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show whether `packrat serve` is running for this project; exit 1 if it is not", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s := control.Status{Reports: spec.Reports{Atlases: []spec.Report{}}, Errors: []spec.Failure{}}
			if _, err := callDaemon(cmd.Context(), "status", &s); err != nil {
				return err
			}
			a.object(s)
			if !s.Running {
				a.say("no daemon is running for this project; `packrat serve` starts one")
				return failure(nil)
			}
			a.say("running at %s (process %d, started %v ago, %s connected)",
				s.URL, s.PID, time.Since(s.Started).Round(time.Second), count(s.Clients, "client", "clients"))
			a.summaries(s.All())
			if len(s.Progress) > 0 {
				a.say("building %s", percentages(s.Progress))
			}
			for _, e := range s.Errors {
				a.say("error: %v", spec.Problem{File: e.File, Line: e.Line, Message: e.Message})
			}
			return nil
		},
	}
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Stop the `packrat serve` that is running for this project", Args: cobra.NoArgs,
		Long: "Stop the `packrat serve` that is running for this project.\n" +
			"Before it exits, it repacks the atlases that you changed, so that the outputs are those of `packrat build`.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			daemon, err := callDaemon(cmd.Context(), "stop", &struct{}{})
			if err != nil {
				return err
			}
			if daemon == nil {
				a.say("no daemon is running for this project")
			} else {
				defer a.whenSlow("waiting for the daemon (process %d) to finish its last build", daemon.PID)()
				if daemon.AwaitExit(cmd.Context()) != nil {
					return errInterrupted
				}
				a.say("stopped the daemon (process %d)", daemon.PID)
			}
			a.object(map[string]bool{"stopped": daemon != nil})
			return nil
		},
	}
}
