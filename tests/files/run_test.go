//go:build unix

package files_test

import (
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const toolConfig = "[[files]]\nroot = 'in'\nrun = ['./tool', '{in}', '{out}']\nextension = 'out'\ndepends = 'settings/*.txt'\n"

const joiningTool = `cat "$1" settings/*.txt > "$2"`

func setTool(p *testproject.Project, script string) {
	p.Remove("tool")
	p.Write("tool.sh", []byte("#!/bin/sh\n"+script+"\n"))
	// Written by another process, so that no fork of this one holds it open when it is started.
	p.Run(nil, "sh", "-c", "cat tool.sh > tool && chmod +x tool")
}

func toolProject(t *testing.T, keys string) *testproject.Project {
	p := project(t, toolConfig+keys, tree{"in/a.txt": []byte("a"), "in/-rf {out} $(x).txt": []byte("b"), "settings/1.txt": []byte("1")})
	setTool(p, joiningTool)
	return p
}

func wantRuns(t *testing.T, p *testproject.Project, want int) spec.Report {
	t.Helper()
	outcome := p.Try(command.Request{})
	p.Must(testproject.Errors(outcome))
	if outcome.Files[0].Ran != want {
		t.Errorf("want %d runs: %+v", want, outcome.Files[0])
	}
	return outcome.Files[0]
}

func TestAProgramRunsOnlyForWhatChanged(t *testing.T) {
	p := toolProject(t, "")
	wantRuns(t, p, 2)
	wantNames(t, p, "in/-rf {out} $(x).out in/a.out")
	wantRuns(t, p, 0)
	p.Write("in/a.txt", []byte("A"))
	wantRuns(t, p, 1)
	p.Write("settings/2.txt", []byte("2"))
	wantRuns(t, p, 2)
	if got := string(p.Outputs()["in/a.out"]); got != "A12" {
		t.Errorf("the output is %q", got)
	}
	setTool(p, joiningTool+" # a new version")
	wantRuns(t, p, 2)

	p.Remove("dist")
	p.Remove(".packrat/graph.1.db")
	if r := wantRuns(t, p, 0); r.Status != spec.StatusRestored {
		t.Errorf("from the cache: %+v", r)
	}
	p.Remove(".packrat/cache")
	p.Remove("dist/in/a.out")
	wantRuns(t, p, 1)
}

func TestAProgramsFailureKeepsTheLastGoodResult(t *testing.T) {
	p := toolProject(t, "")
	wantRuns(t, p, 2)
	good := p.Outputs()
	for script, words := range map[string][]string{
		`echo half > "$2"; seq 5000; echo it broke >&2; exit 3`: {"in/a.txt: ./tool failed with exit code 3", "5000 | it broke"},
		"true":       {"in/a.txt: ./tool ended without writing"},
		"kill -9 $$": {"was ended"},
	} {
		setTool(p, script)
		p.Refusal(words...)
	}
	p.Remove("tool")
	p.Refusal("packrat.toml:1", "runs ./tool, but it is not at that path")
	setTool(p, "sleep 1000")
	if o := p.Try(command.Request{NoRun: true}); o.Files[0].Ran > 0 || !strings.Contains(o.Files[0].Errors.Error(), "--no-run") {
		t.Errorf("--no-run gave %+v", o.Files[0])
	}
	p.Configure(toolConfig + "timeout = 0.05")
	p.Refusal("time limit of 50ms")
	p.Must(p.Outputs().Equal(good))
}

func TestAResultTooLargeForTheCacheIsStreamed(t *testing.T) {
	p := toolProject(t, "include = 'a.txt'")
	setTool(p, `head -c 70000000 /dev/zero > "$2"; echo small > "$2.txt"`)
	wantRuns(t, p, 1)
	wantRuns(t, p, 0)
	if info, err := os.Stat(p.Path("dist/in/a.out")); err != nil || info.Size() != 70_000_000 {
		t.Error(info, err)
	}
	if small := string(p.Read("dist/in/a.out.txt")); small != "small\n" {
		t.Errorf("the file beside it is %q", small)
	}
}
