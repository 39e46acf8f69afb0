package pack

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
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
	in.Options.Encodings = encodings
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

func TestEveryEncodingHasAnEncoder(t *testing.T) {
	for _, e := range spec.Encodings {
		a := build(t, listed(new(memory), 0, e.Name))
		if exact := a.Fidelity[0].PSNR == nil; exact != e.Lossless || !strings.Contains(a.Outputs[0].Name, e.Extension) {
			t.Errorf("%s gives %s, exact: %v", e.Name, a.Outputs[0].Name, exact)
		}
	}
}

func TestGamesAreShownPagesThatSlowEncodingsDoNotChange(t *testing.T) {
	for _, hashed := range []bool{false, true} {
		store := new(memory)
		input := func(edit uint8) Input {
			in := listed(store, edit, spec.ImageASTC, spec.ImageWebPLossy, spec.ImagePNG8)
			if hashed {
				in.Options.HashedNames = spec.HashPages
			}
			return in
		}
		in := after(&Files{Atlas: draw(t, input(0))}, input(1))
		drawn, err := Draw(t.Context(), in)
		if err != nil || len(drawn.Views[0].Patches) != 1 {
			t.Fatalf("drawing gave %+v, %v", drawn, err)
		}
		for _, page := range drawn.Views[0].Pages {
			if data, _ := store.Get(page.Hash); !bytes.HasPrefix(data, []byte("\x89PNG")) || !strings.HasSuffix(page.Name, ".png") {
				t.Errorf("games are shown %s, which is no PNG", page.Name)
			}
		}
		written := build(t, in)
		_, was := drawn.Views[0].Manifest()
		if _, now := written.Views[0].Manifest(); was != now || !slices.Equal(drawn.Views[0].Pages, written.Views[0].Pages) {
			t.Error("encoding changed what games hold")
		}
		if last := written.Outputs[len(written.Outputs)-1]; spec.Sum(written.Native()) != last.Hash {
			t.Errorf("the native manifest is not %s", last.Name)
		}
	}
}

func draw(t *testing.T, in Input) *Atlas {
	t.Helper()
	a, err := Draw(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// blocksEncoded encodes an atlas from the files of an earlier one, which was drawn as older. It checks that
// the result is want.
func blocksEncoded(t *testing.T, in Input, want, earlier *Files, older *Atlas) (total int) {
	t.Helper()
	loaded, err := Load(older.Save())
	if err != nil {
		t.Fatal(err)
	}
	files := map[spec.Key][]byte{}
	for i, e := range earlier.Encodings(nil) {
		files[e.Key], _ = in.Store.Get(earlier.Outputs[i].Hash)
	}
	for i, e := range draw(t, in).Encodings(loaded) {
		got, blocks, err := e.Run(t.Context(), in, files[e.Earlier])
		if err != nil || got.Hash != want.Outputs[i].Hash {
			t.Errorf("%v, mipmaps %v: page %d is not a cold build's: %v", in.Options.Encodings, in.Options.Mipmaps, i, err)
		}
		total += blocks
	}
	return total
}

func TestBlocksAreCopiedWithoutTheOlderPixels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var copying, afresh int
	for round := range 40 {
		store := new(memory)
		before, later := listed(store, 0, spec.ImageBC7), listed(store, 0, spec.ImageBC7)
		before.Options.Mipmaps, later.Options.Mipmaps = round%4 == 0, round%4 == 0
		replace(store, &later.Files[random.IntN(len(later.Files))], testart.Sprite(4+random.IntN(30), 4+random.IntN(30), 100))
		if round%3 == 0 {
			later.Files = later.Files[1:]
		}
		earlier := build(t, before)
		later.Lock = earlier.Lock
		want := build(t, later)
		copying += blocksEncoded(t, later, want, earlier, earlier.Without(func(spec.Hash) bool { return true }))
		afresh += int(want.Area / 16)
	}
	if 2*copying > afresh {
		t.Errorf("%d blocks of %d were encoded", copying, afresh)
	}
}

func TestOnlyChangedBlocksAreEncoded(t *testing.T) {
	for _, name := range []string{spec.ImageBC7, spec.ImageASTC} {
		for _, mipmaps := range []bool{false, true} {
			store := new(memory)
			before, later := listed(store, 0, name), listed(store, 255, name)
			if mipmaps {
				before.Options.Container, later.Options.Container = spec.ContainerKTX2Zstd, spec.ContainerKTX2Zstd
			}
			before.Options.Mipmaps, later.Options.Mipmaps = mipmaps, mipmaps
			want, earlier := build(t, later), build(t, before)
			total := blocksEncoded(t, later, want, earlier, draw(t, before))
			// One pixel lies in one block of each level, or in up to four where a side is odd.
			least, most := 1, 1
			if mipmaps {
				least, most = 2, 16
			}
			if total < least || total > most {
				t.Errorf("%s, mipmaps %v: encoded %d blocks", name, mipmaps, total)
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
		"no list":     func(o *spec.Options) { o.Encodings = []string{o.Fallback()} },
	} {
		in := listed(store, 0, encodings...)
		change(in.Options)
		cold := build(t, in)
		in.Previous = base.Atlas
		if got := build(t, in); !slices.Equal(got.Outputs, cold.Outputs) || slices.Equal(got.Outputs, base.Outputs) {
			t.Errorf("%s: got %v, cold %v, before %v", name, got.Outputs, cold.Outputs, base.Outputs)
		}
	}
}

func TestRolesSayWhatEachOutputIs(t *testing.T) {
	in := listed(new(memory), 0, spec.ImageWebP, spec.ImagePNG)
	in.Options.Formats, in.Options.Scales = []string{"packrat", "pixi"}, []float64{1, 0.5}
	in.Options.MaxHeight = 32
	a := build(t, in)
	for name, want := range map[string]spec.OutputRole{
		"atlas_2.webp":           {Scale: 1, Page: 2, Encoding: "webp"},
		"atlas@0.5x.json":        {Format: "packrat", Scale: 0.5},
		"atlas_2.pixi.json":      {Format: "pixi", Scale: 1, Page: 2},
		"atlas_1.pixi.webp.json": {Format: "pixi", Scale: 1, Page: 1, Encoding: "webp"},
	} {
		at := slices.IndexFunc(a.Outputs, func(out spec.Output) bool { return out.Name == name })
		if at < 0 || a.Outputs[at].OutputRole != want {
			t.Errorf("%s is not %+v among %+v", name, want, a.Outputs)
		}
	}
}

func TestLossyPagesGetNoPatches(t *testing.T) {
	store := new(memory)
	in := after(build(t, listed(store, 0, spec.ImageJPEG)), listed(store, 1, spec.ImageJPEG))
	if patches := build(t, in).Views[0].Patches; patches != nil {
		t.Errorf("there are %d patches", len(patches))
	}
}

func TestAKeptLayoutStaysAligned(t *testing.T) {
	store := new(memory)
	previous := &Files{Atlas: &Atlas{}}
	for n := 20; n < 30; n++ {
		in := input(store, n, 0)
		in.Options.Align, in.Options.Border, in.Options.MaxWidth, in.Options.MaxHeight = 6, 1, 200, 190
		for i := range in.Files {
			in.Files[i].Options.Extrude = i % 3
		}
		now := build(t, after(previous, in))
		if n > 20 && len(now.Since(previous.Atlas).Moved) > 0 {
			t.Errorf("the layout of %d sprites was not kept", n)
		}
		previous = now
		for _, s := range previous.Sprites() {
			if r := s.Frame.Frame; r.X%6 != 0 || r.Y%6 != 0 {
				t.Fatalf("among %d sprites, %s lies at %v", n, s.Key, r)
			}
		}
	}
}

func TestACancelledBuildEncodesNoMore(t *testing.T) {
	store := new(memory)
	in := listed(store, 0, spec.ImageBC7)
	outputs := build(t, listed(new(memory), 0, spec.ImageBC7)).Outputs
	ctx, cancel := context.WithCancel(t.Context())
	original := encoders[spec.ImageBC7]
	defer func() { encoders[spec.ImageBC7] = original }()
	encoders[spec.ImageBC7] = encoder{encode: func(ctx context.Context, d drawing, r recipe) (encoded, error) {
		cancel()
		return original.encode(ctx, d, r)
	}}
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
