//go:build linux

package faults_test

import (
	"os"
	"regexp"
	"strconv"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const indexedConfig = "[[index]]\nfile = 'dist/index.json'\n[[atlas]]\neach = 'art/*'\nhashed_names = 'all'\n[[files]]\nroot = 'data'\n"

var indexPaths = regexp.MustCompile(`"path": ?"([^"]*)"`)

// killWhileTargetsChange stops a build at each step while one atlas comes, one changes and one goes.
func killWhileTargetsChange(t *testing.T) {
	sprite := func(seed uint64) []byte { return testart.PNG(testart.Sprite(5, 5, seed)) }
	start := testproject.New(t, t.TempDir(), indexedConfig, testart.Tree{
		"art/stays/a.png": sprite(1), "art/goes/a.png": sprite(2), "data/1.txt": []byte("1"), "data/2.txt": []byte("2"),
	})
	build(t, start)
	committed := start.Outputs()
	start.Write("data/new.txt", []byte("new"))
	start.Remove("art/goes")
	start.Remove("data/1.txt")
	start.Write("art/stays/a.png", sprite(3))
	start.Write("dist/data/2.txt", []byte("the user's"))
	want := start.Cold()
	start.Write("art/comes/a.png", sprite(4))
	for step := 1; ; step++ {
		p := testproject.Copy(t, t.TempDir(), start.Dir)
		out, code := p.Run([]string{"GOMAXPROCS=1", "PACKRAT_KILL_AT=" + strconv.Itoa(step)}, packrat, "build")
		if code == 0 {
			t.Logf("killed at each of %d steps", step-1)
			return
		}
		outputs := p.Outputs()
		for _, named := range indexPaths.FindAllSubmatch(outputs["index.json"], -1) {
			if outputs[string(named[1])] == nil {
				t.Fatalf("the index names %s, which is missing:\n%s", named[1], out)
			}
		}
		p.Remove("art/comes")
		reset := testproject.Copy(t, t.TempDir(), p.Dir)
		committed.Write(t, reset.Path("dist"))
		reset.Remove("data/new.txt")
		reset.Write("art/stays/a.png", sprite(1))
		build(t, reset)
		if err := reset.Outputs().Equal(reset.Cold()); err != nil {
			t.Fatalf("after a reset and a build, %v:\n%s", err, out)
		}
		build(t, p)
		if err := p.Outputs().Equal(want); err != nil {
			t.Fatalf("after the next build, %v:\n%s", err, out)
		}
		kept := false
		for _, data := range p.Tree(".packrat/edited") {
			kept = kept || string(data) == "the user's"
		}
		if !kept {
			t.Fatalf("the user's edit is lost:\n%s", out)
		}
	}
}

// hangUp closes the terminal of a build, whose program holds a pipe open for as long as it runs.
func hangUp(t *testing.T) {
	const config = "[[files]]\nroot = 'raw'\nrun = ['sh', '-c', 'exec sleep 1000 > pipe', '{out}']"
	p := testproject.New(t, t.TempDir(), config, testart.Tree{"raw/a.txt": nil})
	p.Must(syscall.Mkfifo(p.Path("pipe"), 0o666))
	// The tests themselves may run under nohup.
	cmd := p.Command("env", "--default-signal=HUP", packrat, "build")
	p.Must(cmd.Start())
	pipe, err := os.Open(p.Path("pipe"))
	p.Must(err)
	defer pipe.Close()
	p.Must(cmd.Process.Signal(syscall.SIGHUP))
	_, _ = pipe.Read(make([]byte, 1))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("the build ended with %v", cmd.ProcessState)
	}
}
