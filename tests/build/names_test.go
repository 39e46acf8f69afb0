package build_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestFrameNames(t *testing.T) {
	for _, c := range []struct {
		name, keys string
		files      []string // in the order their frames are listed
		frames     string   // key|name|index
		animations string
		warning    string
	}{
		{"numeric order, and the bare name apart", "", []string{"run.png", "run_1.png", "run_2.png", "run_10.png"},
			"run|run|0 run_0000|run|0 run_0001|run|1 run_0002|run|2", "run=run_0000,run_0001,run_0002 run.png=run", `keys = "path"`},
		{"bare numbers in a folder", "", []string{"ui/ok.png", "walk/1.png", "walk/2.png"},
			"ui/ok|ui/ok|0 walk_0000|walk|0 walk_0001|walk|1", "ui/ok=ui/ok walk=walk_0000,walk_0001", ""},
		{"bare numbers in the root", "", []string{"0.png", "1.png"}, "a_0000|a|0 a_0001|a|1", "a=a_0000,a_0001", ""},
		{"a number with no sibling", "", []string{"boss2.png"}, "boss2|boss2|0", "boss2=boss2", ""},
		{"every separator", "", []string{"a-1.png", "a-2.png", "b.1.png", "b.2.png", "c 1.png", "c 2.png", "d1.png", "d2.png"},
			"a_0000|a|0 a_0001|a|1 b_0000|b|0 b_0001|b|1 c_0000|c|0 c_0001|c|1 d_0000|d|0 d_0001|d|1",
			"a=a_0000,a_0001 b=b_0000,b_0001 c=c_0000,c_0001 d=d_0000,d_0001", ""},
		{"tied numbers", "", []string{"bolt01.png", "bolt02.png", "bolt1.png", "bolt2.png"},
			"bolt01_0000|bolt01|0 bolt01_0001|bolt01|1 bolt1_0000|bolt1|0 bolt1_0001|bolt1|1", "bolt01=bolt01_0000,bolt01_0001 bolt1=bolt1_0000,bolt1_0001", ""},
		{"numbers past 64 bits", `keys = "path"`, []string{"n9.png", "n99999999999999999999.png", "n100000000000000000000.png"},
			"n9|n|0 n99999999999999999999|n|1 n100000000000000000000|n|2", "n=n9,n99999999999999999999,n100000000000000000000", ""},
		{"keys by path", `keys = "path"`, []string{"gold/2.png", "gold/16.png"}, "gold/2|gold|0 gold/16|gold|1", "gold=gold/2,gold/16", ""},
		{"keys by file name", `keys = "filename"`, []string{"a.jpg", "a.png"}, "a.jpg|a|0 a.png|a|0", "a=a.jpg a.png=a.png", ""},
		{"no animations", `animations = "none"`, []string{"r_1.png", "r_10.png", "r_2.png"}, "r_1|r_1|0 r_10|r_10|0 r_2|r_2|0", "r_1=r_1 r_10=r_10 r_2=r_2", ""},
		{"folders", `animations = "folders"`, []string{"hit/a2.png", "hit/a10.png", "hit/b.png", "logo.png"},
			"hit_0000|hit|0 hit_0001|hit|1 hit_0002|hit|2 logo|logo|0", "hit=hit_0000,hit_0001,hit_0002 logo=logo", ""},
		{"decomposed accents, upper-case endings, brackets", "", []string{"cafe\u0301.PNG", "ui [old]/{x}.png"},
			"café|café|0 ui [old]/{x}|ui [old]/{x}|0", "café=café ui [old]/{x}=ui [old]/{x}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			art := testart.Tree{"._junk.png": nil, "Thumbs.db": nil, ".DS_Store": nil, "__MACOSX/x.png": nil}
			for i, file := range c.files {
				art[file] = png(3, 3, uint64(i))
			}
			p := project(t, c.keys, art)
			warnings := p.Build()["a"].Warnings.Error()
			if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" || strings.Contains(warnings, "\n") {
				t.Errorf("warnings: %q", warnings)
			}
			a := p.Atlas("a")
			var frames, animations []string
			for i, f := range a.Frames {
				frames = append(frames, fmt.Sprintf("%s|%s|%d", f.Key, f.Name, f.Index))
				if !testart.Same(a.Cut[f.Key], testart.Sprite(3, 3, uint64(i))) {
					t.Errorf("%s is not %s", f.Key, c.files[i])
				}
			}
			for _, an := range a.Animations {
				animations = append(animations, an.Name+"="+strings.Join(an.Frames, ","))
			}
			if got := strings.Join(frames, " "); got != c.frames {
				t.Errorf("frames: %s", got)
			}
			if got := strings.Join(animations, " "); got != c.animations {
				t.Errorf("animations: %s", got)
			}
		})
	}
}

func TestNamesDifferingOnlyInCaseAreTwoFrames(t *testing.T) {
	art := pictures{"Hero": testart.Sprite(4, 4, 1), "hero": testart.Sprite(4, 4, 2)}
	p := project(t, "", files(art))
	if len(p.Tree("art")) == 1 {
		need.Missing(t, "a file system that heeds letter case")
	}
	p.Build()
	must(t, p.Atlas("a").Holds(art))
}

func TestTransparentFrameStays(t *testing.T) {
	art := []*image.NRGBA{testart.Sprite(8, 6, 0), image.NewNRGBA(image.Rect(0, 0, 8, 6)), testart.Sprite(8, 6, 2)}
	a := built(t, "", files(pictures{"blink_0": art[0], "blink_1": art[1], "blink_2": art[2]}))
	must(t, a.Holds(pictures{"blink_0000": art[0], "blink_0001": art[1], "blink_0002": art[2]}))
	if r := a.Frames[1].Frame; animation(a, "blink") != "blink_0000 blink_0001 blink_0002" || r.Width != 1 || r.Height != 1 {
		t.Errorf("%s, %+v", animation(a, "blink"), a.Frames[1])
	}
}

func TestAnimationRules(t *testing.T) {
	p := project(t, `
[[atlas.animation]]
match = "p*"
fps = 18
loop = false
next = "idle"
[[atlas.animation]]
name = "combo"
frames = ["punch_0001", "idle", "punch_0001"]
next = "nowhere"
[[atlas.animation]]
match = "kick"
fps = 1`, testart.Tree{"punch_1.png": png(3, 3, 1), "punch_2.png": png(3, 3, 2), "idle.png": png(3, 3, 3)})
	o := p.Try(request{})
	a := p.Atlas("a")
	if punch := a.Animations[2]; punch.FPS != 18 || *punch.Loop || punch.Next != "idle" || animation(a, "combo") != "punch_0001 idle punch_0001" {
		t.Errorf("%+v", a.Animations)
	}
	if !strings.Contains(o.Atlases[0].Warnings.Error(), `next = "nowhere"`) || !strings.Contains(o.Warnings.Error(), `packrat.toml:14: the animation rule "kick"`) {
		t.Errorf("%v\n%v", o.Atlases[0].Warnings, o.Warnings)
	}
}
