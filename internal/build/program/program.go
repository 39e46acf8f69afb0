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

	"github.com/packrat-build/packrat/internal/base/disk"
)

// pipeDelay is how long something that a program left running may hold on to its output.
const pipeDelay = 200 * time.Millisecond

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

// Run waits for a program. However that ends, nothing it started is left running. The error
// does not name the file.
func (b *Batch) Run(ctx context.Context, c Call) error {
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
	cmd.Dir, cmd.WaitDelay = c.Dir, pipeDelay
	inherited, secrets := screen(cmd.Environ())
	output := newTail(secrets)
	cmd.Env, cmd.Stdout, cmd.Stderr = inherited, output, output
	err := b.children.run(cmd)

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
