// Package testproject gives tests a project on disk, and builds it as the command would.
package testproject

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// Project is a folder with a config file.
type Project struct {
	T   testart.T
	Dir string
	// Notices are the warnings about caches and kept files that the last build gave.
	Notices []string
}

// New writes a config and files into dir.
func New(t testart.T, dir, toml string, files testart.Tree) *Project {
	t.Helper()
	p := &Project{T: t, Dir: dir}
	p.Write(config.FileName, []byte(toml))
	files.Write(t, dir)
	return p
}

// Path returns the absolute path of a file in the project.
func (p *Project) Path(rel string) string { return filepath.Join(p.Dir, rel) }

// Must fails the test on an error.
func (p *Project) Must(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

// Write saves one file.
func (p *Project) Write(rel string, data []byte) { testart.Tree{rel: data}.Write(p.T, p.Dir) }

// Remove deletes a file or folder.
func (p *Project) Remove(rel string) { p.Must(os.RemoveAll(p.Path(rel))) }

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

// Atlas reads the native manifest and pages in dist/NAME.
func (p *Project) Atlas(name string) *testart.Atlas {
	p.T.Helper()
	a, err := testart.Load(p.Path("dist/" + name + "/atlas.json"))
	p.Must(err)
	return a
}

// Outputs returns the files below dist.
func (p *Project) Outputs() testart.Tree { return testart.ReadTree(p.T, p.Path("dist")) }

// Cold returns the outputs of a build of the same inputs in a new folder, with no cache.
func (p *Project) Cold() testart.Tree {
	p.T.Helper()
	dir, err := os.MkdirTemp("", "packrat-cold")
	p.Must(err)
	defer os.RemoveAll(dir)
	entries, err := os.ReadDir(p.Dir)
	p.Must(err)
	for _, e := range entries {
		switch name := e.Name(); {
		case name == "dist" || name == ".packrat":
		case e.IsDir():
			p.Must(os.CopyFS(filepath.Join(dir, name), os.DirFS(p.Path(name))))
		default:
			data, err := os.ReadFile(p.Path(name))
			p.Must(err)
			testart.Tree{name: data}.Write(p.T, dir)
		}
	}
	cold := &Project{T: p.T, Dir: dir}
	return cold.BuildWithoutState()
}

// BuildWithoutState runs a build that has no graph and no cache, and returns the outputs.
func (p *Project) BuildWithoutState() testart.Tree {
	p.T.Helper()
	p.Must(Errors(p.build(command.Request{}, "")))
	return p.Outputs()
}
