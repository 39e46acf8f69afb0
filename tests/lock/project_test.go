// Package lock_test checks what packrat.lock promises, through whole builds and real git.
package lock_test

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const (
	lockFile = "packrat.lock"
	hero     = "[[atlas]]\nname = 'hero'\nroot = 'art'\nkeys = 'path'\n"
)

// project has the atlas "hero", and knows the pictures that it should hold.
type project struct {
	*testproject.Project
	t    *testing.T
	art  map[string]*image.NRGBA
	seed uint64
}

// newProject builds so many sprites of assorted sizes. settings go at the end of hero's table.
func newProject(t *testing.T, settings string, sprites int) *project {
	p := &project{Project: testproject.New(t, t.TempDir(), hero+settings, nil), t: t, art: map[string]*image.NRGBA{}}
	for i := range sprites {
		p.draw(fmt.Sprintf("s%dx", i), 8+i*7%23, 8+i*5%19)
	}
	p.Build()
	return p
}

func (p *project) draw(name string, w, h int) {
	p.seed++
	p.put(name, testart.Sprite(w, h, p.seed))
}

func (p *project) put(name string, m *image.NRGBA) {
	p.art[name] = m
	p.Write("art/"+name+".png", testart.PNG(m))
}

func (p *project) discard(name string) {
	delete(p.art, name)
	p.Remove("art/" + name + ".png")
}

// place is where a manifest has a frame.
type place struct {
	page    int
	rect    spec.Rect
	rotated bool
}

func (p *project) places() map[string]place {
	places := map[string]place{}
	for _, f := range p.Atlas("hero").Frames {
		places[f.Key] = place{f.Page, f.Frame, f.Rotated}
	}
	return places
}

// rebuild builds, and checks all that holds after any build: the frames are their sources, a second build
// changes nothing, and a clone gets the same bytes. It returns hero's report.
func (p *project) rebuild() spec.Report {
	p.t.Helper()
	report := p.Build()["hero"]
	if p.art != nil {
		p.Must(p.Atlas("hero").Holds(p.art))
	}
	lock, clone := p.Read(lockFile), p.Clone(p.t.TempDir())
	p.Must(clone.BuildWithoutState().Equal(p.Outputs()))
	if !bytes.Equal(clone.Read(lockFile), lock) {
		p.t.Fatalf("a clone turns the lock\n%s\ninto\n%s", lock, clone.Read(lockFile))
	}
	p.wantCheck(spec.StatusFresh)
	return report
}

func (p *project) wantCheck(status string) {
	p.t.Helper()
	if o := p.Try(command.Request{Check: true}); o.Atlases[0].Status != status || len(o.Removed) > 0 {
		p.t.Fatalf("the check should say %s, and says %+v", status, o)
	}
}

// wantStill fails if a frame has left an earlier place, unless it is one of the movers.
func (p *project) wantStill(before map[string]place, movers ...string) {
	p.t.Helper()
	for key, now := range p.places() {
		if was, had := before[key]; had && now != was && !slices.Contains(movers, key) {
			p.t.Fatalf("%s has moved from %v to %v", key, was, now)
		}
	}
}

func (p *project) editLock(old, now string) {
	p.t.Helper()
	if !bytes.Contains(p.Read(lockFile), []byte(old)) {
		p.t.Fatalf("the lock lacks %q", old)
	}
	p.Write(lockFile, bytes.Replace(p.Read(lockFile), []byte(old), []byte(now), 1))
}
