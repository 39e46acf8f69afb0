//go:build linux

package faults_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func fullDisk(t *testing.T) {
	p := project(t)
	need.Privilege(t, "mount", syscall.Mount("none", p.Dir, "tmpfs", 0, "size=1m"))
	defer func() { p.Must(syscall.Unmount(p.Dir, syscall.MNT_DETACH)) }()
	p.Configure(config)
	// Space runs out at every point of a build in turn: in staging, in the cache, in the graph.
	failures := 0
	for free := int64(0); free <= 160<<10; free += 4 << 10 {
		p.Remove(".packrat")
		redraw(p, 0)
		build(t, p)
		good := p.Outputs()
		redraw(p, 1)
		want := p.Cold()
		_ = os.WriteFile(p.Path("filler"), make([]byte, 1<<20), 0o666)
		filler, err := os.Stat(p.Path("filler"))
		p.Must(err)
		p.Must(os.Truncate(p.Path("filler"), filler.Size()-free))

		out, code := p.Run(nil, packrat, "build")
		for _, atlas := range []string{"a", "b"} {
			expected := want
			if strings.Contains(out, atlas+"  failed") {
				failures, expected = failures+1, good
				if code != 1 || !strings.Contains(out, "error: dist/"+atlas) || !strings.Contains(out, "no space left") {
					t.Fatalf("exit %d:\n%s", code, out)
				}
			}
			if err := below(p.Outputs(), atlas).Equal(below(expected, atlas)); err != nil {
				t.Fatalf("with %d bytes free: %v\n%s", free, err, out)
			}
		}
		p.Remove("filler")
		if build(t, p); p.Outputs().Equal(want) != nil || len(temporary(p)) > 0 {
			t.Fatalf("with %d bytes free, no recovery: %v, %q", free, p.Outputs().Equal(want), temporary(p))
		}
	}
	if failures == 0 {
		t.Error("the disk was never full")
	}
}

func below(tree testart.Tree, dir string) testart.Tree {
	part := testart.Tree{}
	for name, data := range tree {
		if strings.HasPrefix(name, dir+"/") {
			part[name] = data
		}
	}
	return part
}

func permissions(t *testing.T) {
	p := project(t)
	const nobody = 65534 // root is refused nothing
	root := os.Geteuid() == 0
	run := func(wantCode int, words ...string) {
		t.Helper()
		cmd := p.Command(packrat, "build")
		if root {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
			p.Must(filepath.WalkDir(p.Dir, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) }))
		}
		out, err := cmd.CombinedOutput()
		for _, word := range words {
			if cmd.ProcessState.ExitCode() != wantCode || !strings.Contains(string(out), word) {
				t.Fatalf("want exit %d and %q: %v\n%s", wantCode, word, err, out)
			}
		}
	}
	for _, path := range []string{p.Dir, filepath.Dir(packrat)} {
		p.Must(os.Chmod(filepath.Dir(path), 0o755))
	}
	p.Write("art/a/sub/y.png", testart.PNG(testart.Sprite(3, 3, 1)))
	run(0, "built")
	for path, words := range map[string][]string{
		"art/a/sub":       {"art/a/sub", "permission denied", "b  fresh"},
		"art/a/sub/y.png": {"art/a/sub/y.png", "permission denied"},
		"art/a":           {"art/a", "permission denied"},
	} {
		good := p.Outputs()
		p.Must(os.Chmod(p.Path(path), 0))
		run(1, words...)
		p.Must(os.Chmod(p.Path(path), 0o755))
		p.Must(p.Outputs().Equal(good))
		run(0, "a  fresh")
	}

	good := p.Tree("dist/a")
	redraw(p, 1)
	p.Must(os.Chmod(p.Path("dist/a"), 0o555))
	run(1, "dist/a/", "cannot be written: permission denied", "b  built")
	p.Must(p.Tree("dist/a").Equal(good))
	p.Must(os.Chmod(p.Path("dist/a"), 0o755))

	p.Must(os.Chmod(p.Path(".packrat"), 0))
	run(0, "warning: .packrat cannot be used", "a  built")
	p.Must(os.Chmod(p.Path(".packrat"), 0o755))
	p.WantCold()
}
