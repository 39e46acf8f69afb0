package pack

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// A few pictures in two sizes make edits that join and part duplicates, and that need new places.
func TestEditedFilesGiveWhatTheWholeListGives(t *testing.T) {
	for name, change := range map[string]func(*spec.Options){
		"plain":     func(*spec.Options) {},
		"no dedupe": func(o *spec.Options) { o.Dedupe = false },
		"formats":   func(o *spec.Options) { o.Formats = []string{"pixi", "packrat"} },
		"grid":      func(o *spec.Options) { o.Layout = spec.LayoutGrid },
		"maps":      func(o *spec.Options) { o.Maps, o.Scales = []string{"_n"}, []float64{1, 2} },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		picture := func() []byte { return testart.PNG(testart.Sprite(6+random.IntN(8)/7, 9, random.Uint64N(30))) }
		f, o := new(folder), spec.DefaultOptions("a")
		o.MaxWidth, o.MaxHeight = 40, 48
		change(&o)
		for i := range 8 {
			name := []string{"run", "the run"}[i%2] // the lock quotes the second, and so puts it first
			f.add(fmt.Sprintf("%s_%d.png", name, i), picture(), trimmed)
			f.add(fmt.Sprintf("%s_%d_n.png", name, i), picture(), trimmed)
		}
		if o.Maps != nil {
			picture = func() []byte { return testart.PNG(testart.Sprite(6, 9, random.Uint64N(30))) }
			for i := range f.files {
				f.replace(i, picture())
			}
		}
		previous := build(t, f.input(&o))
		for step := range 80 {
			f.files = slices.Clone(f.files)
			in := after(previous, Input{Options: &o, Store: f})
			for _, i := range random.Perm(len(f.files))[:1+random.IntN(2)] {
				f.replace(i, picture())
				in.Edited = append(in.Edited, f.files[i])
			}
			got, cold := save(t, in, previous), build(t, cold(after(previous, f.input(&o))))
			if !slices.Equal(got.Outputs, cold.Outputs) || got.Covered != cold.Covered || !reflect.DeepEqual(got.Since(previous.Atlas), cold.Since(previous.Atlas)) || !bytes.Equal(got.Lock, cold.Lock) {
				t.Fatalf("%s, step %d: the outputs are %v, and those of a cold build %v", name, step, got.Outputs, cold.Outputs)
			}
			previous = got
		}
	}
}

// save is build as a daemon does it, with the manifests of an earlier result at hand.
func save(t *testing.T, in Input, earlier *Files) (files *Files) {
	t.Helper()
	atlas, err := Draw(t.Context(), in)
	if err == nil {
		files, err = atlas.Write(in, nil, earlier)
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (f *folder) replace(i int, data []byte) {
	f.Put(spec.Sum(data), data)
	f.files[i].Hash = spec.Sum(data)
}

func TestARecolourAllocatesNoMoreOftenInALargeAtlas(t *testing.T) {
	allocations := func(sprites int) float64 {
		f, o := new(folder), spec.DefaultOptions("a")
		o.MaxWidth, o.MaxHeight = 64, 64
		for i := range sprites {
			f.add(fmt.Sprintf("s%dx.png", i), testart.PNG(testart.Sprite(4, 4, uint64(i))), trimmed)
		}
		earlier := build(t, f.input(&o))
		in := after(earlier, Input{Options: &o, Store: f})
		f.files = slices.Clone(f.files)
		f.replace(0, testart.PNG(testart.Sprite(4, 4, 1<<20)))
		in.Edited = f.files[:1]
		return testing.AllocsPerRun(5, func() { save(t, in, earlier) })
	}
	// Each of the pages that are added has a name and a role.
	if small, large := allocations(100), allocations(1000); large > small+400 {
		t.Errorf("%v allocations among 100 sprites, and %v among 1,000", small, large)
	}
}

func TestAnEditLooksAtItsOwnFramesAndPages(t *testing.T) {
	f, o := new(folder), spec.DefaultOptions("a")
	o.MaxWidth, o.MaxHeight = 64, 64
	for i := range 1000 {
		f.add(fmt.Sprintf("s%dx.png", i), testart.PNG(testart.Sprite(4, 4, uint64(i))), trimmed)
	}
	earlier := build(t, f.input(&o))
	old := &earlier.variants[0]
	// A mark in the earlier manifest shows which lines are copied, and not written again.
	const mark = `"name":"s999x" `
	old.shown.text = bytes.Replace(old.shown.text, []byte(`"name":"s999x"`), []byte(mark), 1)
	for side, mostPages := range map[int]int{4: 1, 6: 2} {
		in := after(earlier, Input{Options: &o, Store: f})
		f.files = slices.Clone(f.files)
		f.replace(500, testart.PNG(testart.Sprite(side, side, 1<<20)))
		in.Edited = f.files[500:501]
		got := save(t, in, earlier)
		v := &got.variants[0]
		composed := len(slices.DeleteFunc(v.pagesAsBefore(old), func(same bool) bool { return same }))
		manifest, _ := f.Get(got.Outputs[len(got.Outputs)-1].Hash)
		if len(v.differing) != 1 || composed > mostPages || side != 4 && !bytes.Contains(manifest, []byte(mark)) {
			t.Errorf("%d pixels wide: %d frames and %d of %d pages were looked at, or the manifest was written anew", side, len(v.differing), composed, len(v.Pages))
		}
		if copied := len(slices.Collect(got.pieces[0].Unshared(earlier.pieces[0]))); copied > paged.PageSize || side == 4 && &v.slots[0] != &old.slots[0] {
			t.Errorf("%d pixels wide: %d pieces were copied, or a recolour copied the slots", side, copied)
		}
	}
}

func TestEditedFilesNeedAResultToEdit(t *testing.T) {
	in := input(new(memory), 3, 0)
	loaded, err := Load(build(t, in).Save())
	if err != nil {
		t.Fatal(err)
	}
	for _, previous := range []*Atlas{nil, loaded} {
		in.Previous, in.Edited = previous, in.Files[:1]
		if _, err := Build(t.Context(), in); err == nil {
			t.Error("it built")
		}
	}
}
