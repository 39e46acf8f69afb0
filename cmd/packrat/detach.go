package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/command/control"
)

const (
	// detachedFlag marks the process that --detach starts.
	detachedFlag = "detached-child"
	// readyMark starts the line by which that process says that it is ready, and where.
	readyMark = "\x00ready "
)

// detach starts the daemon in the background, and passes on what it says until it is ready.
func (a *app) detach(ctx context.Context, o daemon.Options) error {
	self, err := os.Executable()
	if err != nil {
		return failure(err)
	}
	cmd := exec.Command(self, "serve", "--"+detachedFlag, "--addr="+o.Addr, "--cache-dir="+o.CacheDir, "--poll="+strconv.FormatBool(o.Poll))
	cmd.Dir, cmd.SysProcAttr = filepath.Dir(o.Config), ownSession()
	output, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failure(fmt.Errorf("the daemon cannot be started: %w", err))
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		if url, isReady := strings.CutPrefix(lines.Text(), readyMark); isReady {
			o.Ready(url)
			a.say("in the background (process %d); `packrat stop` ends it, and its log is .packrat/%s", cmd.Process.Pid, logName)
			return nil
		}
		a.note("%s", lines.Text())
	}
	_ = cmd.Wait()
	return exit{max(cmd.ProcessState.ExitCode(), exitFailed), errors.New("the daemon did not start")}
}

// serveDetached is the other side of detach. Once it is ready, it writes only to its log.
func (a *app) serveDetached(ctx context.Context, o daemon.Options) error {
	output := &handover{parent: a.out, log: &logFile{path: filepath.Join(control.StateDir(filepath.Dir(o.Config)), logName), limit: logLimit}}
	a.out, a.err = output, output
	log.SetOutput(output.log)
	o.Ready = func(url string) { a.write(a.out, readyMark+url) }
	return a.serve(ctx, o)
}

// handover writes to the process that started this one, up to the ready mark, and from then on
// to the log. A daemon that never gets ready leaves the log of the running one alone.
type handover struct {
	parent io.Writer // nil once it has been told
	early  []byte
	log    *logFile
}

func (h *handover) Write(line []byte) (int, error) {
	switch {
	case h.parent == nil:
		return h.log.Write(line)
	case !strings.HasPrefix(string(line), readyMark):
		h.early = append(h.early, line...)
		return h.parent.Write(line)
	}
	_, _ = fmt.Fprintf(h.log, "started as process %d\n%s", os.Getpid(), h.early) // the URL may hold the token
	parent := h.parent
	h.parent, h.early = nil, nil
	return parent.Write(line)
}
