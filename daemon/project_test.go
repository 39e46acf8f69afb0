package daemon

import (
	"context"
	"flag"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testclock"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const patience = 90 * time.Second

// childConfig makes the test binary a daemon for that config file.
const childConfig = "PACKRAT_TEST_SERVE"

func TestMain(m *testing.M) {
	if file := os.Getenv(childConfig); file != "" {
		fmt.Println(Run(context.Background(), Options{Config: file, Addr: "127.0.0.1:0", Ready: func(url string) { fmt.Println(url) }}))
		os.Exit(1)
	}
	keepAlive, writeTimeout, maxDelay = 300*time.Millisecond, 3*time.Second, time.Hour
	_ = flag.Set("test.parallel", "8") // the tests mostly wait; the command line still wins
	m.Run()
}

// art is pictures by frame key.
type art = map[string]*image.NRGBA

// project is a folder with the atlas "hero", and the daemon that serves it once started.
type project struct {
	*testing.T
	*testproject.Project
	Options
	art   art // what hero should hold
	seed  uint64
	url   string
	stop  func()
	clock *testclock.Clock // the daemon's, if it is not the system's

	mu       sync.Mutex
	reports  []spec.Report
	notices  []string
	onReport func() // runs once, inside the next build
}

const heroConfig = "[[atlas]]\nname = 'hero'\nroot = 'art/hero'\nkeys = 'path'\n"

// newProject makes a parallel test's project; settings go at the end of hero's table.
func newProject(t *testing.T, settings string) *project {
	t.Parallel()
	return newLoneProject(t, settings)
}

func newLoneProject(t *testing.T, settings string) *project {
	p := &project{T: t, Project: &testproject.Project{T: t, Dir: t.TempDir()}, art: art{}}
	p.Config, p.Addr = p.Path("packrat.toml"), "127.0.0.1:0"
	p.configure(settings)
	for _, key := range []string{"a", "b", "ui/ok", "ui/deep/no"} {
		p.save(key)
	}
	return p
}

// inBothModes runs a test with file events and with polling.
func inBothModes(t *testing.T, settings string, test func(*project)) {
	t.Parallel()
	for _, mode := range []string{"events", "poll"} {
		t.Run(mode, func(t *testing.T) {
			p := newProject(t, settings)
			p.Poll = mode == "poll"
			test(p)
		})
	}
}

func source(key string) string { return "art/hero/" + key + ".png" }

// replace saves through a temporary file.
func (p *project) replace(rel string, data []byte) {
	p.Write(rel+".tmp", data)
	p.rename(rel+".tmp", rel)
}

func (p *project) rename(from, to string) { p.Must(disk.Rename(p.Path(from), p.Path(to))) }

func (p *project) link(target, rel string) {
	need.Symlink(p, p.Path(target), p.Path(rel))
}

func (p *project) configure(settings string) { p.replace("packrat.toml", []byte(heroConfig+settings)) }

func (p *project) sprite(w, h int) *image.NRGBA {
	p.seed++
	return testart.Sprite(w, h, p.seed)
}

// draw expects a new picture under key, and returns its file.
func (p *project) draw(key string) []byte {
	p.art[key] = p.sprite(12, 9)
	return testart.PNG(p.art[key])
}

func (p *project) save(key string) { p.Write(source(key), p.draw(key)) }

func (p *project) put(key string, m *image.NRGBA) {
	p.art[key] = m
	p.replace(source(key), testart.PNG(m))
}

func (p *project) discard(key string) {
	delete(p.art, key)
	p.Remove(source(key))
}

// rekey expects the frames below one folder under another, or with "" nowhere.
func (p *project) rekey(from, to string) {
	for key, m := range maps.Clone(p.art) {
		if rest, ok := strings.CutPrefix(key, from+"/"); ok {
			if delete(p.art, key); to != "" {
				p.art[to+"/"+rest] = m
			}
		}
	}
}

// launch starts the daemon, and notes what it reports.
func (p *project) launch() *testproject.Daemon {
	o := p.Options
	o.Notice = func(text string) { p.locked(func() { p.notices = append(p.notices, text) }) }
	o.Report = func(r spec.Report) {
		var hook func()
		p.locked(func() {
			p.reports, hook, p.onReport = append(p.reports[max(0, len(p.reports)-999):], r), p.onReport, nil
		})
		if hook != nil {
			hook()
		}
	}
	d := p.Launch(func(ctx context.Context, ready func(string)) error {
		if o.Ready = ready; p.clock != nil {
			return run(ctx, o, p.clock)
		}
		return Run(ctx, o)
	})
	p.stop = d.Stop
	return d
}

func (p *project) attach(d *testproject.Daemon) { p.url, _, _ = strings.Cut(d.Await().String(), "/?") }

// start runs the daemon, and returns a game that has heard hello.
func (p *project) start() *game {
	p.attach(p.launch())
	return p.join()
}

// startStopped is start for a daemon whose clock moves only when the test says so.
func (p *project) startStopped() *game {
	p.clock = new(testclock.Clock)
	return p.start()
}

// awaitTimer waits until the daemon has set a timer that is d away.
func (p *project) awaitTimer(d time.Duration) {
	p.Helper()
	p.eventually(func() error { return unless(p.clock.Waits(d), "the daemon does not wait for %v", d) })
}

func (p *project) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *project) builds() (reports []spec.Report) {
	p.locked(func() { reports = slices.Clone(p.reports) })
	return reports
}

// duringBuild runs do while the daemon is held inside the build that trigger causes.
func (p *project) duringBuild(trigger, do func()) {
	held, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	p.locked(func() { p.onReport = func() { close(held); <-release } })
	trigger()
	select {
	case <-held:
		do()
	case <-time.After(patience):
		p.Fatal("no build")
	}
}

func (p *project) eventually(check func() error) {
	p.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if err := check(); err == nil {
			return
		} else if time.Now().After(deadline) {
			p.Fatal(err)
		}
	}
}

func unless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func (p *project) awaitNotice(part string) {
	p.Helper()
	p.eventually(func() error { return p.noticed(part) })
}

func (p *project) noticed(part string) (err error) {
	p.locked(func() {
		err = unless(strings.Contains(strings.Join(p.notices, "\n"), part), "no notice has %q: %q", part, p.notices)
	})
	return err
}

// seal changes whenever the graph is written, and is nil meanwhile.
func (p *project) seal() (sum []byte) {
	names, _ := filepath.Glob(p.Path(".packrat/graph.*.sum"))
	for _, name := range names {
		sum, _ = os.ReadFile(name)
	}
	return sum
}

// awaitRest runs change and waits for the graph to be written, which happens only once the
// daemon has had nothing to look at for flushDelay.
func (p *project) awaitRest(change func()) {
	p.Helper()
	var before []byte
	p.eventually(func() error { before = p.seal(); return unless(before != nil, "the first build is not recorded") })
	change()
	p.eventually(func() error {
		now := p.seal()
		return unless(now != nil && !slices.Equal(now, before), "the daemon does not come to rest")
	})
}

// outputsHold checks hero's files against the art.
func (p *project) outputsHold() error {
	atlas, err := testart.Load(p.Path("dist/hero/atlas.json"))
	if err != nil {
		return err
	}
	return atlas.Holds(p.art)
}

func (p *project) card() (card *control.Daemon) {
	p.Helper()
	p.eventually(func() error {
		card = control.Find(p.Context(), p.Dir)
		return unless(card != nil, "no daemon is found")
	})
	return card
}

func (p *project) command(c command.Command) (answer command.Answer) {
	p.Helper()
	p.Must(p.card().Call(p.Context(), "do", c, &answer))
	return answer
}

func (p *project) awaitClients(n int) {
	p.Helper()
	card := p.card()
	p.eventually(func() error {
		var status control.Status
		p.Must(card.Call(p.Context(), "status", nil, &status))
		return unless(status.Clients == n, "%d clients, want %d", status.Clients, n)
	})
}
