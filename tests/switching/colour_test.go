package switching_test

import (
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/pack/pixels"
)

func TestASwitchKeepsTheGamesColours(t *testing.T) {
	t.Parallel()
	untagged := func(file []byte) []byte { return file }
	for name, c := range map[string]struct {
		tag       func([]byte) []byte // of two sources of the three
		converted bool                // by the old packer
		tagsPage  bool
		game      string
		want      string
	}{
		"no profiles":                {tag: untagged, want: "!color"},
		"a wide space, ignored":      {tag: testart.InDisplayP3, want: `color = "stored"`},
		"a wide space, converted":    {tag: testart.InDisplayP3, converted: true, want: "!color"},
		"a gamma, ignored":           {tag: testart.WithGamma, want: "!color"},
		"a gamma, converted":         {tag: testart.WithGamma, converted: true, want: `color = "srgb"`},
		"a wide page, in a browser":  {tag: testart.InDisplayP3, tagsPage: true, game: "index.html", want: "!color"},
		"a wide page, in any other":  {tag: testart.InDisplayP3, tagsPage: true, game: "main.lua", want: `color = "stored"`},
		"sources that lie on a side": {tag: testart.Turned, converted: true, want: "!color"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sources, frames := art("art", "one", "two", "three")
			for i, f := range frames {
				file := "art/" + f.key + ".png"
				if i > 0 || c.tagsPage {
					sources[file] = c.tag(sources[file])
				}
				if c.converted {
					f.picture, _ = pixels.Shown(file, sources[file], spec.ColorSRGB)
				}
			}
			sheet := plain.pack(frames)
			shown := sheet[plain.page]
			if c.tagsPage {
				sheet[plain.page], sources[c.game] = c.tag(shown), nil
			}
			if c.game == "index.html" {
				page, _ := pixels.Shown(plain.page, sheet[plain.page], spec.ColorSRGB)
				shown = testart.PNG(page)
			}
			g := switched(t, sources, sheet)
			g.wantVerdicts(verdict{File: plain.data, Verdict: "same"})
			g.wantConfig(c.want)
			g.wantSheet(plain.data, plain.page, shown)
		})
	}
}

func TestUnpackedFramesLookAsTheirPageDid(t *testing.T) {
	t.Parallel()
	_, frames := art("art", "one", "two")
	sheet := plain.pack(frames)
	sheet[plain.page] = testart.InDisplayP3(sheet[plain.page])
	p := testproject.New(t, t.TempDir(), "", sheet)
	p.Packrat("unpack", plain.data, "--out", "frames").WantExit(0)
	for _, color := range []string{spec.ColorStored, spec.ColorAuto} {
		page, err := pixels.Shown(plain.page, sheet[plain.page], color)
		p.Must(err)
		for _, f := range frames {
			got, err := pixels.Shown(f.key, p.Read("frames/"+f.key+".png"), color)
			if err != nil || !testart.Same(got, part(page, f.area())) {
				t.Errorf("%s differs under %q (%v)", f.key, color, err)
			}
		}
	}
}
