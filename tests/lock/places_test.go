package lock_test

import (
	"bytes"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestOneAddedSpriteChangesOnePage(t *testing.T) {
	for _, settings := range []string{"", "rotate = true\nhashed_names = true", "image = 'png8'", "scales = [1, 0.5]\nextrude = 1\nalign = 4"} {
		p := newProject(t, "max_size = 128\n"+settings, 160)
		if strings.Contains(settings, "png8") {
			p.art = nil
		}
		before, outputs := p.places(), p.Outputs()
		p.Write("art/new.png", testart.PNG(testart.Sprite(9, 9, 0)))
		if p.art != nil {
			p.art["new"] = testart.Sprite(9, 9, 0)
		}
		report := p.rebuild()
		p.wantStill(before)
		changed := 0
		for name, data := range p.Outputs() {
			if strings.HasSuffix(name, ".png") && !strings.Contains(name, "@") && !bytes.Equal(data, outputs[name]) {
				changed++
			}
		}
		decoded, after := 1, p.places()
		if strings.Contains(settings, "png8") { // which stores no sprite, so its page is drawn from the sources
			for _, at := range before {
				if at.page == after["new"].page {
					decoded++
				}
			}
		}
		if changed != 1 || report.Pages < 4 || report.Decoded != decoded {
			t.Errorf("%s: %d of %d pages changed, and %d files were decoded", settings, changed, report.Pages, report.Decoded)
		}
	}
}

func TestARepaintLeavesTheLockAlone(t *testing.T) {
	p := newProject(t, "", 10)
	p.draw("a", 12, 12)
	p.draw("b", 12, 12)
	p.rebuild()
	lock := p.Read(lockFile)
	p.draw("a", 12, 12)
	p.rebuild()
	p.put("a", p.art["b"])
	if p.rebuild(); !bytes.Equal(p.Read(lockFile), lock) {
		t.Errorf("the lock is now\n%s", p.Read(lockFile))
	}
}

func TestDuplicatesJoinAndPart(t *testing.T) {
	p := newProject(t, "", 10)
	p.put("a", p.art["s3x"])
	p.put("b", p.art["s3x"])
	p.rebuild()
	before := p.places()
	if before["a"] != before["s3x"] || before["b"] != before["s3x"] {
		t.Fatalf("the copies lie at %v", before)
	}
	p.draw("a", p.art["a"].Rect.Dx(), p.art["a"].Rect.Dy())
	p.rebuild()
	p.wantStill(before, "a")
}

func TestASpriteThatStillFitsStays(t *testing.T) {
	p := newProject(t, "", 30)
	before := p.places()
	size := p.art["s5x"].Rect.Size()
	p.draw("s5x", size.X-2, size.Y-1)
	p.draw("s99x", size.X, size.Y) // just what would fit in its place
	p.draw("s6x", 40, 40)
	p.discard("s7x")
	p.rebuild()
	p.wantStill(before, "s5x", "s6x")
	if was, now := before["s5x"].rect, p.places()["s5x"].rect; now.X != was.X || now.Y != was.Y {
		t.Errorf("the smaller sprite has moved from %v to %v", was, now)
	}
}

func TestPicturesKeepTheirPlacesUnderOtherNames(t *testing.T) {
	frames := func(sides ...int) (all []*image.NRGBA) {
		for _, side := range sides {
			all = append(all, testart.Pad(testart.Sprite(side, side, uint64(side)), 0, 0, 30-side, 30-side))
		}
		return all
	}
	asFiles := func(pattern string) func(*project, []*image.NRGBA) {
		return func(p *project, all []*image.NRGBA) {
			for i, m := range all {
				p.Write(fmt.Sprintf(pattern, i), testart.PNG(m))
			}
		}
	}
	asAseprite := func(p *project, all []*image.NRGBA) {
		p.Write("art/run.ase", testart.Aseprite{Width: 30, Height: 30, Frames: len(all), Layers: []testart.Layer{{Name: "a", Cels: all}}}.Bytes())
	}
	numberedByWidth := func(p *project, all []*image.NRGBA) {
		for _, m := range all {
			p.Write(fmt.Sprintf("art/run_%d.png", bytes.Count(m.Pix[:120], []byte{0, 0, 0, 0})), testart.PNG(m))
		}
	}
	files := asFiles("art/run_%d.png")
	for name, c := range map[string][2]func(*project, []*image.NRGBA){
		"keys are renumbered":  {numberedByWidth, numberedByWidth},
		"files are renumbered": {files, files},
		"a folder is renamed":  {files, asFiles("art/moved/dash_%d.png")},
		"frames in one file":   {asAseprite, asAseprite},
	} {
		for _, later := range [][]*image.NRGBA{frames(20, 9, 12, 25, 17, 14), frames(20, 25, 17, 14), frames(20, 12, 25, 14)} {
			p := newProject(t, "", 1)
			p.art = nil
			p.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\n")
			bySide := func(write func(*project, []*image.NRGBA), all []*image.NRGBA) map[int]place {
				p.Remove("art")
				write(p, all)
				p.rebuild()
				places := map[int]place{}
				for _, at := range p.places() {
					places[at.rect.Width] = at
				}
				return places
			}
			before := bySide(c[0], frames(20, 12, 25, 17, 14))
			for side, now := range bySide(c[1], later) {
				if was, had := before[side]; had && now != was {
					t.Errorf("%s, to %d frames: the picture of %d pixels has moved from %v to %v", name, len(later), side, was, now)
				}
			}
		}
	}
}

func TestWhenAnAtlasIsPackedAfresh(t *testing.T) {
	for want, change := range map[string]func(*project){
		"more area": func(p *project) {
			for i := range 20 {
				p.discard(fmt.Sprintf("big%dx", i))
			}
		},
		"page settings": func(p *project) { p.Configure(hero + "multipack = false\nmax_size = 1000\npadding = 1") },
		"no room":       func(p *project) { p.draw("wide", 1000, 500) },
	} {
		p := newProject(t, "multipack = false\nmax_size = 1000", 1)
		for i := range 24 {
			p.draw(fmt.Sprintf("big%dx", i), 130+i, 140-i)
		}
		p.Must(testproject.Errors(p.Try(command.Request{Repack: true})))
		change(p)
		if said := p.rebuild().Repacked; !strings.Contains(said, want) {
			t.Errorf("the build says %q, want %q", said, want)
		}
		fresh := p.Clone(t.TempDir())
		fresh.Remove(lockFile)
		p.Must(fresh.BuildWithoutState().Equal(p.Outputs()))
		if said := p.Build()["hero"].Repacked; said != "" {
			t.Errorf("the next build says %q", said)
		}
	}
}

func TestARepackAndAMissingLockGiveAFreshLayout(t *testing.T) {
	p := newProject(t, "", 20)
	p.draw("new", 40, 40)
	p.rebuild()
	kept, lock := p.Outputs(), p.Read(lockFile)
	p.Must(testproject.Errors(p.Try(command.Request{Force: true})))
	p.Must(p.Outputs().Equal(kept))
	p.Must(testproject.Errors(p.Try(command.Request{Repack: true, Atlases: []string{"hero"}})))
	fresh := p.Outputs()
	if fresh.Equal(kept) == nil {
		t.Fatal("the repack changed nothing")
	}
	p.Remove(lockFile)
	p.wantCheck(spec.StatusFresh)
	p.Write(lockFile, lock)
	p.wantCheck(spec.StatusStale)
	p.rebuild()
	p.Must(p.Outputs().Equal(kept))
	p.Remove(lockFile)
	p.rebuild()
	p.Must(p.Outputs().Equal(fresh))
}
