package daemon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func (g *game) nextFile() (change spec.FileChange) {
	g.Helper()
	g.Must(json.Unmarshal(g.until("file").raw, &change))
	return change
}

func TestFilesAreAnnouncedAndServed(t *testing.T) {
	inBothModes(t, "[[files]]\nroot = 'levels'\n[[index]]\nfile = 'dist/index.json'", func(p *project) {
		p.Write("levels/world/one.json", []byte("1"))
		g := p.start()
		hello := p.status().Files
		p.Must(unless(len(hello) == 1 && hello[0].Group == "levels" && hello[0].Path == "world/one.json", "hello lists %+v", hello))

		p.replace("levels/world/one.json", []byte("2"))
		change := g.nextFile()
		p.Must(unless(string(p.get(change.URL).body) == "2" && string(p.get("/files/levels/world/one.json").body) == "2", "heard %+v", change))
		p.Must(unless(string(p.Outputs()["levels/world/one.json"]) == "2", "the message came before the file"))

		p.Write("levels/two.json", nil)
		p.awaitFile("dist/index.json", "levels/two.json")
		g.nextFile()
		p.Remove("levels/two.json")
		change = g.nextFile()
		p.Must(unless(change.Removed && change.URL == "" && change.Path == "two.json", "heard %+v", change))

		p.Log("an output in a subfolder is put back")
		p.Remove("dist/levels/world/one.json")
		p.awaitFile("dist/levels/world/one.json", "2")

		p.Log("a whole folder of files drops no client")
		for n := range 2 * queuedMessages {
			p.Write(fmt.Sprintf("many/%d.txt", n), nil)
		}
		p.rename("many", "levels/many")
		g.until("hello")
	})
}

func TestAFileThatIsEmptyInTheMiddleOfASaveIsNotAnnounced(t *testing.T) {
	inBothModes(t, "[[files]]\nroot = 'levels'", func(p *project) {
		p.Write("levels/old.json", []byte("1"))
		g := p.startStopped()
		for _, name := range []string{"old.json", "new.json"} {
			p.Write("levels/"+name, nil)
			p.awaitTimer(saveGrace)
			p.clock.Advance(saveGrace - time.Millisecond)
			p.Write("levels/"+name, []byte("2"))
			change := g.nextFile()
			p.Must(unless(change.Path == name && string(p.get(change.URL).body) == "2", "heard %+v", change))
		}

		p.Log("one that stays empty is meant so")
		p.Write("levels/old.json", nil)
		p.awaitTimer(saveGrace)
		p.clock.Advance(saveGrace)
		r := p.get(g.nextFile().URL)
		p.Must(unless(r.status == http.StatusOK && len(r.body) == 0, "got %d %q", r.status, r.body))
	})
}

func TestASavedFileIsStillServedAfterTheNextSave(t *testing.T) {
	p := newProject(t, "[[files]]\nroot = 'levels'")
	p.Write("levels/one.json", []byte("at first"))
	g := p.start()
	var urls []string
	for n := range 3 {
		p.replace("levels/one.json", fmt.Append(nil, n))
		urls = append(urls, g.nextFile().URL)
	}
	for n, url := range urls {
		r := p.get(url)
		p.Must(unless(string(r.body) == fmt.Sprint(n), "save %d gives %d %q", n, r.status, r.body))
	}
}

func TestAFileIsServedHoweverOftenOthersAreSaved(t *testing.T) {
	p := newProject(t, "[[files]]\nroot = 'levels'")
	p.Write("levels/old.json", []byte("old"))
	g := p.start()
	url := p.status().Files[0].URL
	var first string
	for n := range keptRevisions + 2 {
		p.replace("levels/new.json", fmt.Append(nil, n))
		first = cmp.Or(first, g.nextFile().URL)
	}
	p.Must(unless(string(p.get(url).body) == "old", "the file that stayed is not served"))
	p.Must(unless(p.get(first).status == http.StatusNotFound, "a file of long ago is served"))
}

// A save in such a group does not look at the other outputs itself.
func TestDamageBesideASaveInALargeGroupIsMended(t *testing.T) {
	p := newProject(t, "[[files]]\nroot = 'levels'")
	for n := range 600 {
		p.Write(fmt.Sprintf("levels/%d.txt", n), fmt.Append(nil, n))
	}
	g := p.start()
	p.Write("dist/levels/1.txt", []byte("x"))
	p.Remove("dist/levels/2.txt")
	p.replace("levels/3.txt", []byte("saved"))
	change := g.nextFile()
	p.Must(unless(change.Path == "3.txt" && string(p.get(change.URL).body) == "saved", "heard %+v", change))
	p.awaitFile("dist/levels/1.txt", "1")
	p.awaitFile("dist/levels/2.txt", "2")
	p.awaitNotice("dist/levels/1.txt was changed after packrat wrote it")
}

func TestASaveFlowsDownAChain(t *testing.T) {
	inBothModes(t, "", func(p *project) {
		p.Configure("[[files]]\nroot = 'art/hero'\nout = 'made'\nimage = 'webp'\n[[atlas]]\nname = 'hero'\nroot = 'made'\nkeys = 'path'")
		g := p.start()
		g.sync()
		p.save("ui/ok")
		g.sync()
		p.discard("b")
		g.sync()
	})
}

func TestALargeFileIsServedFromTheDisk(t *testing.T) {
	p := newProject(t, "[[files]]\nroot = 'films'")
	film := append(make([]byte, 33<<20), "the end"...)
	p.Write("films/intro.webm", film)
	p.start()
	r := p.get(p.status().Files[0].URL, "Range", "bytes=-7")
	p.Must(unless(string(r.body) == "the end" && r.header.Get("Content-Type") == "video/webm", "got %d %q", r.status, r.body))
}

func TestSlowEncodingsFollowTheMessage(t *testing.T) {
	p := newProject(t, "image = ['bc7', 'png8']")
	p.fill(12)
	g := p.startStopped()
	before := p.Outputs()
	p.put("a", p.sprite(12, 9))
	m := g.expect("atlas")
	p.Must(unless(m.Published != nil && !*m.Published && len(m.Patches) > 0, "heard %s", m.raw))
	p.Must(g.holds("hero", p.art)) // games get lossless pages
	p.Must(p.Outputs().Equal(before))

	p.awaitTimer(encodeDelay)
	p.clock.Advance(encodeDelay)
	published := g.expect("published")
	p.Must(unless(published.Revision.Revision == m.Revision.Revision && p.status().Atlases[0].Published == nil, "heard %s", published.raw))
	p.WantCold()

	p.Log("a clean exit finishes what is put off")
	p.put("new", p.sprite(20, 9))
	g.expect("atlas")
	p.stop()
	p.WantCold()
}

func TestTheLastGoodOutputsAreServedFromTheStart(t *testing.T) {
	p := newProject(t, "")
	revision := p.start().atlases["hero"].Revision
	p.stop()
	p.Remove(".packrat")
	p.Write(source("a"), []byte("broken"))
	g := p.start()
	p.Must(unless(g.atlases["hero"].Revision == revision && len(g.heard[0].Errors) == 1, "hello is %s", g.heard[0].raw))
	p.Must(g.holds("hero", p.art))
	p.save("a")
	g.sync()
}

func TestRenumberedKeysAreAnnounced(t *testing.T) {
	p := newProject(t, "")
	p.Configure("[[atlas]]\nroot = 'art/hero'")
	for n := range 3 {
		p.Write(source(fmt.Sprint("digit_", n)), testart.PNG(p.sprite(5, 7)))
	}
	g := p.start()
	p.Remove(source("digit_1"))
	var update spec.Update
	p.Must(json.Unmarshal(g.expect("atlas").raw, &update))
	want := []spec.Repointed{{Key: "digit_0001", Was: source("digit_1"), Now: source("digit_2")}}
	p.Must(unless(slices.Equal(update.Repointed, want) && strings.Join(update.Sources.Removed, " ") == source("digit_1"), "heard %+v", update))
}
