package daemon

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// storedPNG is quicker than testart.PNG, and gives other bytes for the same pixels.
func storedPNG(m image.Image) []byte {
	var b bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression, BufferPool: encoders}).Encode(&b, m); err != nil {
		panic(err)
	}
	return b.Bytes()
}

type encoderPool struct{ pool sync.Pool }

var encoders = new(encoderPool)

func (e *encoderPool) Put(b *png.EncoderBuffer) { e.pool.Put(b) }

func (e *encoderPool) Get() *png.EncoderBuffer {
	b, _ := e.pool.Get().(*png.EncoderBuffer)
	return b
}

func TestWaysOfSavingAFile(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		g.sync()
		p.save("a")
		g.sync()
		p.replace(source("a"), p.draw("a"))
		g.sync()

		p.Log("the same size, with the old time put back")
		info, err := os.Stat(p.Path(source("a")))
		p.Must(err)
		p.save("a")
		p.Must(os.Chtimes(p.Path(source("a")), time.Time{}, info.ModTime()))
		g.sync()

		p.Log("added, renamed, deleted")
		p.save("new")
		g.sync()
		p.rename(source("new"), source("renamed"))
		p.art["renamed"] = p.art["new"]
		delete(p.art, "new")
		g.sync()
		p.discard("renamed")
		g.sync()
	})
}

func TestDeleteThenCreateShowsNoMissingFrame(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.startStopped()
		for _, lose := range []func(){func() { p.Remove(source("a")) }, func() { p.rename(source("a"), source("a")+"~") }} {
			lose()
			p.awaitTimer(saveGrace)
			p.clock.Advance(saveGrace - time.Millisecond)
			p.replace(source("a"), p.draw("a"))
			g.sync()
			g.undisturbed()
		}
		p.discard("a")
		p.awaitTimer(saveGrace)
		p.clock.Advance(saveGrace)
		g.sync()
	})
}

func TestAHalfWrittenFileIsWaitedFor(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.startStopped()
		data := p.draw("a")
		// The whole takes longer than a broken file is tolerated, but it never stands still.
		for part := range 4 {
			p.replace(source("a"), data[:(part+1)*len(data)/5])
			p.awaitTimer(60 * time.Millisecond)
			p.clock.Advance(500 * time.Millisecond)
			p.awaitTimer(200 * time.Millisecond)
		}
		p.replace(source("a"), data)
		g.sync()
		g.undisturbed()
	})
}

func TestFoldersMove(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.rename("art/hero/ui", "art/hero/menu")
		p.rekey("ui", "menu")
		g.sync()
		p.save("menu/deep/no")
		g.sync()

		p.Write("elsewhere/sub/spark.png", p.draw("fx/sub/spark"))
		p.rename("elsewhere", "art/hero/fx")
		g.sync()
		p.save("fx/sub/spark")
		g.sync()

		p.rename("art/hero/fx", "elsewhere")
		p.rekey("fx", "")
		g.sync()
		p.Remove("art/hero/menu")
		p.rekey("menu", "")
		g.sync()
	})
}

func TestTheRootGoesAndComesBack(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.awaitRest(func() {
			p.save("a")
			g.sync()
			// The daemon sees one file go before the rest.
			p.Remove(source("a"))
			time.Sleep(20 * time.Millisecond)
			p.rename("art", "trash")
			m := g.until("error")
			p.Must(unless(m.File == "art/hero" && strings.Contains(m.Message, "not a folder that exists"), "heard %s", m.raw))
		})
		clear(p.art)
		p.save("again")
		g.sync()

		p.Remove("art/hero")
		clear(p.art)
		p.save("at/once")
		g.sync()
		p.save("at/once")
		g.sync()
	})
}

func TestLinks(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		p.Write("library/file.png", p.draw("file"))
		p.link("library/file.png", source("file"))
		p.link("art/hero", "art/hero/ui/loop")
		g := p.start()
		g.sync()
		p.Write("library/file.png", p.draw("file"))
		g.sync()
		p.replace("library/file.png", p.draw("file"))
		g.sync()

		p.Write("library/one/x.png", p.draw("linked/x"))
		p.link("library/one", "library/one/self")
		p.link("library/one", "art/hero/linked")
		g.sync()
		p.Write("library/one/sub/y.png", p.draw("linked/sub/y"))
		g.sync()

		p.Log("the link is pointed elsewhere, and a target goes")
		p.rekey("linked", "")
		p.Write("library/two/x.png", p.draw("linked/x"))
		p.link("library/two", "art/hero/.new")
		p.rename("art/hero/.new", "art/hero/linked")
		g.sync()
		p.Remove("library/file.png")
		delete(p.art, "file")
		g.sync()
		p.Write("library/file.png", p.draw("file"))
		g.sync()
	})
}

func TestABranchSwitchBecomesFewBuilds(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		const files = 2000
		key := func(n int) string { return fmt.Sprintf("set%d/f%dx", n%20, n) }
		branch := func(first int) testart.Tree {
			tree := testart.Tree{}
			for n := first; n < first+files; n++ {
				m := p.sprite(3, 3)
				p.art[key(n)], tree[source(key(n))] = m, storedPNG(m)
			}
			return tree
		}
		branch(0).Write(p, p.Dir)
		g := p.start()
		next, began := branch(files/4), time.Now()
		for n := range files / 4 {
			p.discard(key(n))
		}
		for name, data := range next {
			p.Remove(name)
			p.Write(name, data)
		}
		took := time.Since(began)
		g.sync()
		// A writer that the machine keeps interrupting makes many bursts, not one.
		n := len(p.builds()) - 1
		p.Logf("%d builds for %v of writing", n, took)
		p.Must(unless(n <= 10+int(took/(20*time.Millisecond)), "too many builds"))
	})
}

func TestAChangeDuringTheFirstBuild(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		var ready *testproject.Daemon
		p.duringBuild(func() { ready = p.launch() }, func() {
			p.save("a")
			p.save("new/folder")
			p.discard("b")
		})
		p.attach(ready)
		p.join().sync()
	})
}

func TestSavesRaceTheFirstBuild(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		p.put("large", p.sprite(400, 400))
		ready := p.launch()
		for n := 0; !ready.Ready() && n < 5000; n++ {
			p.save("a")
			time.Sleep(time.Millisecond)
		}
		p.attach(ready)
		p.join().sync()
	})
}

func TestAChangeDuringARebuild(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.duringBuild(func() { p.save("a") }, func() {
			for range 50 {
				p.save("a")
			}
			p.save("new/folder")
			p.discard("b")
		})
		g.sync()
		p.Must(unless(len(p.builds()) < 10, "%d builds", len(p.builds())))
	})
}

func TestTooManyChangesToListAreRescanned(t *testing.T) {
	p := newProject(t, "")
	g := p.start()
	// The loop is held by its own notice, so that changes pile up in the watcher.
	p.duringBuild(func() { p.save("a") }, func() {
		p.configure("[serve]\naddr = '127.0.0.1:1'")
		p.Write("art/hero/0.txt", nil)
		for n := range 40_000 {
			p.rename(fmt.Sprintf("art/hero/%d.txt", n), fmt.Sprintf("art/hero/%d.txt", n+1))
		}
		p.save("b")
		p.configure("formats = ['packrat', 'css']")
	})
	g.sync()
	p.eventually(func() error { _, err := os.Stat(p.Path("dist/hero/atlas.css")); return err })
}

func TestASteadyStreamCannotStarveTheOutput(t *testing.T) {
	t.Parallel()
	for name, save := range map[string]func(p *project, n int){
		"one file": func(p *project, _ int) { p.save("a") },
		"many files": func(p *project, n int) {
			p.replace(source(fmt.Sprintf("f%dx", n%40)), p.draw(fmt.Sprintf("f%dx", n%40)))
		},
		"temporary files that look like art": func(p *project, n int) {
			temporary := source(fmt.Sprintf("temp%dx", n))
			p.Write(temporary, p.draw("a"))
			time.Sleep(5 * time.Millisecond)
			p.rename(temporary, source("a"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, "", func(p *project) {
				g := p.start()
				deadline := time.Now().Add(patience)
				for n := 0; len(p.builds()) < 8; n++ {
					p.Must(unless(time.Now().Before(deadline), "%d builds for %d saves", len(p.builds())-1, n))
					save(p, n)
					time.Sleep(200 * time.Microsecond)
				}
				g.sync()
			})
		})
	}
}

func TestASteadyStreamCannotStarveTheGraph(t *testing.T) {
	usual := maxDelay
	maxDelay = 50 * time.Millisecond
	t.Cleanup(func() { maxDelay = usual })
	p := newLoneProject(t, "")
	p.start()
	p.eventually(func() error {
		p.save("a")
		return unless(p.seal() != nil, "the graph is never written")
	})
}

func TestOwnWritesCauseNoBuild(t *testing.T) {
	inside := "\n[[atlas]]\nname = 'all'\nroot = '.'\ninclude = 'art/**'\nout = 'art/built'\n"
	inBothModes(t, inside, func(p *project) {
		g := p.start()
		p.awaitRest(func() {
			p.replace(source("a"), p.draw("a"))
			g.sync()
		})
		p.Must(unless(len(p.builds()) == 4, "want two builds of each atlas: %+v", p.builds()))
	})
}

func TestTheSamePixelsSavedAgainTellNobody(t *testing.T) {
	p := newProject(t, "")
	g := p.start()
	p.awaitRest(func() { p.replace(source("a"), storedPNG(p.art["a"])) })
	p.put("b", p.sprite(12, 9))
	m := g.expect("atlas")
	p.Must(unless(slices.Equal(m.Changed, []string{"b"}), "heard %s", m.raw))
}
