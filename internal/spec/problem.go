package spec

import (
	"fmt"
	"strings"
)

// Problem is an error or a warning that a person can act on. Message gives the cause and the
// way out, and does not repeat File.
type Problem struct {
	File    string `json:"file,omitempty"` // with forward slashes; relative to the project once it reaches a user
	Line    int    `json:"line,omitempty"` // from 1; 0 when it concerns the whole file
	Message string `json:"message"`
}

// Problemf returns a problem with file.
func Problemf(file, format string, args ...any) Problem {
	return Problem{File: file, Message: fmt.Sprintf(format, args...)}
}

func (p Problem) Error() string {
	switch {
	case p.File == "":
		return p.Message
	case p.Line == 0:
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is everything wrong with one thing, so that it can all be fixed in one go.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns ps as an error, or nil when it is empty.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

// ProblemsOf turns any error into problems. Those that name no file get file.
func ProblemsOf(file string, err error) Problems {
	var ps Problems
	switch e := err.(type) { //nolint:errorlint // a wrapper's own text must not be lost
	case nil:
		return nil
	case Problems:
		ps = append(ps, e...)
	case Problem:
		ps = Problems{e}
	default:
		ps = Problems{{Message: err.Error()}}
	}
	for i := range ps {
		if ps[i].File == "" {
			ps[i].File = file
		}
	}
	return ps
}
