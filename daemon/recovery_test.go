package daemon

import (
	"context"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestABrokenSpriteIsAnnouncedAndClears(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		good, revision := p.Outputs(), g.atlases["hero"].Revision
		p.Write(source("a"), []byte("not a picture"))
		m := g.expect("error")
		p.Must(unless(m.Atlas == "hero" && m.File == source("a") && m.Message != "", "heard %s", m.raw))
		late := p.join().heard[0]
		p.Must(unless(len(late.Errors) == 1 && late.Atlases[0].Revision == revision, "hello is %s", late.raw))
		p.Must(p.Outputs().Equal(good))
		p.Must(g.holds("hero", p.art))

		p.Log("the old picture is put back")
		p.put("a", p.art["a"])
		m = g.expect("atlas")
		p.Must(unless(m.Revision.Revision == revision && len(p.status().Errors) == 0, "heard %s", m.raw))

		p.Log("of two errors one clears, and a save made meanwhile is not lost")
		p.Write(source("a"), nil)
		p.Write(source("extra"), nil)
		g.expect("error")
		g.expect("error")
		p.save("b")
		p.Remove(source("extra"))
		p.Must(unless(len(g.expect("hello").Errors) == 1, "want one error left"))
		p.save("a")
		g.sync()
	})
}

func TestAFolderOfBrokenFilesDropsNoClient(t *testing.T) {
	p := newProject(t, "")
	g := p.start()
	for n := range 2 * queuedMessages {
		p.Write(fmt.Sprintf("bad/f%dx.png", n), nil)
	}
	p.rename("bad", "art/hero/bad")
	p.Must(unless(len(g.until("hello").Errors) > maxAnnounced, "hello lacks the errors"))
	p.Remove("art/hero/bad")
	g.until("atlas")
}

func TestAnAtlasThatIsBrokenFromTheStart(t *testing.T) {
	p := newProject(t, "")
	p.Write(source("a"), nil)
	g := p.start()
	p.Must(unless(len(g.atlases) == 0 && len(g.heard[0].Errors) == 1, "hello is %s", g.heard[0].raw))
	p.save("a")
	g.sync()
}

func TestOutputsArePutBack(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.save("live")
		g.sync()
		good := p.Outputs()
		for _, harm := range []func(){
			func() { p.Remove("dist/hero/atlas.png") },
			func() { p.Write("dist/hero/atlas.json", make([]byte, len(good["hero/atlas.json"]))) },
			func() { p.Remove("dist/hero/.atlas.packrat") },
			func() { p.rename("dist/hero", "moved") },
			func() { p.rename("dist", "moved too") },
			func() { p.Write("dist/hero/atlas.png", nil) },
		} {
			harm()
			p.awaitOutputs(good)
		}
	})
}

// awaitOutputs reads only the wanted files, as others come and go during a build.
func (p *project) awaitOutputs(want map[string][]byte) {
	p.Helper()
	for name, data := range want {
		p.eventually(func() error {
			have, _ := os.ReadFile(p.Path("dist/" + name))
			return unless(string(have) == string(data), "%s is not put back", name)
		})
	}
}

func TestAFileInPlaceOfTheOutputFolder(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.duringBuild(func() { p.save("a") }, func() {
			p.Remove("dist/hero")
			p.Write("dist/hero", []byte("mine"))
		})
		m := g.until("error")
		p.Must(unless(m.File == "dist/hero" && strings.Contains(m.Message, "cannot be written"), "heard %s", m.raw))
		p.Must(g.holds("hero", p.art))
		p.awaitFile("dist/hero", "mine")
		p.save("b")
		p.Remove("dist/hero")
		g.sync()
	})
}

func TestTheStateFolderIsDeleted(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		for _, lose := range []func(){
			func() { p.rename(".packrat", "trash") },
			func() { p.Remove(".packrat/lock"); p.Remove(".packrat/daemon.json") },
		} {
			lose()
			p.save("a")
			g.sync()
			p.card()
			lock, err := control.TryLock(p.Dir)
			p.Must(unless(lock == nil && err == nil, "the project is not locked: %v", err))
		}
		p.save("live")
		g.sync()
		p.rename(".packrat", "more trash")
		p.stop()
		p.WantCold()
	})
}

func TestADaemonThatLostItsProjectLeavesTheOutputsAlone(t *testing.T) {
	p := newProject(t, "")
	g := p.startStopped()
	second := &project{T: t, Options: p.Options, Project: p.Project, art: p.art}
	p.put("live", p.sprite(30, 5))
	g.sync()
	// Left to run, the first daemon could win the race for the new lock.
	p.clock.Hold(func() {
		p.rename(".packrat", "trash")
		second.start()
	})
	before := len(p.builds())
	p.runClockUntil(func() error { return p.noticed("taken this project over") })
	p.stop()
	p.Must(unless(len(p.builds()) == before, "it built on its way out: %+v", p.builds()[before:]))
	p.Must(unless(p.card().URL == second.url, "the new daemon lost its card"))
}

func TestASmallMemoryBudget(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{"plain": "", "libgdx": "formats = ['libgdx']\nrotate = true\n"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, settings+"max_size = 128\n[serve]\nmemory = '16 KiB'\n[cache]\nmax_size = '16 KiB'")
			for n := range 6 {
				p.put(fmt.Sprintf("large%dx", n), p.sprite(100+n, 60))
			}
			g := p.start()
			p.awaitRest(func() {
				for n := range 6 {
					p.put(fmt.Sprintf("large%dx", n), p.sprite(60, 90))
					g.await("hero", p.art)
				}
			})
			p.Log("the pages are now in no memory, cache or folder")
			good := p.Outputs()
			p.rename(".packrat", "trash")
			p.rename("dist", "more trash")
			p.awaitOutputs(good)
			p.eventually(func() error { return g.holds("hero", p.art) })
		})
	}
}

func TestCommandsAreHandedOver(t *testing.T) {
	p := newProject(t, "")
	g := p.start()
	p.save("a")
	g.sync()
	cleaned := p.command(command.Command{Clean: &command.Selection{}}).Clean
	p.Must(unless(len(cleaned.Removed) == 3, "cleaned %+v", cleaned))
	p.command(command.Command{Build: &command.Request{Check: true}})
	p.awaitRest(func() {
		p.configure("[[atlas]]\nroot = 'more'\nout = 'public'")
		g.await("more", p.tile("more"))
	})
	p.Must(p.Outputs().Equal(nil))

	p.Log("a build sees the config and art as they are this moment")
	p.configure("exclude = 'ui'")
	p.rekey("ui", "")
	p.discard("b")
	built := p.command(command.Command{Build: &command.Request{}}).Build
	p.Must(unless(len(built.Atlases) == 1 && built.Atlases[0].Frames == 1, "built %+v", built))
	p.Must(p.outputsHold())

	p.Must(p.card().Call(p.Context(), "stop", nil, new(struct{})))
	p.awaitGone(".packrat/daemon.json")
}

func TestRefusalsToStart(t *testing.T) {
	p := newProject(t, "")
	p.start()
	refused := func(o Options, want string) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		err := Run(ctx, o)
		p.Must(unless(err != nil && strings.Contains(err.Error(), want), "got %v, want %q", err, want))
	}
	refused(p.Options, "already served at "+p.url)

	other := newLoneProject(t, "")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	p.Must(err)
	defer taken.Close()
	refused(Options{Config: other.Config, Addr: taken.Addr().String()}, "--addr")
	other.configure("padding = -1")
	refused(other.Options, "packrat.toml:5")
}

func TestARestartKeepsTheRevision(t *testing.T) {
	p := newProject(t, "")
	before := p.start().atlases["hero"].Revision
	p.stop()
	g := p.start()
	restart := p.builds()[len(p.builds())-1]
	p.Must(unless(g.atlases["hero"].Revision == before && restart.Status == spec.StatusFresh && restart.Decoded == 0, "after %+v", restart))
	g.sync()
	p.save("a")
	g.sync()
}
