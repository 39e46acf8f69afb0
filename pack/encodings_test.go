package pack

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// listed returns twelve sprites in the given encodings. One pixel of the first has a colour that
// depends on edit, and nothing else does.
func listed(store *memory, edit uint8, encodings ...string) Input {
	in := input(store, 12, 0)
	in.Options.MaxWidth, in.Options.MaxHeight = 64, 64
	in.Options.Preferred, in.Options.Image = encodings[:len(encodings)-1], encodings[len(encodings)-1]
	picture := testart.Sprite(16, 16, 7)
	picture.SetNRGBA(5, 5, color.NRGBA{R: edit, A: 255})
	replace(store, &in.Files[0], picture)
	return in
}

func replace(store *memory, f *File, picture image.Image) {
	data := testart.PNG(picture)
	f.Hash = spec.Sum(data)
	store.Put(f.Hash, data)
}

// only returns a store with the sources of in and the files that a asks to have kept.
func only(t *testing.T, from *memory, in Input, a *Atlas) *memory {
	t.Helper()
	store := new(memory)
	keep := func(h spec.Hash) {
		data, err := from.Get(h)
		if err != nil {
			t.Fatalf("%v never went to the store", h)
		}
		store.Put(h, data)
	}
	for _, f := range in.Files {
		keep(f.Hash)
	}
	for _, out := range slices.Concat(a.Outputs, a.Kept) {
		keep(out.Hash)
	}
	return store
}

func TestEveryEncodingHasAnEncoder(t *testing.T) {
	for _, e := range spec.Encodings {
		a := build(t, listed(new(memory), 0, e.Name))
		if exact := a.Encodings[0].PSNR == nil; exact != e.Lossless || !strings.Contains(a.Outputs[0].Name, e.Extension) {
			t.Errorf("%s gives %s, exact: %v", e.Name, a.Outputs[0].Name, exact)
		}
	}
	if _, err := Build(t.Context(), listed(new(memory), 0, "tiff")); err == nil || !strings.Contains(err.Error(), `"tiff"`) {
		t.Errorf("an unknown encoding gives %v", err)
	}
}

func TestSlowEncodingsArePutOffAndFinished(t *testing.T) {
	for _, hashed := range []bool{false, true} {
		store := new(memory)
		var previous *Atlas
		step := func(edit uint8, live, finish bool) *Atlas {
			in := listed(store, edit, spec.ImageASTC, spec.ImageWebPLossy, spec.ImagePNG8)
			in.Options.HashedNames = hashed
			in.Live, in.Finish = live, finish
			if live {
				store = only(t, store, in, previous)
				in.Store, in.Previous = store, previous
			}
			previous = build(t, in)
			return previous
		}
		step(0, false, false)
		step(1, true, false)
		deferred := step(2, true, false)
		if !deferred.Deferred || !deferred.Live || deferred.Outputs != nil || deferred.BlocksEncoded != 0 || len(deferred.Views[0].Patches) != 1 {
			t.Fatalf("a live build gave outputs %v and %d patches", deferred.Outputs, len(deferred.Views[0].Patches))
		}
		for _, page := range deferred.Views[0].Pages {
			if data, _ := store.Get(page.Hash); !bytes.HasPrefix(data, []byte("\x89PNG")) || !strings.HasSuffix(page.Name, ".png") {
				t.Errorf("games are shown %s, which is no PNG", page.Name)
			}
		}

		finished := step(2, true, true)
		if finished.Deferred || finished.Live || finished.Decoded != 0 || finished.PagesEncoded != 1 || finished.BlocksEncoded != 1 {
			t.Errorf("finishing decoded %d files, and encoded %d pages and %d blocks", finished.Decoded, finished.PagesEncoded, finished.BlocksEncoded)
		}
		if was, now := deferred.Views[0], finished.Views[0]; was.ManifestHash != now.ManifestHash || !slices.Equal(was.Pages, now.Pages) {
			t.Error("finishing changed what games hold")
		}
		cold := step(2, false, false)
		if !slices.Equal(finished.Outputs, cold.Outputs) || !reflect.DeepEqual(finished.Encodings, cold.Encodings) {
			t.Errorf("finishing gave %v, and a cold build %v", finished.Outputs, cold.Outputs)
		}
	}
}

func TestOnlyChangedBlocksAreEncoded(t *testing.T) {
	for _, name := range []string{spec.ImageBC7, spec.ImageASTC} {
		for _, mipmaps := range []bool{false, true} {
			store := new(memory)
			before, after := listed(store, 0, name), listed(store, 255, name)
			before.Options.Mipmaps, after.Options.Mipmaps = mipmaps, mipmaps
			cold, earlier := build(t, after), build(t, before)
			var err error
			after.Previous, err = Load(earlier.Save())
			if err != nil {
				t.Fatal(err)
			}
			after.Store = only(t, store, after, earlier)
			got := build(t, after)
			// One pixel lies in one block of each level, or in up to four where a side is odd.
			least, most := 1, 1
			if mipmaps {
				least, most = 2, 16
			}
			if got.Decoded != 1 || got.BlocksEncoded < least || got.BlocksEncoded > most || !slices.Equal(got.Outputs, cold.Outputs) {
				t.Errorf("%s, mipmaps %v: decoded %d, encoded %d of %d blocks", name, mipmaps, got.Decoded, got.BlocksEncoded, cold.BlocksEncoded)
			}

			// A cache that has dropped the working pages costs time and nothing else.
			outputsOnly := only(t, store, after, &Atlas{Outputs: earlier.Outputs})
			after.Store = outputsOnly
			got = build(t, after)
			only(t, outputsOnly, after, got)
			if !slices.Equal(got.Outputs, cold.Outputs) {
				t.Errorf("%s, mipmaps %v: lost pages changed the outputs", name, mipmaps)
			}
		}
	}
}

func TestChangingAPageOptionEqualsAColdBuild(t *testing.T) {
	store := new(memory)
	encodings := []string{spec.ImageBC7, spec.ImagePNG8, spec.ImageJPEG}
	base := build(t, listed(store, 0, encodings...))
	for name, change := range map[string]func(*spec.Options){
		"quality":     func(o *spec.Options) { o.Quality = 20 },
		"dither":      func(o *spec.Options) { o.Dither = true },
		"container":   func(o *spec.Options) { o.Container = spec.ContainerKTX2 },
		"mipmaps":     func(o *spec.Options) { o.Mipmaps = true },
		"align":       func(o *spec.Options) { o.Align = 8 },
		"premultiply": func(o *spec.Options) { o.Alpha = spec.AlphaPremultiply },
		"compression": func(o *spec.Options) { o.Compression = spec.CompressionBest },
		"no list":     func(o *spec.Options) { o.Preferred = nil },
	} {
		in := listed(store, 0, encodings...)
		change(in.Options)
		cold := build(t, in)
		in.Previous = base
		if got := build(t, in); !slices.Equal(got.Outputs, cold.Outputs) || slices.Equal(got.Outputs, base.Outputs) {
			t.Errorf("%s: got %v, cold %v, before %v", name, got.Outputs, cold.Outputs, base.Outputs)
		}
	}
}

func TestRolesSayWhatEachOutputIs(t *testing.T) {
	in := listed(new(memory), 0, spec.ImageWebP, spec.ImagePNG)
	in.Options.Formats, in.Options.Scales = []string{"packrat", "pixi"}, []float64{1, 0.5}
	in.Options.MaxHeight = 32
	cold := build(t, in)
	in.Previous = cold
	a := build(t, in)
	for name, want := range map[string]spec.OutputRole{
		"atlas_2.webp":           {Scale: 1, Page: 2, Encoding: "webp"},
		"atlas@0.5x.json":        {Format: "packrat", Scale: 0.5},
		"atlas_2.pixi.json":      {Format: "pixi", Scale: 1, Page: 2},
		"atlas_1.pixi.webp.json": {Format: "pixi", Scale: 1, Page: 1, Encoding: "webp"},
	} {
		at := slices.IndexFunc(a.Outputs, func(out Output) bool { return out.Name == name })
		if at < 0 || a.Roles[at] != want || !slices.Equal(a.Roles, cold.Roles) {
			t.Errorf("%s is not %+v among %+v", name, want, a.Roles)
		}
	}
}

func TestLossyPagesGetNoPatches(t *testing.T) {
	store := new(memory)
	in := listed(store, 1, spec.ImageJPEG)
	in.Live, in.Previous = true, build(t, listed(store, 0, spec.ImageJPEG))
	if a := build(t, in); a.Deferred || a.Views[0].Patches != nil {
		t.Errorf("deferred: %v, with %d patches", a.Deferred, len(a.Views[0].Patches))
	}
}

func TestLiveLayoutStaysAligned(t *testing.T) {
	store := new(memory)
	var previous *Atlas
	for n := 20; n < 30; n++ {
		in := input(store, n, 0)
		in.Options.Align, in.Options.Border, in.Options.MaxWidth, in.Options.MaxHeight = 6, 1, 200, 190
		for i := range in.Files {
			in.Files[i].Options.Extrude = i % 3
		}
		in.Live, in.Previous = true, previous
		previous = build(t, in)
		for _, s := range previous.Sprites() {
			if r := s.Frame.Frame; r.X%6 != 0 || r.Y%6 != 0 {
				t.Fatalf("among %d sprites, %s lies at %v", n, s.Key, r)
			}
		}
	}
	if !previous.Live {
		t.Error("no layout was adjusted")
	}
}

// cancelling is a store that cancels a build as soon as it has made one file.
type cancelling struct {
	*memory
	cancel func()
}

func (c cancelling) Put(h spec.Hash, data []byte) {
	c.memory.Put(h, data)
	c.cancel()
}

func TestACancelledBuildEncodesNoMore(t *testing.T) {
	store := new(memory)
	in := listed(store, 0, spec.ImageBC7)
	outputs := build(t, listed(new(memory), 0, spec.ImageBC7)).Outputs
	ctx, cancel := context.WithCancel(t.Context())
	in.Store = cancelling{store, cancel}
	if _, err := Build(ctx, in); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	for _, out := range outputs {
		if _, err := store.Get(out.Hash); err == nil {
			t.Errorf("%s was made all the same", out.Name)
		}
	}
}

func TestAPanicInAnEncoderIsAProblem(t *testing.T) {
	original := encoders[spec.ImageWebP]
	defer func() { encoders[spec.ImageWebP] = original }()
	encoders[spec.ImageWebP] = encoder{encode: func(context.Context, drawing, recipe) (encoded, error) { panic("out of ink") }}
	in := listed(new(memory), 0, spec.ImageWebP)
	in.Root = "art"
	_, err := Build(t.Context(), in)
	var problems spec.Problems
	if !errors.As(err, &problems) || problems[0].File != "art" || !strings.Contains(problems[0].Message, "as webp (out of ink)") {
		t.Errorf("got %v", err)
	}
}
