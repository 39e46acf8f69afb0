package encodings_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/pack"
)

// What one round makes in each encoding.
const (
	atlasesEach       = 16
	loosePicturesEach = 10
	editsEach         = 2
)

// TestSweep puts odd pictures through every encoding, with random settings. A round's number is
// its seed, and PACKRAT_SWEEP_ROUNDS says how many there are.
func TestSweep(t *testing.T) {
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("PACKRAT_SWEEP_ROUNDS"), "4"))
	if err != nil {
		t.Fatal("PACKRAT_SWEEP_ROUNDS:", err)
	}
	checked := &tally{counts: map[string]int{}}
	t.Cleanup(func() { t.Log(checked) })
	for seed := range rounds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			r := &round{t: t, random: rand.New(rand.NewPCG(uint64(seed), 1)), batch: newBatch(t), checked: checked}
			for _, e := range spec.Encodings {
				for range atlasesEach {
					r.addAtlas(randomRecipe(r.random, e))
				}
				r.addGroup(randomRecipe(r.random, e))
				for range editsEach {
					r.addPatches(randomRecipe(r.random, e))
				}
			}
			r.batch.decode()
			for _, check := range r.checks {
				check()
			}
		})
	}
}

// tally counts what has been checked, by kind.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) add(kind string, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[kind] += n
}

func (c *tally) String() string {
	var text strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintf(&text, "\n%7d %s", c.counts[kind], kind)
	}
	return text.String()
}

// round makes files, and checks them once they have all been decoded.
type round struct {
	t       *testing.T
	random  *rand.Rand
	batch   *batch
	checks  []func()
	checked *tally
}

// art is pictures by frame key.
type art map[string]oddPicture

func (r *round) drawArt(count int) art {
	pictures := art{}
	for n := range count {
		pictures[string(rune('a'+n))] = drawOdd(r.random, oddSize(r.random))
	}
	r.checked.add("pictures", count)
	return pictures
}

func (a art) String() string {
	var kinds []string
	for _, key := range slices.Sorted(maps.Keys(a)) {
		kinds = append(kinds, key+": "+a[key].kind)
	}
	return "{" + strings.Join(kinds, "; ") + "}"
}

// addAtlas checks the pages of an atlas against those of a plain twin, and those against the art.
func (r *round) addAtlas(how recipe) {
	sprites := r.drawArt(pick(r.random, 1, 1, 1, 2, 4))
	sources := maps.Clone(sprites)
	layout := []string{
		fmt.Sprint("trim=", r.random.IntN(2) == 0),
		fmt.Sprint("rotate=", r.random.IntN(4) == 0),
		fmt.Sprint("padding=", pick(r.random, 0, 2)),
		fmt.Sprint("power_of_two=", r.random.IntN(5) == 0),
		fmt.Sprint("align=", max(how.Block, 1)),
		fmt.Sprint("multiple_of=", max(how.Block, 1)),
	}
	layout = append(layout, pick(r.random, nil, nil, []string{"extrude=0"}, []string{"extrude=1"})...)
	if r.random.IntN(8) == 0 {
		layout = append(layout, "maps=_n")
		for _, key := range slices.Sorted(maps.Keys(sprites)) {
			sources[key+"_n"] = drawOdd(r.random, sprites[key].Rect.Size())
		}
	}
	settings := append(how.settings(), layout...)
	label := fmt.Sprint("the atlas ", settings, " of ", sources)
	store := new(memoryStore)
	made := r.pack(store, settings, sources, pack.Input{})
	twin := r.pack(store, append(how.plain().settings(), layout...), sources, pack.Input{})

	var pages []page
	var bytes int64
	for i, out := range made.Outputs {
		role := out.OutputRole
		if !role.IsPage() {
			continue
		}
		plain := twin.Outputs[i]
		pages = append(pages, page{
			recipe: how,
			data:   role.Map != "",
			frames: framesOn(twin, role),
			smooth: len(sources) == 1 && sources["a"].smooth,
			file:   r.batch.add(label, out.Name, must(store.Get(out.Hash))),
			want:   r.batch.add(label, plain.Name, must(store.Get(plain.Hash))),
		})
		bytes += out.Size
	}
	if report := made.Fidelity[0]; report.Bytes != bytes {
		r.t.Errorf("%s has %d bytes, and reports %d", label, bytes, report.Bytes)
	}
	if err := holds(store, twin.Views[0], sprites, how); err != nil {
		r.t.Errorf("%s: %v", label, err)
	}
	r.checks = append(r.checks, func() {
		if r.checkPages("atlas pages", pages) {
			r.checkReport(label, pages, made.Fidelity[0])
		}
	})
}

// framesOn returns the rectangles of the frames on a page.
func framesOn(made *pack.Files, page spec.OutputRole) (frames []image.Rectangle) {
	text, _ := made.Views[slices.IndexFunc(made.Views, func(v pack.View) bool { return v.Scale == page.Scale })].Manifest()
	var manifest spec.Manifest
	must(0, json.Unmarshal(text, &manifest))
	for _, f := range manifest.Frames {
		if r := f.Frame; f.Page == page.Page-1 {
			frames = append(frames, image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height))
		}
	}
	return frames
}

// holds returns an error unless each frame of a view is its source, in the recipe's kind of alpha.
func holds(store *memoryStore, view pack.View, sprites art, how recipe) error {
	manifest, _ := view.Manifest()
	a, err := testart.Read(manifest, func(i int, _ string) ([]byte, error) { return store.Get(view.Pages[i].Hash) })
	if err != nil {
		return err
	}
	want := map[string]*image.NRGBA{}
	for key, m := range sprites {
		want[key] = how.stored(m.NRGBA)
	}
	return a.Holds(want)
}

// addGroup does for loose pictures what addAtlas does for pages.
func (r *round) addGroup(how recipe) {
	pictures, files := r.drawArt(loosePicturesEach), testart.Tree{}
	for key, m := range pictures {
		files["art/"+key+".png"] = testart.PNG(m.NRGBA)
	}
	const group = "[[files]]\nroot = 'art'\nname = '%s'\n%s"
	p := testproject.New(r.t, r.t.TempDir(), fmt.Sprintf(group, "made", how.toml())+fmt.Sprintf(group, "twin", how.plain().toml()), files)
	outputs := p.BuildWithoutState()
	extension := how.Extension
	if how.Block > 0 {
		extension += "." + strings.TrimSuffix(how.container, "-zstd")
	}
	var pages []page
	for _, key := range slices.Sorted(maps.Keys(pictures)) {
		label := fmt.Sprint("the loose picture ", how.settings(), " of ", pictures[key].kind)
		if !testart.Same(must(testart.Decode(outputs["twin/"+key+".png"])), how.stored(pictures[key].NRGBA)) {
			r.t.Errorf("%s: as a plain PNG it differs from its source", label)
		}
		stems := []string{key}
		if how.scale != 1 {
			stems = append(stems, fmt.Sprintf("%s@%vx", key, how.scale))
		}
		for _, stem := range stems {
			pages = append(pages, page{
				recipe: how,
				loose:  true,
				smooth: pictures[key].smooth,
				file:   r.batch.add(label, stem+extension, outputs["made/"+stem+extension]),
				want:   r.batch.add(label, stem+".png", outputs["twin/"+stem+".png"]),
			})
		}
	}
	r.checks = append(r.checks, func() { r.checkPages("loose pictures", pages) })
}

// addPatches edits one sprite of a live atlas, and checks that the patches turn the old pages into the new.
func (r *round) addPatches(how recipe) {
	sprites, store := r.drawArt(4), new(memoryStore)
	// The edit must be less than half of the page, or there are no patches.
	sprites["e"] = drawOdd(r.random, image.Pt(100, 100))
	settings := append(how.settings(), "trim=false", "dedupe=false")
	before := r.pack(store, settings, sprites, pack.Input{})
	sprites["a"] = drawOdd(r.random, sprites["a"].Rect.Size())
	after := r.pack(store, settings, sprites, pack.Input{Previous: before.Atlas, Lock: before.Lock})
	label := fmt.Sprint("the live atlas ", settings, " of ", sprites)
	for i, view := range after.Views {
		if view.Patches == nil {
			// Games are shown a JPEG as it is, and an edit may change nothing.
			if how.Name != spec.ImageJPEG && !slices.Equal(view.Pages, before.Views[i].Pages) {
				r.t.Errorf("%s has no patches", label)
			}
			continue
		}
		old := before.Views[i].Pages[0]
		patched := r.batch.add(label, old.Name, must(store.Get(old.Hash)))
		want := r.batch.add(label, view.Pages[0].Name, must(store.Get(view.Pages[0].Hash)))
		var files []*batchFile
		for _, patch := range view.Patches {
			files = append(files, r.batch.add(label, "patch.png", patch.Image))
		}
		r.checks = append(r.checks, func() {
			page := patched.levels[0]
			for n, patch := range view.Patches {
				m := files[n].levels[0]
				for y := range m.Rect.Dy() {
					copy(page.Pix[page.PixOffset(patch.X, patch.Y+y):], m.Pix[y*m.Stride:][:m.Stride])
				}
			}
			if !slices.Equal(page.Pix, want.levels[0].Pix) {
				r.t.Errorf("%s: the patches do not give the new page", label)
			}
			r.checked.add("patches", len(files))
		})
	}
}

// pack completes in with the settings and the art, and builds it.
func (r *round) pack(store *memoryStore, settings []string, sources art, in pack.Input) *pack.Files {
	r.t.Helper()
	rules := must(config.Rules(settings, pack.Formats()))
	in.Options, in.Store = &rules.Options, store
	for _, key := range slices.Sorted(maps.Keys(sources)) {
		data := testart.PNG(sources[key].NRGBA)
		store.Put(spec.Sum(data), data)
		in.Files = append(in.Files, pack.File{Path: key + ".png", Hash: spec.Sum(data), Options: rules.Sprite(key + ".png")})
	}
	atlas, err := pack.Build(r.t.Context(), in)
	if err != nil {
		r.t.Fatalf("%v of %v: %v", settings, sources, err)
	}
	return atlas
}

// memoryStore is a pack.Store.
type memoryStore struct{ blobs sync.Map }

func (s *memoryStore) Source(f *pack.File) ([]byte, error) { return s.Get(f.Hash) }

func (s *memoryStore) Put(h spec.Hash, data []byte) { s.blobs.Store(h, data) }

func (s *memoryStore) Get(h spec.Hash) ([]byte, error) {
	data, found := s.blobs.Load(h)
	if !found {
		return nil, fs.ErrNotExist
	}
	return data.([]byte), nil
}
