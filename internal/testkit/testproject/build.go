package testproject

import (
	"context"
	"os"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// Try runs a build as a new process would, whatever comes of it.
func (p *Project) Try(r command.Request) *command.Outcome {
	return p.build(r, control.StateDir(p.Dir))
}

func (p *Project) build(r command.Request, stateDir string) *command.Outcome {
	project, err := build.Load(p.Path(config.FileName))
	if err != nil {
		return &command.Outcome{Errors: spec.ProblemsOf("", err)}
	}
	return p.do(project, command.Command{Build: &r}, stateDir).Build
}

// Do carries out any command as a new process would.
func (p *Project) Do(c command.Command) command.Answer {
	project, err := build.Load(p.Path(config.FileName))
	p.Must(err)
	return p.do(project, c, control.StateDir(p.Dir))
}

func (p *Project) do(project *config.Project, c command.Command, stateDir string) command.Answer {
	if stateDir != "" {
		p.Must(os.MkdirAll(stateDir, 0o777))
	}
	var mu sync.Mutex
	p.Notices = nil
	listener := command.Listener{Notice: func(text string) {
		mu.Lock()
		defer mu.Unlock()
		p.Notices = append(p.Notices, text)
	}}
	answer, err := command.Here(context.Background(), project, stateDir, c, listener)
	p.Must(err)
	return answer
}

// Errors returns all of an outcome's errors, or nil.
func Errors(o *command.Outcome) error {
	errs := o.Errors
	for _, r := range o.All() {
		errs = append(errs, r.Errors...)
	}
	return errs.Err()
}

// Build runs a build that must succeed, and returns its reports by atlas.
func (p *Project) Build() map[string]spec.Report {
	p.T.Helper()
	o := p.Try(command.Request{})
	p.Must(Errors(o))
	reports := map[string]spec.Report{}
	for _, r := range o.Atlases {
		reports[r.Name] = r
	}
	return reports
}

// Refusal runs a build that must fail with errors that hold all the given words.
func (p *Project) Refusal(words ...string) *command.Outcome {
	p.T.Helper()
	o := p.Try(command.Request{})
	err := Errors(o)
	if err == nil {
		p.T.Fatal("the build succeeded; want an error with", words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			p.T.Fatal("the error lacks ["+word+"]: ", err)
		}
	}
	return o
}

// BuildWithoutState runs a build that has no graph and no cache, and returns the outputs.
func (p *Project) BuildWithoutState() testart.Tree {
	p.T.Helper()
	p.Must(Errors(p.build(command.Request{}, "")))
	return p.Outputs()
}

// Cold returns the outputs of a build of the same inputs in a new folder, with no cache. Every
// comparison with a cold build goes through it.
func (p *Project) Cold() testart.Tree {
	p.T.Helper()
	dir, err := os.MkdirTemp("", "packrat-cold")
	p.Must(err)
	defer os.RemoveAll(dir)
	return p.Clone(dir).BuildWithoutState()
}

// WantCold fails unless dist holds the very bytes of a cold build.
func (p *Project) WantCold() {
	p.T.Helper()
	if err := p.Outputs().Equal(p.Cold()); err != nil {
		p.T.Fatalf("the outputs are not those of a cold build: %v", err)
	}
}
