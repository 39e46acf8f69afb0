package daemon

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// asker is a game that uses /follow, and keeps nothing of the protocol but the cursor.
type asker struct {
	*project
	query, cursor string
	last          spec.Answer
	manifest      []byte
	pages         map[int]*image.NRGBA
	files         map[string]string
}

func (p *project) asks(query string) *asker {
	a := &asker{project: p, query: query, pages: map[int]*image.NRGBA{}, files: map[string]string{}}
	a.ask(0)
	return a
}

func (a *asker) blob(url string) []byte {
	a.Helper()
	data, err := a.fetch(url)
	a.Must(err)
	a.Must(unless(strings.HasPrefix(url, "/blob/"+spec.Sum(data).String()), "%s has other bytes than its name says", url))
	return data
}

func (a *asker) ask(wait int) spec.Answer {
	a.Helper()
	a.last = spec.Answer{}
	a.getJSON(fmt.Sprintf("/follow?%s&wait=%d&since=%s", a.query, wait, a.cursor), &a.last)
	a.Must(unless(a.last.Atlases != nil && a.last.Files != nil && a.last.Problems != nil, "a list is missing from %+v", a.last))
	for _, change := range a.last.Atlases {
		if change.Manifest != "" {
			a.manifest = a.blob(change.Manifest)
		}
		for _, each := range change.Images {
			a.paste(each)
		}
	}
	for _, file := range a.last.Files {
		if delete(a.files, file.Path); !file.Removed {
			a.files[file.Path] = string(a.blob(file.URL))
		}
	}
	a.cursor = a.last.Cursor
	return a.last
}

func (a *asker) paste(each spec.Image) {
	data := a.blob(each.URL)
	a.Must(unless(strings.HasPrefix(string(data), "\x89PNG"), "%s is no PNG", each.URL))
	m, err := testart.Decode(data)
	a.Must(err)
	if each.Whole {
		a.pages[each.Page] = m
		return
	}
	page := a.pages[each.Page]
	for y := range m.Rect.Dy() {
		copy(page.Pix[page.PixOffset(each.X, each.Y+y):], m.Pix[y*m.Stride:][:4*m.Rect.Dx()])
	}
}

func (a *asker) holds() error {
	atlas, err := testart.Read(a.manifest, func(i int, _ string) ([]byte, error) { return testart.PNG(a.pages[i]), nil })
	if err != nil {
		return err
	}
	return atlas.Holds(a.art)
}

// until asks for as long as a check fails. An answer that comes only because the wait ended fails the test.
func (a *asker) until(check func() error) {
	a.Helper()
	for err := check(); err != nil; err = check() {
		if before := a.cursor; a.ask(60).Cursor == before {
			a.Fatal(err)
		}
	}
}

func (a *asker) untilProblem(text string) {
	a.Helper()
	a.until(func() error {
		all, _ := json.Marshal(a.last.Problems)
		return unless(strings.Contains(string(all), text), "the problems are %s, want %s", all, text)
	})
}

// paths lists the files of the last answer, with a minus before each that is gone.
func (a *asker) paths() string {
	var names []string
	for _, file := range a.last.Files {
		names = append(names, map[bool]string{true: "-"}[file.Removed]+file.Path)
	}
	return strings.Join(names, " ")
}

func (a *asker) wantPaths(want string) {
	a.Helper()
	a.Must(unless(a.paths() == want, "heard of the files %q, want %q", a.paths(), want))
}

func (a *asker) wantNoNews() {
	a.Helper()
	a.ask(0)
	a.Must(unless(len(a.last.Atlases)+len(a.last.Files) == 0, "heard %+v, want nothing", a.last))
}
