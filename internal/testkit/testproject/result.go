package testproject

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Result is a finished run. Its Want methods end the test unless they hold.
type Result struct {
	Stdout, Stderr string
	code           int
	args           []string
	t              T
}

// Work is what a build did for one atlas.
type Work struct {
	Status           string
	Decoded, Encoded int
}

func (r Result) fail(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("packrat %s: %s\nstdout: %s\nstderr: %s", strings.Join(r.args, " "), fmt.Sprintf(format, args...), r.Stdout, r.Stderr)
}

// Decode reads standard output as one JSON value.
func (r Result) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), into); err != nil {
		r.fail("%v", err)
	}
}

// Reports returns what `build --json` said of each atlas.
func (r Result) Reports() []spec.Report {
	r.t.Helper()
	var outcome struct{ Atlases []spec.Report }
	r.Decode(&outcome)
	return outcome.Atlases
}

// WantExit checks the exit code.
func (r Result) WantExit(code int) Result {
	r.t.Helper()
	if r.code != code {
		r.fail("exit code %d, want %d", r.code, code)
	}
	return r
}

// WantWork checks what was done for each atlas, in the order of their names.
func (r Result) WantWork(want ...Work) Result {
	r.t.Helper()
	var have []Work
	for _, a := range r.Reports() {
		have = append(have, Work{a.Status, a.Decoded, a.PagesEncoded})
	}
	if !slices.Equal(have, want) {
		r.fail("did %+v, want %+v", have, want)
	}
	return r
}

// WantWarnings checks that standard error is one warning for each given phrase, and nothing else.
func (r Result) WantWarnings(phrases ...string) Result {
	r.t.Helper()
	if !slices.EqualFunc(slices.Collect(strings.Lines(r.Stderr)), phrases, func(line, phrase string) bool {
		return strings.HasPrefix(line, "warning: ") && strings.Contains(line, phrase)
	}) {
		r.fail("want just the warnings %q", phrases)
	}
	return r
}

// WantText checks that each phrase was printed, on either stream.
func (r Result) WantText(phrases ...string) Result {
	r.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(r.Stdout+r.Stderr, phrase) {
			r.fail("want %q", phrase)
		}
	}
	return r
}

// WantNoText checks that none of the phrases was printed.
func (r Result) WantNoText(phrases ...string) Result {
	r.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(r.Stdout+r.Stderr, phrase) {
			r.fail("printed %q", phrase)
		}
	}
	return r
}
