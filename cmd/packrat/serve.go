package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/spec"
)

// ready is the first line of `serve --json`.
type ready struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

func (a *app) serveCommand() *cobra.Command {
	var o daemon.Options
	var detach, detached, open bool
	cmd := &cobra.Command{
		Use:     "serve",
		Aliases: []string{"watch"},
		Short:   "Watch the art, repack on every save, and send the changes to running games",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			o.Addr, err = listenAddress(o.Addr)
			if err != nil {
				return misuse(err)
			}
			o.Config, err = findConfig()
			if err != nil {
				return err
			}
			o.CacheDir, o.Token = a.movedCache(), os.Getenv("PACKRAT_TOKEN")
			o.Ready = func(url string) {
				a.object(ready{"ready", url})
				a.say("serving %s", url)
				if open {
					a.openBrowser(url)
				}
			}
			switch {
			case detach:
				return a.detach(cmd.Context(), o)
			case detached:
				return a.serveDetached(cmd.Context(), o)
			}
			return a.serve(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Addr, "addr", "", "listen on `HOST:PORT`; port 0 picks one (default: the first free port from 7225 to 7232)")
	flags.BoolVar(&detach, "detach", false, "go on in the background, with a log in .packrat/daemon.log")
	flags.BoolVar(&o.Poll, "poll", false, "look for changes by polling, for drives that send no events")
	flags.BoolVar(&open, "open", false, "open the viewer in a browser")
	flags.BoolVar(&detached, detachedFlag, false, "")
	_ = flags.MarkHidden(detachedFlag)
	a.cacheDirFlag(cmd)
	return cmd
}

// listenAddress checks --addr, and takes a bare port to be on loopback.
func listenAddress(addr string) (string, error) {
	if _, err := strconv.ParseUint(addr, 10, 16); err == nil {
		return "127.0.0.1:" + addr, nil
	}
	_, port, _ := net.SplitHostPort(addr)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && addr != "" {
		return "", fmt.Errorf("--addr is %q; write it as HOST:PORT, such as 127.0.0.1:7225", addr)
	}
	return addr, nil
}

// serve runs the daemon in this process.
func (a *app) serve(ctx context.Context, o daemon.Options) error {
	// A reader of the output that leaves, or stops reading, must not take the daemon with it.
	signal.Ignore(syscall.SIGPIPE)
	out, errs, queue := a.out, a.err, newQueue()
	a.out, a.err = queue.to(out), queue.to(errs)
	defer func() {
		queue.drain()
		a.mu.Lock()
		defer a.mu.Unlock()
		a.out, a.err = out, errs
	}()

	var first []spec.Report
	announce, isReady := o.Ready, false
	type target struct{ kind, name string }
	warned := map[target]string{} // the warnings and notes that were last shown
	o.Ready = func(url string) {
		isReady = true
		a.summaries(first)
		announce(url)
		for _, r := range first {
			for _, message := range spec.FailuresOf(r) {
				a.object(message)
			}
		}
	}
	jobEnded := collectorForLulls()
	o.Report = func(r spec.Report) {
		jobEnded()
		id, text := target{r.Kind, r.Name}, slices.Concat(r.Warnings, r.Notes).Error()
		if r.Status != spec.StatusFailed && text != warned[id] {
			warned[id] = text
			a.problems(severityNote, r.Notes)
			a.problems(severityWarning, r.Warnings)
		}
		a.problems(severityError, r.Errors)
		if !isReady {
			first = append(first, r)
		} else {
			a.say("%s", strings.TrimSpace(fmt.Sprintf("%s %s  %s  %s", time.Now().Format(time.TimeOnly), r.Name, figures(r), firstReason(r))))
		}
	}
	o.Notice = func(text string) { a.note("%s", text) }
	o.Progress = func(target string, done float64) { a.progress(target, done, 0) }
	if a.json {
		o.Message = func(line []byte) { a.write(a.out, string(line)) }
	}
	err := daemon.Run(ctx, o)
	if _, inConfig := errors.AsType[spec.Problems](err); inConfig {
		return misuse(err)
	} else if err != nil {
		return failure(err)
	}
	return nil
}

func firstReason(r spec.Report) string {
	switch {
	case r.Repacked != "" && r.Status != spec.StatusFailed:
		return "packed afresh, because " + r.Repacked
	case len(r.Reasons) == 0 || r.Status == spec.StatusFailed:
		return ""
	case len(r.Reasons) == 1:
		return r.Reasons[0]
	}
	return r.Reasons[0] + ", and more"
}

func (a *app) openBrowser(url string) {
	opener := map[string][]string{"darwin": {"open"}, "windows": {"rundll32", "url.dll,FileProtocolHandler"}}[runtime.GOOS]
	if browser := os.Getenv("BROWSER"); browser != "" || opener == nil {
		opener = []string{cmp.Or(browser, "xdg-open")}
	}
	cmd := exec.Command(opener[0], append(opener[1:], url)...)
	if err := cmd.Start(); err != nil {
		a.warn(fmt.Sprintf("no browser could be opened (%v); open %s yourself", err, url))
		return
	}
	go func() { _ = cmd.Wait() }()
}
