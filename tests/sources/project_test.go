// Package sources_test builds each kind of source and page through the whole pipeline, from files
// on disk to files on disk.
package sources_test

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestMain(m *testing.M) { testproject.Main(m) }

type pictures = map[string]*image.NRGBA

// project has one atlas, "hero", which is built from art/ into out/.
type project struct{ *testproject.Project }

// newProject takes the rest of the atlas's table, and files relative to the project.
func newProject(t *testing.T, config string, files testart.Tree) project {
	t.Helper()
	p := project{testproject.New(t, t.TempDir(), "", files)}
	p.configure(config)
	return p
}

func (p project) configure(config string) {
	p.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\nout = 'out'\n" + config)
}

// attempt is one run of `packrat build`: it knows only what earlier runs left on disk.
func (p project) attempt() spec.Report {
	p.T.Helper()
	o := p.Try(command.Request{})
	if len(o.Errors) > 0 || len(o.Atlases) != 1 {
		p.T.Fatalf("the build gave %+v", o)
	}
	return o.Atlases[0]
}

func (p project) build() spec.Report {
	p.T.Helper()
	report := p.attempt()
	p.Must(report.Errors.Err())
	return report
}

func (p project) outputs() testart.Tree {
	p.T.Helper()
	tree := p.Tree("out")
	delete(tree, ".atlas.packrat")
	return tree
}

func (p project) atlas(manifest string) *testart.Atlas {
	p.T.Helper()
	a, err := testart.Load(p.Path("out/" + manifest))
	p.Must(err)
	return a
}

// holds builds, and fails unless the atlas has exactly these pictures.
func (p project) holds(want pictures) *testart.Atlas {
	p.T.Helper()
	p.build()
	a := p.atlas("atlas.json")
	p.Must(a.Holds(want))
	return a
}

// wantProblems takes, for each problem in turn, its "file:line" or file, a space, and a part of its message.
func wantProblems(t *testing.T, got spec.Problems, want ...string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("the problems are %q, want %q", got, want)
	}
	for i, p := range got {
		place := p.File
		if p.Line > 0 {
			place += fmt.Sprint(":", p.Line)
		}
		if at, part, _ := strings.Cut(want[i], " "); at != place || !strings.Contains(p.Message, part) {
			t.Errorf("got %q, want %q", p, want[i])
		}
	}
}

func wantJSON(t *testing.T, value any, want string) {
	t.Helper()
	if got, err := json.Marshal(value); err != nil || string(got) != want {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
}

func frame(t *testing.T, a *testart.Atlas, key string) spec.Frame {
	t.Helper()
	for _, f := range a.Frames {
		if f.Key == key {
			return f
		}
	}
	t.Fatalf("there is no frame %q", key)
	return spec.Frame{}
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t *testing.T, data []byte) *image.NRGBA {
	t.Helper()
	m, err := testart.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// paint returns a picture whose pixel (x, y) is that of m at from(x, y).
func paint(m *image.NRGBA, w, h int, from func(x, y int) (int, int)) *image.NRGBA {
	out := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			out.SetNRGBA(x, y, m.NRGBAAt(from(x, y)))
		}
	}
	return out
}

func crop(m *image.NRGBA, left, top, w, h int) *image.NRGBA {
	return paint(m, w, h, func(x, y int) (int, int) { return left + x, top + y })
}

// wantNear allows for lossy coding: each visible channel may be off by tolerance.
func wantNear(t *testing.T, got, want *image.NRGBA, tolerance int) {
	t.Helper()
	if got == nil || got.Rect != want.Rect {
		t.Fatalf("the picture is missing, or is not %v", want.Rect.Size())
	}
	for i, v := range want.Pix {
		if d := int(got.Pix[i]) - int(v); max(d, -d) > tolerance && got.Pix[i|3]|want.Pix[i|3] != 0 {
			t.Fatalf("channel %d of pixel %d is %d, want %d", i%4, i/4, got.Pix[i], v)
		}
	}
}
