// Packrat packs sprites into atlases, keeps them up to date, and tells running games.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
)

// The exit codes, beside 0.
const (
	exitFailed = 1 // a failed build or a stale check
	exitUsage  = 2 // bad usage or config
)

// exit ends a command with a code. Its cause, if it has one, has yet to be shown.
type exit struct {
	code  int
	cause error
}

func (e exit) Error() string { return fmt.Sprint("exit status ", e.code) }

func failure(cause error) error { return exit{exitFailed, cause} }
func misuse(cause error) error  { return exit{exitUsage, cause} }

// codeOf returns the exit code for the errors of an answer.
func codeOf(misuse bool) int {
	if misuse {
		return exitUsage
	}
	return exitFailed
}

// app is what every command shares.
type app struct {
	terminal
	dir      string // -C
	cacheDir string
}

func main() { os.Exit(run(os.Args[1:])) }

// stopSignals include that of a closed terminal, unless nohup has had it ignored.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	a := &app{terminal: terminal{out: os.Stdout, err: os.Stderr}}
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	e, ours := errors.AsType[exit](err)
	if !ours {
		for line := range strings.Lines("error: " + strings.TrimSpace(err.Error())) {
			a.note("%s", strings.TrimRight(strings.ReplaceAll(line, "\t", "  "), "\n"))
		}
		a.note("Run `%s --help` for usage.", cmd.CommandPath())
		e.code = exitUsage
	} else {
		err = e.cause
		a.problems(severityError, spec.ProblemsOf("", err))
	}
	if a.json && err != nil {
		a.object(struct {
			Atlases []spec.Report `json:"atlases"`
			Errors  spec.Problems `json:"errors"`
			asides
		}{[]spec.Report{}, spec.ProblemsOf("", err), a.asides()})
	}
	return e.code
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "packrat",
		Short: "Pack sprites into atlases, keep them up to date, and reload them in running games",
		Example: `  packrat init           write a packrat.toml for the art in this folder
  packrat serve --open   repack on every save, and open the viewer
  packrat build          bring the outputs up to date once`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			tuneHeap()
			return a.enterDir()
		},
	}
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON on standard output")
	_ = root.MarkPersistentFlagDirname("directory")
	cobra.AddTemplateFunc("json", func() bool { return a.json })
	root.SetVersionTemplate(`{{if json}}{"version":"{{.Version}}"}{{else}}packrat {{.Version}}{{end}}` + "\n")
	root.AddCommand(a.initCommand(), a.buildCommand(), a.packCommand(), a.unpackCommand(), a.serveCommand(), a.statusCommand(),
		a.stopCommand(), a.whyCommand(), a.graphCommand(), a.cleanCommand(), a.cacheCommand(), a.schemaCommand())
	return root
}
