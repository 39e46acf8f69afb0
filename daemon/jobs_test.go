//go:build unix

package daemon

import (
	"context"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// slowGroup's program copies its file, unless that says "hang" or a file named hang exists. Then
// it starts a child, notes the child's process ID, and never ends.
const slowGroup = `
[[files]]
root = 'levels'
run = ['sh', '-c', 'if [ -e hang ] || grep -q hang "$0"; then sleep 1000 & echo $! > pid.new; mv pid.new pid; wait; fi; cp "$0" "$1"', '{in}', '{out}']
`

// awaitHang waits for the program to hang, and returns a wait for its child's end.
func (p *project) awaitHang() (awaitEnd func()) {
	p.awaitFile("pid", "\n")
	text := p.Read("pid")
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	p.Must(err)
	return func() {
		p.eventually(func() error {
			stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			return unless(syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z "), "the program's child lives on")
		})
	}
}

func TestASaveNeitherWaitsForSlowWorkNorLetsItFinish(t *testing.T) {
	p := newProject(t, slowGroup)
	p.Write("levels/one.txt", []byte("first"))
	g := p.start()
	p.replace("levels/one.txt", []byte("hang"))
	awaitEnd := p.awaitHang()
	p.save("a")
	g.sync()

	p.replace("levels/one.txt", []byte("second"))
	g.until("file")
	p.awaitFile("dist/levels/one.txt", "second")
	awaitEnd()
}

func TestAHandedOverBuildBlocksNoSaveAndEndsWithItsAsker(t *testing.T) {
	p := newProject(t, slowGroup)
	p.Write("levels/one.txt", []byte("first"))
	g := p.start()
	p.Write("hang", nil)
	ctx, interrupt := context.WithCancel(t.Context())
	ended, card := make(chan error), p.card()
	go func() {
		ended <- card.Call(ctx, "do", command.Command{Build: &command.Request{Force: true}}, new(command.Answer))
	}()
	awaitEnd := p.awaitHang()
	p.save("a")
	g.sync()
	interrupt()
	p.Must(unless(<-ended != nil, "the build ended by itself"))
	awaitEnd()
	p.Remove("hang")
}

func TestAHandedOverBuildCarriesItsFlags(t *testing.T) {
	p := newProject(t, slowGroup)
	p.Write("levels/one.txt", []byte("first"))
	p.start()
	cacheDir := t.TempDir()
	built := p.command(command.Command{Build: &command.Request{Force: true, NoRun: true}, CacheDir: cacheDir}).Build
	p.Must(unless(built.Files[0].Status == spec.StatusFailed && strings.Contains(built.Files[0].Errors.Error(), "--no-run"), "built %+v", built))
	page := spec.Sum(p.Outputs()["hero/atlas.png"]).String()
	p.Must(unless(testart.ReadTree(t, cacheDir)[page[:2]+"/"+page+".blob"] != nil, "the asker's cache lacks the page"))
}
