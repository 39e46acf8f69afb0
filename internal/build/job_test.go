package build

import (
	"image/color"
	"maps"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func (f *fixture) loadedSave() *Job {
	j := f.job()
	j.session.IsSave = true
	j.Load(f.Context())
	return j
}

func TestASlowEncodingFollowsItsPreviewAndRedoesOnlyWhatChanged(t *testing.T) {
	f := newFixture(t, heroAtlas+"image = ['bc7', 'png']\nmax_size = 32") // a page for each sprite
	first := f.loadedSave().Update(t.Context())
	if r := first.Report; r.Pages != 2 || r.PagesEncoded != 2 || r.BlocksEncoded < 2*6*6 {
		t.Fatalf("the first build: %+v", r)
	}
	before := f.tree("dist")

	edited := testart.Sprite(24, 24, 1)
	edited.SetNRGBA(9, 9, color.NRGBA{R: 1, G: 254, B: 3, A: 255})
	f.write("art/hero/a.png", testart.PNG(edited))
	j := f.loadedSave()
	if !j.NeedsSlowSteps(t.Context()) {
		t.Fatal("an edit needs no slow steps")
	}
	preview := j.Preview(t.Context())
	f.wantStatus(preview, spec.StatusBuilt)
	if r := preview.Report; !r.Pending || r.Decoded != 1 || r.BlocksEncoded != 0 {
		t.Errorf("the preview: %+v", r)
	}
	if s := f.builder.State("hero"); s.Record != first.State.Record || s.Packed == first.State.Packed {
		t.Error("a preview must keep the new atlas, and the old record")
	}
	f.must(f.tree("dist").Equal(before))
	f.wantStatus(f.loadedSave().Preview(t.Context()), spec.StatusFresh)

	update := f.loadedSave().Update(t.Context())
	f.wantStatus(update, spec.StatusBuilt)
	if r := update.Report; r.Pending || r.Decoded != 0 || r.PagesEncoded != 1 || r.BlocksEncoded != 1 {
		t.Errorf("the update: %+v", r)
	}
	f.wantCold()
	if f.loadedSave().NeedsSlowSteps(t.Context()) {
		t.Error("slow steps are left after the update")
	}
}

func TestCheckChangesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*fixture)
		want   string
	}{
		"no change":        {func(*fixture) {}, spec.StatusFresh},
		"no lock":          {func(f *fixture) { f.remove("packrat.lock") }, spec.StatusFresh},
		"an edit":          {func(f *fixture) { f.write("art/hero/a.png", sprite(3)) }, spec.StatusStale},
		"a new sprite":     {func(f *fixture) { f.write("art/hero/c.png", sprite(3)) }, spec.StatusStale},
		"no outputs":       {func(f *fixture) { f.remove("dist") }, spec.StatusStale},
		"a damaged output": {func(f *fixture) { f.write("dist/hero/atlas.json", []byte("{}")) }, spec.StatusStale},
		"a damaged source": {func(f *fixture) { f.write("art/hero/a.png", []byte("no picture")) }, spec.StatusFailed},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, heroAtlas)
			f.build("hero")
			c.change(f)
			butCache := func() testart.Tree {
				tree := f.tree(".")
				maps.DeleteFunc(tree, func(name string, _ []byte) bool { return strings.HasPrefix(name, cacheDir) })
				return tree
			}
			files, state, j := butCache(), f.builder.State("hero"), f.job()
			f.wantStatus(j.Check(t.Context()), c.want)
			f.must(f.builder.Lock.Save())
			f.builder.Flush(j.session.Store)
			f.must(butCache().Equal(files))
			if f.builder.State("hero") != state {
				t.Error("the builder's state changed")
			}
		})
	}
}

func TestTheJobAfterALossMakesWhatWasLost(t *testing.T) {
	for name, keys := range map[string]string{"one quick encoding": "", "a slow one": "image = ['bc7', 'png']"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, heroAtlas+keys)
			for _, o := range f.build("hero").State.Record.Outputs {
				f.remove(f.cacheFile(o.Hash))
			}
			f.remove("dist")
			if r := f.job().Update(t.Context()); r.Report.Status != spec.StatusFailed || r.Failure != Lost {
				t.Fatalf("got the failure %d: %+v", r.Failure, r.Report)
			}
			f.wantStatus(f.build("hero"), spec.StatusBuilt)
			f.wantCold()
			if f.builder.State("hero").lost {
				t.Error("the loss is still remembered")
			}
		})
	}
}

func TestPostponeKeepsOnlyTheListing(t *testing.T) {
	f := newFixture(t, heroAtlas)
	want, outputs := f.build("hero").State, f.tree("dist")
	f.write("art/hero/c.png", sprite(3))
	j := f.job()
	j.Postpone()
	want.Listing = j.Listing
	if f.builder.State("hero") != want || f.builder.pixels.Free() != budgetBytes() {
		t.Error("want the new listing, the rest of the state as it was, and the memory given back")
	}
	f.must(f.tree("dist").Equal(outputs))

	// The next job is told of no path, so only the listing can show it the new file.
	if r := f.session().Scan(f.project, j.Target, nil).Update(t.Context()).Report; r.Frames != 3 {
		t.Errorf("the next job: %+v", r)
	}
}
