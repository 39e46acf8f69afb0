package client_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io/fs"
	"os"
	"testing"
	"time"

	"github.com/packrat-build/packrat/client"
	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// project is an atlas named "hero" on disk, with its daemon.
type project struct {
	*testing.T
	*testproject.Project
	art     map[string]*image.NRGBA
	options daemon.Options
	url     string
	stop    func()
}

func newProject(t *testing.T, settings string) *project {
	t.Parallel()
	return newLoneProject(t, settings)
}

func newLoneProject(t *testing.T, settings string) *project {
	p := &project{T: t, Project: &testproject.Project{T: t, Dir: t.TempDir()}, art: map[string]*image.NRGBA{}}
	p.options = daemon.Options{Config: p.Path("packrat.toml"), Addr: "127.0.0.1:0"}
	p.configure(settings)
	for i, key := range []string{"a", "b", "c", "d"} {
		p.save(key, testart.Sprite(16, 16, uint64(i)))
	}
	return p
}

func (p *project) configure(settings string) {
	p.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\n" + settings)
}

func (p *project) save(key string, m *image.NRGBA) {
	p.art[key] = m
	p.Write("art/"+key+".png", testart.PNG(m))
}

func (p *project) remove(key string) {
	delete(p.art, key)
	p.Must(os.Remove(p.Path("art/" + key + ".png")))
}

// serve starts the daemon, on the port it had before if it has run.
func (p *project) serve() {
	o := p.options
	d := p.Launch(func(ctx context.Context, ready func(string)) error {
		o.Ready = ready
		return daemon.Run(ctx, o)
	})
	u := d.Await()
	p.url, p.options.Addr, p.stop = u.String(), u.Host, d.Stop
}

// game stands in for an engine: its textures get only the regions that Update reports.
type game struct {
	*project
	atlas    *client.Atlas
	live     *client.Live
	textures []*image.NRGBA
	changes  []client.Change
}

func (p *project) play(manifest, url string) *game {
	return p.playFrom(os.DirFS(p.Dir), manifest, url)
}

func (p *project) playFrom(files fs.FS, manifest, url string) *game {
	atlas, err := client.Load(files, "dist/hero/"+manifest)
	p.Must(err)
	g := &game{project: p, atlas: atlas, live: client.Follow(url, map[string]*client.Atlas{"hero": atlas})}
	p.Cleanup(g.live.Close)
	for _, page := range atlas.Pages() {
		g.textures = append(g.textures, cut(page, page.Bounds()))
	}
	return g
}

func cut(page image.Image, r image.Rectangle) *image.NRGBA {
	m := image.NewNRGBA(image.Rectangle{Max: r.Size()})
	draw.Draw(m, m.Rect, page, r.Min, draw.Src)
	return m
}

func (g *game) update() {
	for _, change := range g.live.Update() {
		g.changes = append(g.changes, change)
		pages := change.Atlas.Pages()
		g.textures = append(g.textures, make([]*image.NRGBA, len(pages))...)[:len(pages)]
		for _, r := range change.Regions {
			if bounds := pages[r.Page].Bounds(); g.textures[r.Page] == nil || g.textures[r.Page].Rect != bounds {
				g.textures[r.Page] = image.NewNRGBA(bounds)
			}
			draw.Draw(g.textures[r.Page], r.Rect, pages[r.Page], r.Rect.Min, draw.Src)
		}
	}
}

func (g *game) until(what string, reached func() bool) {
	g.Helper()
	for deadline := time.Now().Add(time.Minute); !reached(); time.Sleep(time.Millisecond) {
		if g.update(); time.Now().After(deadline) {
			g.Fatalf("still waiting for %s; art: %v; problems: %v", what, g.differs(), g.live.Problems())
		}
	}
}

func (g *game) picture(key string) *image.NRGBA {
	if f, ok := g.atlas.Frame(key); ok {
		return cut(g.textures[f.Page], f.Rect)
	}
	return &image.NRGBA{}
}

func (g *game) differs() error {
	if len(g.atlas.Frames()) != len(g.art) {
		return errors.New("the number of frames differs")
	}
	for key, want := range g.art {
		if !testart.Same(g.picture(key), want) {
			return fmt.Errorf("%s differs", key)
		}
	}
	return nil
}

func (g *game) catchUp() {
	g.Helper()
	g.until("the saved art", func() bool { return g.differs() == nil })
}
