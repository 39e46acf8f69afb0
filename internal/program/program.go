// Package program runs the tools that a config names, with no shell.
package program

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/disk"
)

const (
	// keptOutput is how much of the end of a program's output an error shows.
	keptOutput = 1500
	// pipeDelay is how long something that a program left running may hold on to its output.
	pipeDelay = 200 * time.Millisecond
)

// Find returns the absolute path of a program. A name with a slash is relative to dir, and any
// other is looked for on PATH.
func Find(dir, name string) (string, error) {
	where := "on PATH; install it, or give its path"
	if strings.ContainsAny(name, `/\`) {
		name, where = disk.Absolute(dir, name), "at that path, or may not be executed; correct the path or its permissions"
	}
	found, err := exec.LookPath(name)
	if err != nil {
		return "", errors.New("it is not " + where)
	}
	return filepath.Abs(found)
}

// Call is one run of a program.
type Call struct {
	Path    string   // as Find gives it
	Words   []string // its name and arguments, with {in} and {out} still in them
	In, Out string   // absolute, so that neither can pass for a flag
	Dir     string
	Timeout time.Duration
}

// Run waits for the program. However that ends, nothing it started is left running. The error
// does not name the file.
func (c Call) Run(ctx context.Context) error {
	if err := refuseShell(c.Path); err != nil {
		return err
	}
	// One pass, so that a file whose name holds {out} is not expanded again.
	expand := strings.NewReplacer("{in}", c.In, "{out}", c.Out)
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, c.Path)
	for _, word := range c.Words[1:] {
		cmd.Args = append(cmd.Args, expand.Replace(word))
	}
	output := new(tail)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, output, output, pipeDelay
	err := runWithChildren(cmd)

	name := c.Words[0]
	switch failure, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		if _, err := disk.Stat(c.Out); err != nil {
			return fmt.Errorf("%s ended without writing a file at {out}; check its arguments and `extension`%s", name, output)
		}
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fmt.Errorf("%s was stopped at the time limit of %v; raise `timeout` if it needs longer%s", name, c.Timeout, output)
	case exited && failure.Exited():
		return fmt.Errorf("%s failed with exit code %d%s", name, failure.ExitCode(), output)
	case exited:
		return fmt.Errorf("%s was ended (%v)%s", name, failure.ProcessState, output)
	}
	return fmt.Errorf("%s cannot be started: %w", name, disk.Cause(err))
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.text = append(t.text, data[max(0, len(data)-keptOutput):]...)
	t.text = t.text[max(0, len(t.text)-keptOutput):]
	return len(data), nil
}

// String returns the last lines as the end of a sentence, or nothing.
func (t *tail) String() string {
	const keptLines = 8
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(t.text), "?"), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return ""
	}
	return "; its output ends: " + strings.Join(lines[max(0, len(lines)-keptLines):], " | ")
}
