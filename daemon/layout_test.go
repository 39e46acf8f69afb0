package daemon

import (
	"bytes"
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// fill adds n sprites of assorted sizes.
func (p *project) fill(n int) {
	for i := range n {
		p.put(fmt.Sprintf("s%dx", i), p.sprite(4+i*7%23, 4+i*5%19))
	}
}

func (g *game) places() map[string]spec.Frame {
	atlas, err := g.load(g.atlases["hero"].Sheet)
	g.Must(err)
	places := map[string]spec.Frame{}
	for _, f := range atlas.Frames {
		places[f.Key] = f
	}
	return places
}

func TestASaveMovesNoOtherSprite(t *testing.T) {
	p := newProject(t, "rotate = true\nmax_size = 160")
	p.fill(40)
	g := p.start()
	for _, step := range []struct {
		key, list string
		w, h      int
	}{
		{"first", "added", 20, 10}, {"s3x", "changed", 40, 33}, {"s7x", "removed", 0, 0}, {"s9x", "changed", 2, 2},
		{"a page of its own", "added", 150, 150}, {"s0x", "removed", 0, 0}, {"last", "added", 5, 60},
	} {
		before := g.places()
		if step.w == 0 {
			p.discard(step.key)
		} else {
			p.put(step.key, p.sprite(step.w, step.h))
		}
		m := g.expect("atlas")
		lists := map[string][]string{"added": m.Added, "changed": m.Changed, "removed": m.Removed}
		p.Must(unless(slices.Equal(lists[step.list], []string{step.key}) && len(m.Added)+len(m.Changed)+len(m.Removed)+len(m.Moved) == 1, "heard %s", m.raw))
		p.Must(p.outputsHold()) // on disk before the message
		for key, now := range g.places() {
			p.Must(unless(key == step.key || now == before[key], "%s moved when %s was %s", key, step.key, step.list))
		}
	}
}

func TestAFrameInsertedInAnAnimationMovesNoPicture(t *testing.T) {
	p := newProject(t, "")
	p.Configure("[[atlas]]\nroot = 'art/hero'")
	for _, n := range []int{1, 3, 4, 5} {
		p.save(fmt.Sprint("run_", n))
	}
	g := p.start()
	before := g.places()
	p.put("run_2", p.sprite(12, 9))
	g.expect("atlas")
	for now, was := range map[string]string{"run_0000": "run_0000", "run_0002": "run_0001", "run_0004": "run_0003", "a": "a"} {
		p.Must(unless(g.places()[now].Frame == before[was].Frame, "the picture that was %s moved", was))
	}
}

func TestTheDaemonsOutputsAreABuilds(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"plain": "", "best": "compression = 'best'", "bc7": "image = ['bc7', 'png']", "libgdx": "formats = ['libgdx', 'packrat']\nscales = [1, 0.5]",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, settings)
			p.fill(20)
			g := p.start()
			p.put("new", p.sprite(31, 17))
			p.put("a", p.sprite(20, 20))
			g.sync()
			check := p.command(command.Command{Build: &command.Request{Check: true}}).Build
			p.Must(unless(check.Atlases[0].Status == spec.StatusFresh, "the check says %+v", check))
			p.WantCold()
			outputs, lock := p.Outputs(), p.Read("packrat.lock")
			p.stop()
			p.Must(p.Outputs().Equal(outputs))
			p.Must(unless(bytes.Equal(p.Read("packrat.lock"), lock), "stopping changed the lock"))
		})
	}
}

func TestTheDaemonFollowsTheLock(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		p.fill(20)
		g := p.start()
		p.put("new", p.sprite(31, 17))
		g.sync()
		kept, lock := p.Outputs(), p.Read("packrat.lock")
		p.Log("a repack is handed over")
		p.command(command.Command{Build: &command.Request{Repack: true}})
		p.Must(unless(len(g.expect("atlas").Moved) > 0, "games are not told what moved"))
		fresh := p.Outputs()
		p.Log("the old lock comes back")
		p.replace("packrat.lock", lock)
		p.awaitOutputs(kept)
		p.Log("it is damaged, and then deleted")
		p.replace("packrat.lock", append(slices.Clone(lock), "rubbish\n"...))
		p.Must(unless(g.until("error").File == "packrat.lock", "the error does not name the lock"))
		p.Remove("packrat.lock")
		p.awaitOutputs(fresh)
		p.awaitFile("packrat.lock", "new.png")
	})
}

func TestExitBuildsTheTargetsThatWereAddedJustBefore(t *testing.T) {
	p := newProject(t, "")
	p.startStopped()
	p.Write("art/levels/one.txt", []byte("one"))
	p.configure("[[files]]\nroot = 'art/levels'\n[[index]]\nfile = 'dist/index.json'\n")
	p.stop()
	outputs := p.Outputs()
	p.Must(unless(outputs["levels/one.txt"] != nil && outputs["index.json"] != nil, "the new targets were not built"))
	p.Must(outputs.Equal(p.Cold()))
}

// textures is the pages that a game holds, by scale and map.
type textures map[string][]*image.NRGBA

func sheets(r spec.Revision) map[string]spec.Sheet {
	all := map[string]spec.Sheet{"main": r.Sheet}
	for _, v := range r.Variants {
		all[fmt.Sprint(v.Scale, v.Map)] = v.Sheet
	}
	return all
}

func (p *project) picture(url string) *image.NRGBA {
	data, err := p.fetch(url)
	p.Must(err)
	m, err := testart.Decode(data)
	p.Must(err)
	return m
}

// follow moves held to r, and checks that wherever there are patches they give r's pages to the
// byte. It returns the number of sheets that had any.
func (p *project) follow(held textures, r spec.Revision) (patched int) {
	p.Helper()
	for name, sheet := range sheets(r) {
		var pages []*image.NRGBA
		for _, url := range sheet.Pages {
			pages = append(pages, p.picture(url))
		}
		if len(sheet.Patches) > 0 {
			patched++
			p.Must(unless(len(held[name]) == len(pages), "%s has patches for pages that the game lacks", name))
			for _, patch := range sheet.Patches {
				m, page := p.picture(patch.URL), held[name][patch.Page]
				p.Must(unless(m.Rect.Add(image.Pt(patch.X, patch.Y)).In(page.Rect), "%+v leaves its page", patch))
				for y := range m.Rect.Dy() {
					copy(page.Pix[page.PixOffset(patch.X, patch.Y+y):], m.Pix[y*m.Stride:][:4*m.Rect.Dx()])
				}
			}
			for i, page := range pages {
				p.Must(unless(page.Rect == held[name][i].Rect && bytes.Equal(page.Pix, held[name][i].Pix), "page %d of %s differs once patched", i, name))
			}
		}
		held[name] = pages
	}
	return patched
}

func TestOldPagesPlusPatchesEqualNewPages(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"plain":    "",
		"rotation": "rotate = true\npadding = 0\nmax_size = 80",
		"extrude":  "rotate = true\nextrude = 2\nborder = 1",
		"bleed":    "alpha = 'bleed'\npadding = 5\nextrude = 1\nrotate = true",
		"libgdx":   "formats = ['libgdx']\nrotate = true\nmax_size = 80",
		"best":     "compression = 'best'\nmax_size = 80",
		"webp":     "image = 'webp'\nrotate = true",
		"scales":   "scales = [1, 0.5]\npower_of_two = true",
		"grid":     "layout = 'grid'",
	} {
		t.Run(name, func(t *testing.T) {
			edits := 40
			if testing.Short() {
				edits = 12
			}
			p := newProject(t, settings)
			p.fill(24)
			g := p.start()
			random, held, patched := rand.New(rand.NewPCG(uint64(len(settings)), 0)), textures{}, 0
			p.follow(held, g.atlases["hero"])
			for n := range edits {
				keys := slices.Sorted(maps.Keys(p.art))
				key, fresh := keys[random.IntN(len(keys))], p.sprite(2+random.IntN(22), 2+random.IntN(22))
				switch random.IntN(10) {
				case 0:
					p.discard(key)
				case 1:
					p.put(fmt.Sprintf("copy%dx", n), p.art[key])
				case 2, 3:
					p.put(fmt.Sprintf("new%dx", n), fresh)
				case 4, 5:
					p.put(key, testart.Pad(fresh, random.IntN(3), 1, 0, random.IntN(3)))
				default:
					m := p.sprite(p.art[key].Rect.Dx(), p.art[key].Rect.Dy())
					m.Pix[m.PixOffset(1, 0)+3] = 0
					p.put(key, m)
				}
				patched += min(1, p.follow(held, g.until("atlas").Revision))
				if name != "grid" { // whose frames are as large as its cells
					p.Must(g.holds("hero", p.art))
				}
				if n == edits/2 {
					p.command(command.Command{Build: &command.Request{Repack: true}})
					for now := p.status().Atlases[0]; g.atlases["hero"].Revision != now.Revision; {
						p.follow(held, g.until("atlas").Revision)
					}
				}
			}
			p.Must(unless(patched > edits/3, "only %d of %d edits came with patches", patched, edits))
		})
	}
}

func TestPatchesHoldAcrossConfigChanges(t *testing.T) {
	p := newProject(t, "maps = ['_a', '_n']")
	p.fill(24)
	p.Write(source("a_n"), testart.PNG(p.sprite(12, 9)))
	g := p.start()
	held := textures{}
	p.follow(held, g.atlases["hero"])
	for _, settings := range []string{
		"", "formats = ['libgdx']\nrotate = true", "formats = ['libgdx']\nrotate = true\nalpha = 'clear'", "rotate = true", "formats = ['libgdx']\nrotate = true",
	} {
		p.duringBuild(func() { p.configure("maps = ['_n', '_s']\n" + settings) }, func() {})
		p.put("s1x", p.sprite(11, 9))
		for g.holds("hero", p.art) != nil {
			p.follow(held, g.expect("atlas").Revision)
		}
	}
}

func TestLossyPagesHaveNoPatches(t *testing.T) {
	p := newProject(t, "image = 'jpeg'")
	p.fill(10)
	g := p.start()
	p.put("a", p.sprite(12, 9))
	m := g.expect("atlas")
	p.Must(unless(m.Patches == nil && p.get(m.Pages[0]).header.Get("Content-Type") == "image/jpeg", "heard %s", m.raw))
}
