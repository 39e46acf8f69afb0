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
		good, revision := p.outputs(), g.atlases["hero"].Revision
		p.write(source("a"), []byte("not a picture"))
		m := g.expect("error")
		p.must(unless(m.Atlas == "hero" && m.File == source("a") && m.Message != "", "heard %s", m.raw))
		late := p.join().heard[0]
		p.must(unless(len(late.Errors) == 1 && late.Atlases[0].Revision == revision, "hello is %s", late.raw))
		p.must(p.outputs().Equal(good))
		p.must(g.holds("hero", p.art))

		p.Log("the old picture is put back")
		p.put("a", p.art["a"])
		m = g.expect("atlas")
		p.must(unless(m.Revision.Revision == revision && len(p.status().Errors) == 0, "heard %s", m.raw))

		p.Log("of two errors one clears, and a save made meanwhile is not lost")
		p.write(source("a"), nil)
		p.write(source("extra"), nil)
		g.expect("error")
		g.expect("error")
		p.save("b")
		p.remove(source("extra"))
		p.must(unless(len(g.expect("hello").Errors) == 1, "want one error left"))
		p.save("a")
		g.sync()
	})
}

func TestAFolderOfBrokenFilesDropsNoClient(t *testing.T) {
	p := newProject(t, "")
	g := p.start()
	for n := range 2 * queuedMessages {
		p.write(fmt.Sprintf("bad/f%dx.png", n), nil)
	}
	p.rename("bad", "art/hero/bad")
	p.must(unless(len(g.until("hello").Errors) > maxAnnounced, "hello lacks the errors"))
	p.remove("art/hero/bad")
	g.until("atlas")
}

func TestAnAtlasThatIsBrokenFromTheStart(t *testing.T) {
	p := newProject(t, "")
	p.write(source("a"), nil)
	g := p.start()
	p.must(unless(len(g.atlases) == 0 && len(g.heard[0].Errors) == 1, "hello is %s", g.heard[0].raw))
	p.save("a")
	g.sync()
}

func TestOutputsArePutBack(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.save("live")
		g.sync()
		good := p.outputs()
		for _, harm := range []func(){
			func() { p.remove("dist/hero/atlas.png") },
			func() { p.write("dist/hero/atlas.json", make([]byte, len(good["hero/atlas.json"]))) },
			func() { p.remove("dist/hero/.atlas.packrat") },
			func() { p.rename("dist/hero", "moved") },
			func() { p.rename("dist", "moved too") },
			func() { p.write("dist/hero/atlas.png", nil) },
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
			have, _ := os.ReadFile(p.path("dist/" + name))
			return unless(string(have) == string(data), "%s is not put back", name)
		})
	}
}

func TestAFileInPlaceOfTheOutputFolder(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.duringBuild(func() { p.save("a") }, func() {
			p.remove("dist/hero")
			p.write("dist/hero", []byte("mine"))
		})
		m := g.until("error")
		p.must(unless(m.File == "dist/hero" && strings.Contains(m.Message, "cannot be written"), "heard %s", m.raw))
		p.must(g.holds("hero", p.art))
		p.awaitFile("dist/hero", "mine")
		p.save("b")
		p.remove("dist/hero")
		g.sync()
	})
}

func TestTheStateFolderIsDeleted(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		for _, lose := range []func(){
			func() { p.rename(".packrat", "trash") },
			func() { p.remove(".packrat/lock"); p.remove(".packrat/daemon.json") },
		} {
			lose()
			p.save("a")
			g.sync()
			p.card()
			lock, err := control.TryLock(p.dir)
			p.must(unless(lock == nil && err == nil, "the project is not locked: %v", err))
		}
		p.save("live")
		g.sync()
		p.rename(".packrat", "more trash")
		p.stop()
		p.must(p.outputs().Equal(p.coldBuild()))
	})
}

func TestADaemonThatLostItsProjectLeavesTheOutputsAlone(t *testing.T) {
	p := newProject(t, "")
	g := p.startStopped()
	second := &project{T: t, Options: p.Options, dir: p.dir, art: p.art}
	p.put("live", p.sprite(30, 5))
	g.sync()
	// Left to run, the first daemon could win the race for the new lock.
	p.clock.Hold(func() {
		p.rename(".packrat", "trash")
		second.start()
	})
	p.runClockUntil(func() error { return p.noticed("taken this project over") })
	p.stop()
	last := p.builds()[len(p.builds())-1]
	p.must(unless(last.Live, "it made the outputs canonical: %+v", last))
	p.must(unless(p.card().URL == second.url, "the new daemon lost its card"))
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
			good := p.outputs()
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
	p.must(unless(len(cleaned.Removed) == 3, "cleaned %+v", cleaned))
	p.command(command.Command{Build: &command.Request{Check: true}})
	p.awaitRest(func() {
		p.configure("[[atlas]]\nroot = 'more'\nout = 'public'")
		g.await("more", p.tile("more"))
	})
	p.must(p.outputs().Equal(nil))

	p.Log("a build sees the config and art as they are this moment")
	p.configure("exclude = 'ui'")
	p.rekey("ui", "")
	p.discard("b")
	built := p.command(command.Command{Build: &command.Request{}}).Build
	p.must(unless(len(built.Atlases) == 1 && built.Atlases[0].Frames == 1, "built %+v", built))
	p.must(p.outputsHold())

	p.must(p.card().Call(p.Context(), "stop", nil, new(struct{})))
	p.awaitGone(".packrat/daemon.json")
}

func TestRefusalsToStart(t *testing.T) {
	p := newProject(t, "")
	p.start()
	refused := func(o Options, want string) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		err := Run(ctx, o)
		p.must(unless(err != nil && strings.Contains(err.Error(), want), "got %v, want %q", err, want))
	}
	refused(p.Options, "already served at "+p.url)

	other := newLoneProject(t, "")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	p.must(err)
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
	p.must(unless(g.atlases["hero"].Revision == before && restart.Status == spec.StatusFresh && restart.Decoded == 0, "after %+v", restart))
	g.sync()
	p.save("a")
	g.sync()
}
