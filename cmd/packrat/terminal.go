package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	severityError   = "error"
	severityWarning = "warning"
	severityNote    = "note"
)

// terminal writes results to standard output and everything else to standard error. It is safe
// for concurrent use.
type terminal struct {
	out, err io.Writer
	json     bool
	// annotate is the project's folder if problems should be repeated for GitHub Actions.
	annotate string

	mu     sync.Mutex
	bar    *progressBar // nil unless one is on show
	log    progressLog
	warned spec.Problems
}

func (t *terminal) write(w io.Writer, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bar.erase()
	_, _ = io.WriteString(w, text+"\n")
}

// say prints a line of a result, unless the result is wanted as JSON.
func (t *terminal) say(format string, args ...any) {
	if !t.json {
		t.write(t.out, printable(fmt.Sprintf(format, args...)))
	}
}

func (t *terminal) note(format string, args ...any) {
	t.write(t.err, printable(fmt.Sprintf(format, args...)))
}

// warn prints a warning that no result holds, such as one about a cache.
func (t *terminal) warn(message string) {
	t.problems(severityWarning, spec.Problems{{Message: message}})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.warned = append(t.warned, spec.Problem{Message: message})
}

// asides is what a command's JSON adds to its result.
type asides struct {
	Warnings spec.Problems `json:"warnings,omitempty"`
}

// asides returns what warn has printed.
func (t *terminal) asides() asides {
	t.mu.Lock()
	defer t.mu.Unlock()
	return asides{slices.Clone(t.warned)}
}

// object prints a result as a line of JSON, if that is wanted.
func (t *terminal) object(value any) {
	if t.json {
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value)
		t.write(t.out, strings.TrimSuffix(line.String(), "\n"))
	}
}

func (t *terminal) problems(severity string, problems spec.Problems) {
	for _, p := range problems {
		t.note("%s: %v", severity, p)
		t.annotation(severity, p)
	}
}

// annotation prints a workflow command, which GitHub shows beside the file in a pull request.
func (t *terminal) annotation(severity string, p spec.Problem) {
	if t.annotate == "" {
		return
	}
	if severity == severityNote {
		severity = "notice"
	}
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	properties := "title=packrat"
	if p.File != "" {
		file := p.File
		if workspace, err := filepath.Abs(os.Getenv("GITHUB_WORKSPACE")); err == nil {
			file = disk.Relative(disk.Real(workspace), disk.Absolute(disk.Real(t.annotate), file))
		}
		properties = "file=" + strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data.Replace(file)) + ","
		if p.Line > 0 {
			properties += "line=" + strconv.Itoa(p.Line) + ","
		}
		properties += "title=packrat"
	}
	// The runner reads both streams, and standard output may be promised to JSON.
	w := t.out
	if t.json {
		w = t.err
	}
	t.write(w, printable("::"+severity+" "+properties+"::"+data.Replace(p.Message)))
}

// printable keeps a file name from moving the cursor, or starting a line of its own in a log.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
