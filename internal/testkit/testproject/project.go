// Package testproject gives tests a project on disk. They can build it in their own process or with
// the compiled command, serve it, and keep it in git.
package testproject

import (
	"context"
	"os"
	"path/filepath"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// T is the part of a test that a project uses; rapid's has it too.
type T interface {
	testart.T
	need.T
	Errorf(format string, args ...any)
	Cleanup(func())
	Context() context.Context
}

// Project is a folder with a config file.
type Project struct {
	T   T
	Dir string
	// Env is added to the environment of the programs that are run in it.
	Env []string
	// Binary is the packrat command. The default is the one that Main looks after.
	Binary string
	// Notices are the warnings about caches and kept files that the last build in this process gave.
	Notices []string
}

// New writes a config and files into dir.
func New(t T, dir, toml string, files testart.Tree) *Project {
	t.Helper()
	p := &Project{T: t, Dir: dir}
	p.Configure(toml)
	files.Write(t, dir)
	return p
}

// Copy copies a whole project into dir, with its outputs and state.
func Copy(t T, dir, from string) *Project {
	t.Helper()
	p := &Project{T: t, Dir: dir}
	p.Must(os.CopyFS(dir, os.DirFS(from)))
	return p
}

// Clone copies the project's inputs into dir: everything but dist and .packrat. The clone's Env is env.
func (p *Project) Clone(dir string, env ...string) *Project {
	p.T.Helper()
	clone := &Project{T: p.T, Dir: dir, Env: env, Binary: p.Binary}
	entries, err := os.ReadDir(p.Dir)
	p.Must(err)
	for _, e := range entries {
		switch name := e.Name(); {
		case name == "dist" || name == ".packrat":
		case e.IsDir():
			p.Must(os.CopyFS(clone.Path(name), os.DirFS(p.Path(name))))
		default:
			clone.Write(name, p.Read(name))
		}
	}
	return clone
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

// Configure replaces the config.
func (p *Project) Configure(toml string) { p.Write(config.FileName, []byte(toml)) }

// Remove deletes a file or folder.
func (p *Project) Remove(rel string) { p.Must(os.RemoveAll(p.Path(rel))) }

// Restore copies a folder from another project, with new modification times.
func (p *Project) Restore(from *Project, folder string) { from.Tree(folder).Write(p.T, p.Path(folder)) }

// Read returns one file.
func (p *Project) Read(rel string) []byte {
	p.T.Helper()
	data, err := os.ReadFile(p.Path(rel))
	p.Must(err)
	return data
}

// Tree returns the files below a folder, which need not exist.
func (p *Project) Tree(folder string) testart.Tree { return testart.ReadTree(p.T, p.Path(folder)) }

// Outputs returns the files below dist.
func (p *Project) Outputs() testart.Tree { return p.Tree("dist") }

// Atlas reads the native manifest and pages in dist/NAME.
func (p *Project) Atlas(name string) *testart.Atlas {
	p.T.Helper()
	a, err := testart.Load(p.Path("dist/" + name + "/atlas.json"))
	p.Must(err)
	return a
}
