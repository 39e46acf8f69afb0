package daemon

import (
	"image"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const levels = "\n[[atlas]]\neach = 'art/levels/*'\n"

// tile saves the one sprite of an atlas in dir, and returns what that atlas should hold.
func (p *project) tile(dir string) art {
	m := p.sprite(8, 8)
	p.Write(dir+"/tile.png", testart.PNG(m))
	return art{"tile": m}
}

func (p *project) awaitFile(rel, text string) {
	p.Helper()
	p.eventually(func() error {
		data, err := os.ReadFile(p.Path(rel))
		return unless(err == nil && strings.Contains(string(data), text), "%s holds %q (%v), want %q", rel, data, err, text)
	})
}

func (p *project) awaitGone(rel string) {
	p.Helper()
	p.eventually(func() error {
		_, err := os.Lstat(p.Path(rel))
		return unless(os.IsNotExist(err), "%s is still there", rel)
	})
}

func TestTheConfigReloads(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		want := p.tile("more")
		p.Configure(heroConfig + "exclude = 'ui'\n[[atlas]]\nroot = 'more'\n")
		p.rekey("ui", "")
		g.sync()
		g.await("more", want)
		g.await("more", p.tile("more"))

		p.Log("an excluded folder is watched once it is let in again")
		p.Remove("art/hero/ui/deep")
		p.save("ui/ok")
		p.configure("")
		p.Must(unless(g.until("removed").Atlas == "more", "another atlas went"))
		p.awaitGone("dist/more")
		g.sync()
		p.save("ui/ok")
		g.sync()

		p.configure("out = 'public'\n[serve]\naddr = '127.0.0.1:0'")
		p.awaitFile("public/atlas.json", "ui/ok")
		p.awaitGone("dist/hero")
		p.awaitNotice("takes effect when the daemon is started again")
	})
}

func TestABrokenConfigLeavesTheLastGoodOne(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		g := p.start()
		p.configure("pading = 3\n")
		m := g.expect("error")
		p.Must(unless(m.Atlas == "" && m.File == "packrat.toml" && m.Line == 5 && strings.Contains(m.Message, "pading"), "heard %s", m.raw))
		p.awaitNotice("packrat.toml:5")
		p.save("a")
		g.sync()
		p.Must(unless(len(p.status().Errors) == 1, "the error does not stand: %+v", p.status()))

		p.Remove("packrat.toml")
		p.Must(unless(g.until("error").Line == 0, "the missing file is not reported"))
		g.expect("hello")
		p.configure("")
		m = g.expect("hello")
		p.Must(unless(len(m.Errors) == 0 && len(m.Atlases) == 1, "heard %s", m.raw))
	})
}

func TestALinkedConfigReloads(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		p.Write("shared/real.toml", []byte(heroConfig))
		p.Remove("packrat.toml")
		p.link("shared/real.toml", "packrat.toml")
		g := p.start()
		p.replace("shared/real.toml", []byte(heroConfig+"exclude = 'ui'"))
		p.rekey("ui", "")
		g.sync()
	})
}

func TestEachFollowsItsFolders(t *testing.T) {
	inBothModes(t, levels, func(p *project) {
		want := p.tile("art/levels/cave")
		g := p.start()
		g.await("cave", want)
		g.await("sea", p.tile("art/levels/sea"))
		want = p.tile("art/levels/sea")
		g.await("sea", want)

		p.rename("art/levels/sea", "art/levels/lake")
		p.Must(unless(g.until("removed").Atlas == "sea", "another atlas went"))
		g.await("lake", want)
		p.Remove("art/levels/cave")
		p.Must(unless(g.until("removed").Atlas == "cave", "another atlas went"))
		p.awaitGone("dist/sea")
		p.awaitGone("dist/cave")
		p.Must(unless(p.get("/atlas/cave/atlas.json").status == 404, "a removed atlas is served"))
		g.await("cave", p.tile("art/levels/cave"))
	})
}

func TestEachFoldersThatComeBackAtOnceDisturbNobody(t *testing.T) {
	inBothModes(t, levels, func(p *project) {
		p.tile("art/levels/cave")
		g := p.startStopped()
		for dir, wait := range map[string]time.Duration{"art/levels/cave": folderGrace, "art/levels": 60 * time.Millisecond} {
			p.rename(dir, "away")
			// If the move arrives in two batches, the second look waits out the grace of a failure.
			const failureGrace = 700 * time.Millisecond
			p.eventually(func() error {
				return unless(p.clock.Waits(wait) || p.clock.Waits(failureGrace), "the daemon does not wait for %s", dir)
			})
			p.clock.Advance(wait - time.Millisecond)
			p.rename("away", dir)
			if p.Poll {
				// The parent may look the same at two polls. Then only a timer would find the folder, and the clock stands.
				p.Write("art/levels/"+wait.String()+".txt", nil)
			}
			g.await("cave", p.tile("art/levels/cave"))
			g.undisturbed()
			p.clock.Advance(time.Minute)
		}

		p.Log("after a long absence, the parent is made before its folders")
		p.rename("art/levels", "away")
		p.eventually(func() error {
			p.clock.Advance(100 * time.Millisecond)
			return unless(len(p.status().Errors) > 0, "no error is told")
		})
		p.Must(unless(strings.Contains(g.expect("error").Message, "does not exist"), "heard %+v", g.heard))
		g.heard = nil
		p.clock.Advance(time.Minute)
		p.Must(os.Mkdir(p.Path("art/levels"), 0o777))
		p.awaitTimer(folderGrace)
		p.clock.Advance(folderGrace - time.Millisecond)
		p.rename("away/cave", "art/levels/cave")
		g.await("cave", p.tile("art/levels/cave"))
		g.undisturbed()
	})
}

func TestASheetFollowsItsImage(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		paint := func(file string) {
			sheet := p.sprite(16, 8)
			for i, key := range []string{"coin_0000", "coin_0001"} {
				p.art[key] = testart.Pad(sheet.SubImage(image.Rect(8*i, 0, 8*i+8, 8)).(*image.NRGBA), 0, 0, 0, 0)
			}
			p.Write(file, testart.PNG(sheet))
		}
		point := func(texture string) {
			p.Write("art/hero/coin.atlas", []byte(`{"format":1,"kind":"atlas","texture":"`+texture+`","grid":{"frameWidth":8,"frameHeight":8}}`))
		}
		p.configure("trim = false")
		paint("art/hero/coin.png")
		point("coin.png")
		g := p.start()
		g.sync()
		paint("art/hero/coin.png")
		g.sync()

		p.Log("an image outside the root, which does not exist yet")
		point("../sheets/coin.png")
		p.Remove("art/hero/coin.png")
		g.until("error")
		for range 2 {
			paint("art/sheets/coin.png")
			g.sync()
		}
	})
}

func TestATemplateIsAnInput(t *testing.T) {
	inBothModes(t, "[[atlas.template]]\nsource = 'tools/list.tmpl'\nfile = 'list.txt'\n", func(p *project) {
		p.Write("tools/list.tmpl", []byte("{{len .Frames}} frames"))
		g := p.start()
		p.awaitFile("dist/hero/list.txt", "4 frames")
		p.replace("tools/list.tmpl", []byte("{{len .Frames}} images"))
		p.awaitFile("dist/hero/list.txt", "4 images")
		p.eventually(func() error {
			data, _ := p.fetch("/atlas/hero/list.txt")
			return unless(string(data) == "4 images", "served %q", data)
		})
		p.Write("tools/list.tmpl", []byte("{{len"))
		p.Must(unless(g.expect("error").File == "tools/list.tmpl", "heard %s", g.heard[len(g.heard)-1].raw))
		p.Write("tools/list.tmpl", []byte("mended"))
		g.expect("atlas")
		p.awaitFile("dist/hero/list.txt", "mended")
	})
}

func TestScalesAndMapsAreVariants(t *testing.T) {
	inBothModes(t, "maps = ['_n']\nscales = [1, 2]\nscale_filter = 'nearest'", func(p *project) {
		p.Write(source("a_n"), testart.PNG(p.sprite(12, 9)))
		g := p.start()
		normal := p.sprite(12, 9)
		p.replace(source("a_n"), testart.PNG(normal))
		m := g.expect("atlas")
		p.Must(unless(len(m.Variants) == 3 && slices.Equal(m.Changed, []string{"a"}), "heard %s", m.raw))
		g.sync()
		for _, v := range m.Variants {
			atlas, err := p.load(v.Sheet)
			p.Must(err)
			want, got := map[string]*image.NRGBA{"": p.art["a"], "_n": normal}[v.Map], atlas.Cut["a"]
			scale := int(v.Scale)
			p.Must(unless(got.Rect.Size() == want.Rect.Size().Mul(scale) && got.At(5*scale, 3*scale) == want.At(5, 3), "the variant %v %q is wrong", v.Scale, v.Map))
		}
		hello := p.status().Atlases[0]
		p.Must(unless(len(hello.Variants) == 3 && hello.Variants[0].Patches == nil && hello.Patches == nil, "hello has %+v", hello))
	})
}

// The atlas is dismissed while its job still runs, so it keeps its follower.
func TestATemplateIsStillAnInputOfAnAtlasThatLeftAndCameBack(t *testing.T) {
	const template = "[[atlas.template]]\nsource = 'tools/list.tmpl'\nfile = 'list.txt'\n"
	const marker = "[[atlas]]\nroot = 'art/marker'\n"
	p := newProject(t, template+"[[atlas]]\nroot = 'art/other'\n")
	p.Write("tools/list.tmpl", []byte("first"))
	p.tile("art/other")
	p.tile("art/marker")
	p.startStopped()
	p.command(command.Command{Build: &command.Request{}}) // the loop has heard of the template by now
	reload := func(config string) {
		p.replace("packrat.toml", []byte(config))
		p.awaitTimer(configSettle)
		p.clock.Advance(configSettle)
	}
	p.duringBuild(func() { p.put("a", p.sprite(12, 9)) }, func() {
		reload("[[atlas]]\nroot = 'art/other'\n")
		p.awaitTimer(folderGrace)
		p.clock.Advance(folderGrace)
		reload(heroConfig + template + marker)
		p.eventually(func() error { return unless(p.get("/atlas/marker/atlas.json").status == http.StatusOK, "no reload") })
	})
	p.command(command.Command{Build: &command.Request{}}) // hero's waiting jobs run before this
	p.replace("tools/list.tmpl", []byte("second"))
	p.awaitFile("dist/hero/list.txt", "second")
}
