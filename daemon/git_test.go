package daemon

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func (p *project) git(args ...string) string {
	p.Helper()
	cmd := exec.Command(need.Program(p, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	p.must(unless(err == nil, "git %s: %v\n%s", args, err, out))
	return string(out)
}

func TestABranchSwitchLeavesCommittedOutputsAlone(t *testing.T) {
	t.Parallel()
	// git writes files in the order of their names, so outputs come before the art or after it.
	for _, out := range []string{"all", "dist"} {
		t.Run(out, func(t *testing.T) {
			p := newProject(t, fmt.Sprintf("out = '%s'", out))
			commit := func() {
				p.start()
				p.stop()
				p.git("add", "-A")
				p.git("commit", "-qm", "art")
			}
			p.git("init", "-qb", "main")
			commit()
			p.git("checkout", "-qb", "more")
			p.put("large", p.sprite(40, 30))
			commit()
			p.git("checkout", "-q", "main")
			p.remove(".packrat") // so that only the disk has the other branch's outputs
			g := p.start()
			p.awaitRest(func() {
				p.git("checkout", "-q", "more")
				g.await("hero", p.art)
			})
			p.must(unless(p.git("status", "--short") == "", "the tree is dirty: %s", p.git("status", "--short")))
		})
	}
}

func TestACanonicalResultInTheCacheIsTaken(t *testing.T) {
	p := newProject(t, "")
	p.fill(12)
	g := p.start()
	p.command(command.Command{Build: &command.Request{}})
	canonical, removed := p.outputs(), p.art["s3x"]
	p.discard("s3x")
	p.put("other", p.sprite(25, 25))
	g.sync()
	p.discard("other")
	p.put("s3x", removed)
	p.awaitOutputs(canonical)
}

func TestWhatAColdBuildWouldReadReachesTheDaemon(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		p.must(os.Mkdir(p.path("one"), 0o777))
		p.link("one", "dist")
		g := p.start()

		p.Log("a ledger beside a sprite comes and goes")
		picture := p.art["ui/ok"]
		delete(p.art, "ui/ok")
		p.write("art/hero/ui/.other.packrat", fmt.Appendf(nil, "%s  ok.png\n", spec.Sum(testart.PNG(picture))))
		g.sync()
		p.art["ui/ok"] = picture
		p.remove("art/hero/ui/.other.packrat")
		g.sync()

		p.Log("out leads elsewhere, to a file of the user's")
		p.write("two/hero/atlas.json", []byte("mine"))
		p.link("two", "next")
		p.rename("next", "dist")
		p.eventually(p.outputsHold)
		p.awaitFile("two/hero/atlas.json.orig", "mine")
	})
}

func TestASourceInAnInnerOutputFolderIsNoticed(t *testing.T) {
	inBothModes(t, "out = 'art/hero/built'", func(p *project) {
		g := p.start()
		p.write("art/hero/built/mine.png", testart.PNG(p.sprite(3, 3)))
		g.until("error")
	})
}

func TestTheDaemonIsFoundByAnotherSpellingOfItsPath(t *testing.T) {
	p := newProject(t, "")
	p.start()
	other := t.TempDir()
	// Letter case and short names do the same on other systems.
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has bind mounts")
	}
	need.Privilege(t, "mount", exec.Command("mount", "--bind", p.dir, other).Run())
	defer func() { p.must(exec.Command("umount", other).Run()) }()
	p.must(unless(control.Find(t.Context(), other) != nil, "no daemon is found"))
}
