package daemon

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestAskersCatchUpFromAnyCursor(t *testing.T) {
	t.Parallel()
	for seed, settings := range []string{"", "image = 'webp'", "rotate = true\nformats = ['libgdx']", "compression = 'best'\nhashed_names = true"} {
		t.Run(settings, func(t *testing.T) {
			p := newProject(t, "max_size = 48\n"+settings)
			g := p.start()
			askers := []*asker{p.asks("want=hero"), p.asks("want=hero"), p.asks("")}
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			var undo art
			for step := range 60 {
				key := fmt.Sprint("k", r.IntN(8))
				switch old := p.art[key]; {
				case step == 40:
					p.stop()
					p.save("a")
					g = p.start()
				case old == nil || r.IntN(8) == 0:
					p.put(key, p.sprite(4+r.IntN(36), 4+r.IntN(20)))
				case r.IntN(8) == 0:
					p.discard(key)
				case undo[key] != nil && r.IntN(2) == 0:
					p.put(key, undo[key])
				default:
					undo = art{key: old}
					p.put(key, p.sprite(old.Rect.Dx(), old.Rect.Dy()))
				}
				g.await("hero", p.art)
				for i, a := range askers {
					if r.IntN(1+4*i) == 0 {
						a.ask(0)
						a.Must(a.holds())
					}
				}
			}
		})
	}
}

func TestARepaintIsOnePatchAndMissedOnesAreChained(t *testing.T) {
	p := newProject(t, "")
	p.start()
	running, paused := p.asks("want=hero"), p.asks("want=hero")
	running.wantNoNews()
	for _, key := range []string{"a", "b", "a"} {
		p.put(key, p.sprite(12, 9))
		running.until(running.holds)
		if change := running.last.Atlases[0]; change.Manifest != "" || len(change.Images) != 1 || change.Images[0].Whole {
			t.Errorf("a repaint gave %+v", change)
		}
	}
	if images := paused.ask(0).Atlases[0].Images; len(images) != 3 || images[0].Whole {
		t.Errorf("three repaints gave %+v", images)
	}
	paused.Must(paused.holds())

	for range keptRevisions + 2 {
		p.put("a", p.sprite(12, 9))
		running.until(running.holds)
	}
	if images := paused.ask(0).Atlases[0].Images; len(images) != 1 || !images[0].Whole {
		t.Errorf("repaints whose patches are gone gave %+v", images)
	}
	paused.Must(paused.holds())
}

func TestAnUnknownCursorGetsEverything(t *testing.T) {
	p := newProject(t, "")
	other := newLoneProject(t, "")
	p.start()
	other.start()
	a, theirs := p.asks("want=hero"), other.asks("want=hero").cursor
	good := a.cursor
	for _, cursor := range []string{"", "nonsense", "%FF%00", good[:len(good)-4], good + "AAAA", good[4:], theirs, good + "&again=hero"} {
		a.cursor = cursor
		if answer := a.ask(60); len(answer.Atlases) != 1 || answer.Atlases[0].Manifest == "" || !answer.Atlases[0].Images[0].Whole || answer.Cursor != good {
			t.Errorf("%q got %+v", cursor, answer)
		}
	}
	if r := p.get("/follow?guessed&since=" + theirs); r.status != http.StatusMisdirectedRequest {
		t.Errorf("another project's game got %d", r.status)
	}
	if r := p.get("/follow?guessed&wait=0.01&since=" + good); r.status != http.StatusOK || !bytes.Contains(r.body, []byte(good)) {
		t.Errorf("the project's own game got %d %s", r.status, r.body)
	}
	for _, query := range []string{"wait=-1", "wait=NaN", "age=soon", "format=pixi"} {
		name, _, _ := strings.Cut(query, "=")
		if r := p.get("/follow?" + query); r.status != http.StatusBadRequest || !bytes.Contains(r.body, []byte(name)) {
			t.Errorf("%s got %d %s", query, r.status, r.body)
		}
	}
}

func TestProblemsAreAlwaysComplete(t *testing.T) {
	p := newProject(t, "")
	p.start()
	a := p.asks("want=hero&want=villain")
	a.untilProblem(`no atlas named \"villain\"`)
	p.replace(source("a"), []byte("no picture"))
	a.untilProblem(`"file":"art/hero/a.png"`)
	if a.wantNoNews(); len(a.last.Problems) != 2 {
		t.Errorf("the next answer has %+v", a.last.Problems)
	}
	p.put("a", p.art["a"])
	p.configure("[[atlas]]\nname = 'villain'\nroot = 'art/hero/ui'\n")
	a.until(func() error { return unless(len(a.last.Problems) == 0, "%+v stand", a.last.Problems) })
}

func TestWantsChooseAScale(t *testing.T) {
	p := newProject(t, "scales = [1, 0.5]\nmaps = ['_n']\nhashed_names = 'all'\nformats = ['packrat', 'pixi']\n"+
		"[[atlas]]\nname = 'ui'\nroot = 'art/hero/ui'\n")
	p.start()
	p.link("dist", "linked")
	for want, half := range map[string]bool{
		"hero": false, "hero@1": false, "hero@0.5": true, "hero@0.50000001": true, "hero@0.25": false,
		"hero/atlas.json": false, "./atlas@0.5x.json": true, `dist\hero\atlas@0.5x.pixi.json`: true, "hero/atlas@0.5x.0123456789ab.json": true,
		p.Path("dist/hero/atlas@0.5x.json"): true, p.Path("linked/hero/atlas.json"): false,
	} {
		a := p.asks("want=" + url.QueryEscape(want))
		if len(a.last.Atlases) != 1 {
			t.Fatalf("%s got %+v", want, a.last)
		}
		change := a.last.Atlases[0]
		if change.Atlas != "hero" || change.Want != want || bytes.Contains(a.manifest, []byte(`"scale": 0.5`)) != half || len(change.Images) != 1 || len(change.Maps["_n"]) != 1 {
			t.Errorf("%s got %+v", want, change)
		}
	}
	for want, problem := range map[string]string{
		"./atlas.json": "any of 2 atlases", "ero/atlas.json": "not among", "/dist/hero/atlas.json": "not among", "files:hero": "no atlas",
	} {
		a := p.asks("want=" + url.QueryEscape(want))
		if len(a.last.Atlases) > 0 || !strings.Contains(fmt.Sprint(a.last.Problems), problem) {
			t.Errorf("%s got %+v", want, a.last)
		}
	}
	if r := p.get("/follow?want="+url.QueryEscape(p.Path("dist/hero/atlas.json")), "Origin", "http://localhost"); !bytes.Contains(r.body, []byte("not among")) {
		t.Errorf("a web page learnt where the project lies: %s", r.body)
	}
}

func TestLibGDXGetsWhatWouldBeOnDisk(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{
		"formats = ['libgdx']\nfilenames.libgdx = 'hero.atlas'",
		"formats = ['libgdx', 'libgdx-legacy']\nfilenames.libgdx-legacy = 'hero.atlas'\nimage = ['astc', 'png']",
	} {
		t.Run(settings, func(t *testing.T) {
			p := newProject(t, "rotate = true\nmax_size = [32, 64]\n"+settings)
			p.put("long", p.sprite(50, 5))
			p.start()
			a := p.asks("want=./hero.atlas&format=libgdx")
			sameAsDisk := func() error {
				page, err := testart.Decode(p.Read("dist/hero/atlas.png"))
				p.Must(err)
				return unless(bytes.Equal(a.manifest, p.Read("dist/hero/hero.atlas")) && testart.Same(page, a.pages[0]), "the game differs from the outputs")
			}
			if p.Must(sameAsDisk()); !bytes.Contains(a.manifest, []byte("rotate: true")) {
				t.Fatal("no frame is turned")
			}
			for _, height := range []int{5, 5, 7} {
				isRepaint := height == p.art["long"].Rect.Dy()
				p.put("long", p.sprite(50, height))
				if change := a.ask(60).Atlases[0]; isRepaint && (change.Manifest != "" || change.Images[0].Whole) {
					t.Errorf("a repaint gave %+v", change)
				}
				p.eventually(sameAsDisk)
			}
			p.configure("")
			p.asks("want=hero&format=libgdx").untilProblem("not written for libGDX")
		})
	}
}

func TestAJPEGPageComesAsPNG(t *testing.T) {
	p := newProject(t, "image = 'jpeg'")
	p.start()
	a := p.asks("want=hero")
	before := a.pages[0]
	p.put("a", p.sprite(12, 9))
	if images := a.ask(60).Atlases[0].Images; !images[0].Whole || testart.Same(before, a.pages[0]) || before.Rect != a.pages[0].Rect {
		t.Errorf("a save gave %+v", images)
	}
}

func TestAskersHearOfFiles(t *testing.T) {
	p := newProject(t, "[[files]]\nname = 'levels'\nroot = 'levels'\nhashed_names = true\n")
	for _, name := range []string{"one", "two", "three", "still"} {
		p.Write("levels/"+name+".txt", []byte(name))
	}
	p.start()
	a, paused := p.asks("want=levels"), p.asks("want=levels&age=0")
	a.wantPaths("one.txt still.txt three.txt two.txt")
	paused.wantPaths("")
	p.asks("want=levels&age=3600").wantPaths(a.paths())
	p.replace("levels/one.txt", []byte("second"))
	a.until(func() error { return unless(a.files["one.txt"] == "second", "the game has %v", a.files) })
	a.wantPaths("one.txt")
	p.Remove("levels/two.txt")
	a.ask(60)
	a.wantPaths("-two.txt")
	behind := paused.cursor
	paused.ask(0)
	paused.wantPaths("one.txt -two.txt")

	p.stop()
	p.start()
	a.wantNoNews()
	p.stop()
	p.Remove("levels/three.txt")
	p.Write("levels/one.txt", []byte("while away"))
	p.Build()
	p.start()
	a.ask(0)
	a.wantPaths("one.txt -three.txt")
	paused.cursor = behind
	paused.ask(0)
	paused.wantPaths("one.txt still.txt -three.txt -two.txt")

	config := p.Read("packrat.toml")
	p.configure("")
	paused.untilProblem("no such group")
	p.Remove("levels/one.txt")
	p.replace("packrat.toml", config)
	for _, game := range []*asker{a, paused} {
		game.until(func() error { return unless(len(game.files) == 1, "the game has %v", game.files) })
	}

	p.stop()
	p.Remove(".packrat")
	p.start()
	if a.ask(0); fmt.Sprint(a.last.Complete) != "[levels]" {
		t.Errorf("with nothing known of the cursor, the answer is %+v", a.last)
	}
}

func TestAJournalTellsWhatChangedSinceAGameBeganToLoad(t *testing.T) {
	j := newJournal()
	j.began = j.began.Add(-patience)
	j.note([]spec.FileChange{{File: spec.File{Path: "one.txt", URL: "/blob/1"}}})
	saved := j.changes["one.txt"].at
	if files, known := j.since("", saved.Add(-1)); !known || len(files) != 1 {
		t.Errorf("a game from before the save gets %v, %v", files, known)
	}
	if files, known := j.since("", saved.Add(1)); !known || len(files) != 0 {
		t.Errorf("a game from after the save gets %v, %v", files, known)
	}
}

func TestStatusCountsGamesAndNotTools(t *testing.T) {
	p := newProject(t, "")
	p.start()
	p.stall("/ws?tool")
	p.stall("/events?tool")
	cursor := p.asks("").cursor
	waiting := []interface{ Close() error }{p.stall("/follow?since=" + cursor), p.stall("/follow?since=" + cursor)}
	p.awaitClients(3)
	for _, conn := range waiting {
		p.Must(conn.Close())
	}
	p.awaitClients(1)
}
