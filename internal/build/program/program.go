// Package program runs the tools that a config names, with no shell.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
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

// The marks in a program's arguments that stand for paths.
const (
	In      = "{in}"
	Out     = "{out}"
	OutDir  = "{outdir}"
	OutStem = "{outstem}" // Out without its extension
)

// Marks lists those. All but the first say where to write.
var Marks = []string{In, Out, OutDir, OutStem}

// Mentions reports whether any of the words holds any of the marks.
func Mentions(words []string, marks ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(word, mark) })
	})
}

// Call is one run of a program.
type Call struct {
	Path    string   // as Find gives it
	Words   []string // its name and arguments, with the marks still in them
	In, Out string   // absolute, so that neither can pass for a flag; Out is in an empty folder
	Dir     string
	Timeout time.Duration
	IfSlow  string // the advice at that limit, if it is not the config's
	// Keeps reports whether a file that the program leaves beside Out, by its path from there, is a result.
	Keeps func(rel string) bool
	// Prints, if set, also gets all that the program prints.
	Prints io.Writer
}

// Run waits for a program, and returns the paths of its results from the folder of Out. However it
// ends, nothing it started is left running. The error does not name the file.
func (b *Batch) Run(ctx context.Context, c Call) ([]string, error) {
	if err := refuseShell(c.Path); err != nil {
		return nil, err
	}
	// One pass, so that a file whose name holds {out} is not expanded again.
	expand := strings.NewReplacer(In, c.In, Out, c.Out, OutDir, filepath.Dir(c.Out), OutStem, strings.TrimSuffix(c.Out, filepath.Ext(c.Out)))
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
	if c.Prints != nil {
		both := io.MultiWriter(output, c.Prints)
		cmd.Stdout, cmd.Stderr = both, both
	}
	err := b.children.run(cmd)

	name := c.Words[0]
	switch failure, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		files, err := c.results()
		if err != nil {
			return nil, fmt.Errorf("%s %w%s", name, err, output)
		}
		return files, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("%s was stopped at the time limit of %v; %s%s", name, c.Timeout, cmp.Or(c.IfSlow, "raise `timeout` if it needs longer"), output)
	case exited && failure.Exited():
		return nil, fmt.Errorf("%s failed with exit code %d%s", name, failure.ExitCode(), output)
	case exited:
		return nil, fmt.Errorf("%s was ended (%v)%s", name, failure.ProcessState, output)
	}
	return nil, fmt.Errorf("%s cannot be started: %w", name, disk.Cause(err))
}
