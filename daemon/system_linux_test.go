package daemon

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// spawn runs the daemon in a process of its own.
func (p *project) spawn() (*game, *os.Process) {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), childConfig+"="+p.Config), os.Stderr
	daemon := testproject.Spawn(p.T, cmd)
	daemon.Until(p.T, "its URL", func() bool { return strings.HasSuffix(daemon.Output(), "\n") })
	p.url = strings.TrimSpace(daemon.Output())
	return p.join(), cmd.Process
}

func TestTheKernelsQueueOverflows(t *testing.T) {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || limit > 100_000 {
		need.Missing(t, "a kernel queue that it can fill, not one of %q events", text)
	}
	p := newProject(t, "")
	p.Write("art/hero/0.txt", nil)
	p.Write("art/hero/1.txt", nil)
	g, process := p.spawn()
	p.Must(process.Signal(syscall.SIGSTOP))
	for n := range 2 * limit { // the kernel merges repeats, so two files take turns
		p.Must(os.Chmod(p.Path(fmt.Sprintf("art/hero/%d.txt", n%2)), 0o644))
	}
	p.save("a")
	p.rename("art/hero/ui", "art/hero/menu")
	p.rekey("ui", "menu")
	p.Must(process.Signal(syscall.SIGCONT))
	g.sync()
	p.save("menu/deep/no")
	g.sync()
}

// survive saves a sprite that there is no room to publish, and then calls mend, which sends no event.
func (g *game) survive(cause string, mend func()) {
	good, shown := g.Outputs(), maps.Clone(g.art)
	g.put("large", g.sprite(100, 100))
	m := g.expect("error")
	g.Must(unless(m.File == "dist/hero/atlas.png" && strings.Contains(m.Message, cause), "heard %s", m.raw))
	g.Must(g.Outputs().Equal(good))
	g.Must(g.holds("hero", shown))
	mend()
	g.sync()
	g.Must(unless(len(g.status().Errors) == 0, "the error stands"))
}

func TestAFileSizeLimit(t *testing.T) {
	p := newProject(t, "")
	g, process := p.spawn()
	var usual unix.Rlimit
	p.Must(unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	p.Must(unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 16 << 10, Max: usual.Max}, nil))
	g.survive("file too large", func() { p.Must(unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, &usual, nil)) })
}

func TestAFullDisk(t *testing.T) {
	p := newProject(t, "")
	p.Must(os.Mkdir(p.Path("dist"), 0o777))
	need.Privilege(t, "mount", unix.Mount("tmpfs", p.Path("dist"), "tmpfs", 0, "size=128k"))
	t.Cleanup(func() { _ = unix.Unmount(p.Path("dist"), unix.MNT_DETACH) })
	p.Write("dist/other/ballast", make([]byte, 96<<10))
	p.start().survive("no space left on device", func() { p.Remove("dist/other/ballast") })
}
