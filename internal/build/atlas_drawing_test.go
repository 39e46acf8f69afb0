package build

import (
	"fmt"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestEditsSince(t *testing.T) {
	// inputs has one file more than maxEdits, of which the first few are edited.
	inputs := func(edits int) *graph.Inputs {
		files := make([]graph.File, maxEdits+1)
		for i := range files {
			files[i].Path = fmt.Sprintf("%03d.png", i)
			if i < edits {
				files[i].Hash = spec.Hash{1}
			}
		}
		return &graph.Inputs{Root: "art", Files: graph.NewFiles(files)}
	}
	files := func(change func([]graph.File) []graph.File) func(*graph.Inputs) {
		return func(in *graph.Inputs) { in.Files = graph.NewFiles(change(slices.Clone(in.Files.Slice()))) }
	}
	for name, c := range map[string]struct {
		edits int
		also  func(*graph.Inputs)
		want  int
	}{
		"nothing":        {0, nil, 0},
		"two edits":      {2, nil, 2},
		"the most":       {maxEdits, nil, maxEdits},
		"too many":       {maxEdits + 1, nil, 0},
		"the lock":       {1, func(in *graph.Inputs) { in.Lock = spec.Hash{1} }, 1},
		"the settings":   {1, func(in *graph.Inputs) { in.Settings = spec.Key{1} }, 0},
		"the root":       {1, func(in *graph.Inputs) { in.Root = "other" }, 0},
		"an extra":       {1, func(in *graph.Inputs) { in.Extras = graph.NewFiles([]graph.File{{Path: "a.tmpl"}}) }, 0},
		"a new file":     {1, files(func(fs []graph.File) []graph.File { return append(fs, graph.File{Path: "new.png"}) }), 0},
		"a removed file": {1, files(func(fs []graph.File) []graph.File { return fs[:maxEdits] }), 0},
		"other needs":    {1, files(func(fs []graph.File) []graph.File { fs[0].Needs = []string{"page.png"}; return fs }), 0},
		"now foreign":    {1, files(func(fs []graph.File) []graph.File { fs[0].Foreign = true; return fs }), 0},
	} {
		now := inputs(c.edits)
		if c.also != nil {
			c.also(now)
		}
		got := editsSince(inputs(0), now)
		if len(got) != c.want || slices.ContainsFunc(got, func(f *graph.File) bool { return f.Hash != spec.Hash{1} }) {
			t.Errorf("%s: got %d files, want the %d edited ones as they are now", name, len(got), c.want)
		}
	}
}

func TestABuildAfterARecolourMakesNoManifest(t *testing.T) {
	f := newFixture(t, heroAtlas+"formats = ['packrat', 'pixi']\n")
	f.build("hero")
	for _, step := range []struct {
		picture   []byte
		manifests int
	}{{sprite(3), 0}, {testart.PNG(testart.Sprite(30, 24, 4)), 2}} {
		f.write("art/hero/a.png", step.picture)
		j, made := f.job(), 0
		j.attempt(func() error {
			r, err := j.Target.maker.make(t.Context(), j)
			f.must(err)
			for _, out := range r.Outputs {
				if !out.IsPage() && j.stash.made[out.Hash] != nil {
					made++
				}
			}
			return nil
		})
		j.Postpone()
		if f.must(j.err); made != step.manifests {
			t.Errorf("%d manifests were made, not %d", made, step.manifests)
		}
		f.build("hero")
		f.wantCold()
	}
}
