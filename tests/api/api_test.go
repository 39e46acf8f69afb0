// Package api_test checks the two packages that other programs may import: the root and client.
package api_test

import (
	"context"
	"errors"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat"
	_ "github.com/packrat-build/packrat/client" // so that a change to it runs these tests again
	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const module = "github.com/packrat-build/packrat"

var art = os.DirFS("../../examples/art/hero")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func project(t *testing.T, config string) string {
	p := testproject.New(t, t.TempDir(), config, nil)
	p.Must(os.CopyFS(p.Path("hero"), art))
	return p.Dir
}

func TestBuildAndPackGiveTheSameBytes(t *testing.T) {
	dir := project(t, "[[atlas]]\nroot = 'hero'\nformats = ['pixi']\nmax_size = 128")
	if result, err := packrat.Build(t.Context(), packrat.Options{Dir: dir, Check: true}); err == nil || result.Atlases[0].Status != packrat.StatusStale {
		t.Fatalf("a check gave %+v, %v", result, err)
	}
	_, err := packrat.Build(t.Context(), packrat.Options{Dir: dir})
	must(t, err)
	atlas, err := packrat.Pack(t.Context(), art, "name=hero", "formats=pixi", "max_size=128")
	must(t, err)
	for name, want := range atlas.Files {
		if got, _ := os.ReadFile(filepath.Join(dir, "dist/hero", name)); string(got) != string(want) {
			t.Errorf("%s differs", name)
		}
	}
	if len(atlas.Files) < 2 {
		t.Errorf("%d files were packed", len(atlas.Files))
	}
}

func TestAnErrorCanBeNamed(t *testing.T) {
	_, err := packrat.Build(t.Context(), packrat.Options{Dir: project(t, "[[atlas]]\nroot = 'hero'\npadding = -1")})
	if problems, ok := errors.AsType[packrat.Problems](err); !ok || problems[0].Line != 3 {
		t.Errorf("got %#v", err)
	}
}

func TestABuildIsHandedToADaemonThatReports(t *testing.T) {
	dir := project(t, "[[atlas]]\nroot = 'hero'")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var reports []packrat.Report
	must(t, daemon.Run(ctx, daemon.Options{
		Config: filepath.Join(dir, "packrat.toml"), Addr: "127.0.0.1:0",
		Report: func(r packrat.Report) { reports = append(reports, r) },
		Ready: func(string) {
			go func() {
				defer stop()
				if _, err := packrat.Build(ctx, packrat.Options{Dir: dir, Force: true}); err != nil {
					t.Error(err)
				}
			}()
		},
	}))
	if len(reports) < 2 || reports[1].Status != packrat.StatusBuilt {
		t.Errorf("the daemon reported %+v", reports)
	}
}

// publicPackages returns the types of the packages that make up the API.
func publicPackages(t *testing.T) (packages []*types.Package) {
	public := []string{module, module + "/client"}
	list, err := exec.Command("go", append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...).Output()
	must(t, err)
	exports := map[string]string{}
	for line := range strings.Lines(string(list)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range public {
		p, err := imports.Import(path)
		must(t, err)
		packages = append(packages, p)
	}
	return packages
}

// reach notes every named type of packrat's that the exported parts of t mention.
func reach(t types.Type, found map[*types.TypeName]bool) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if name := t.Obj(); name.Pkg() != nil && strings.HasPrefix(name.Pkg().Path(), module) && !found[name] {
			found[name] = true
			reach(t.Underlying(), found)
			for method := range t.Methods() {
				reachObject(method, found)
			}
		}
	case *types.Map:
		reach(t.Key(), found)
		reach(t.Elem(), found)
	case interface{ Elem() types.Type }:
		reach(t.Elem(), found)
	case *types.Struct:
		for field := range t.Fields() {
			reachObject(field, found)
		}
	case *types.Interface:
		for method := range t.Methods() {
			reachObject(method, found)
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				reach(v.Type(), found)
			}
		}
	}
}

func reachObject(o types.Object, found map[*types.TypeName]bool) {
	if o.Exported() {
		reach(o.Type(), found)
	}
}

func TestEveryTypeInTheAPIHasAPublicName(t *testing.T) {
	mentioned, named := map[*types.TypeName]bool{}, map[*types.TypeName]bool{}
	for _, p := range publicPackages(t) {
		for _, name := range p.Scope().Names() {
			o := p.Scope().Lookup(name)
			reachObject(o, mentioned)
			_, isType := o.(*types.TypeName)
			if target, ok := types.Unalias(o.Type()).(*types.Named); ok && isType && o.Exported() {
				named[target.Obj()] = true
			}
		}
	}
	for name := range mentioned {
		if !named[name] {
			t.Errorf("%s.%s has no public name", name.Pkg().Path(), name.Name())
		}
	}
	if len(mentioned) < 19 {
		t.Errorf("only %d types were found", len(mentioned))
	}
}
