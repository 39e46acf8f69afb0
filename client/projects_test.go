package client_test

import (
	"testing"
	"testing/fstest"

	"github.com/packrat-build/packrat/client"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const refused = "does not serve this game's project"

// built returns a second project like p, with the same art or with one sprite repainted.
func (p *project) built(repainted bool) *project {
	other := newLoneProject(p.T, "")
	if repainted {
		other.save("a", testart.Sprite(16, 16, 90))
	}
	other.serve()
	other.stop()
	return other
}

// playEmbedded is play for a game that has its outputs in its binary, and so lies in no folder of the project.
func (p *project) playEmbedded(url string) *game {
	files := fstest.MapFS{}
	for name, data := range p.Outputs() {
		files["dist/"+name] = &fstest.MapFile{Data: data}
	}
	return p.playFrom(files, "atlas.json", url)
}

func TestAnotherProjectsDaemonIsRefused(t *testing.T) {
	p := newProject(t, "")
	p.serve()
	other, twin := p.built(true), p.built(false)
	for _, g := range []*game{other.play("atlas.json", p.url), other.playEmbedded(p.url), twin.play("atlas.json", p.url)} {
		g.untilProblem(refused)
		if g.Must(g.differs()); g.live.Connected() {
			t.Error("the game is connected")
		}
	}
}

func TestAGameKeepsToItsProjectWhenThePortChangesHands(t *testing.T) {
	p := newProject(t, "")
	twin := p.built(false)
	p.serve()
	g := p.playEmbedded(p.url)
	g.until("the daemon", g.live.Connected)
	p.stop()

	twin.options.Addr = p.options.Addr
	twin.save("a", testart.Sprite(16, 16, 91))
	twin.serve()
	g.untilProblem(refused)
	g.Must(g.differs())
	twin.stop()

	p.save("a", testart.Sprite(16, 16, 92))
	p.serve()
	g.catchUp()
	g.untilNoProblem()
}

func TestAGameWithOlderOutputsCatchesUp(t *testing.T) {
	p := newProject(t, "")
	p.serve()
	p.stop()
	g := p.playEmbedded(p.url)
	p.Remove(".packrat")
	p.save("a", testart.Sprite(16, 16, 93))
	p.serve()
	g.catchUp()
}

func TestAGameWithOnlyFilesIsJudgedByItsFolder(t *testing.T) {
	const levels = "[[files]]\nname = 'levels'\nroot = 'levels'\n"
	p, other := newLoneProject(t, levels), newLoneProject(t, levels)
	for _, each := range []*project{p, other} {
		each.Write("levels/one.txt", []byte("first"))
	}
	p.serve()
	var heard string
	follow := func() *game {
		g := &game{project: p, live: client.Follow(p.url, nil)}
		t.Cleanup(g.live.Close)
		g.live.OnFile("levels", func(f client.File) { heard = string(f.Data) })
		return g
	}
	// The project around this folder has no such group.
	g := follow()
	g.until("the daemon", g.live.Connected)
	p.Write("levels/one.txt", []byte("second"))
	g.until("the file", func() bool { return heard == "second" })

	t.Chdir(other.Dir)
	follow().untilProblem(refused)
}
