package projects

import (
	"image"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// parts gives the regions of the files that Pixel Wheels cuts up. A final ".9" marks a nine-patch.
var parts = map[string][]string{
	"helicopter":                 {"helicopter-body", "helicopter-propeller", "helicopter-propeller-top"},
	"hud/hud-pie-buttons":        {"hud-pie-action", "hud-pie-brake", "hud-pie-left", "hud-pie-right"},
	"hud/hud-sides-buttons":      {"hud-pause", "hud-sides-action", "hud-sides-left"},
	"hud/lap-icon":               {"lap-icon"},
	"best-indicators.slices":     {"best-1", "best-2", "best-3", "best-1-small", "best-2-small", "best-3-small"},
	"finished-overlay-ui.slices": {"congrats-car", "speech-bubble.9"},
	"input-icons/input-icons":    {"input-icons/gamepad", "input-icons/keyboard", "input-icons/pie", "input-icons/sides"},
}

// expectation is what the game needs of one region. A zero size is not checked.
type expectation struct {
	size      image.Point
	ninePatch bool
}

// expectedRegions applies the game's conventions to the names and headers of its Aseprite files.
func expectedRegions(files testart.Tree) map[region]expectation {
	regions := map[region]expectation{}
	for file, data := range files {
		stem := strings.TrimSuffix(file, ".ase")
		word := func(at int) int { return int(data[at]) | int(data[at+1])<<8 }
		frames, size := word(6), image.Pt(word(8), word(10))
		names := parts[stem]
		if names == nil {
			names = []string{strings.TrimSuffix(strings.TrimSuffix(stem, ".still"), ".anim")}
		} else {
			size = image.Point{}
		}
		if path.Dir(file) == "vehicles" {
			size.X, size.Y = size.Y, size.X
		}
		for _, name := range names {
			name, ninePatch := strings.CutSuffix(name, ".9")
			want := expectation{size, ninePatch}
			if ninePatch && size != (image.Point{}) {
				want.size = size.Sub(image.Pt(2, 2))
			}
			animated := path.Dir(file) == "vehicles" || strings.HasSuffix(stem, ".anim")
			if !animated {
				regions[region{name, -1}] = want
				continue
			}
			for i := range frames {
				regions[region{name, i}] = want
			}
		}
	}
	return regions
}

func TestPixelWheels(t *testing.T) {
	p, found := initialised(t, "pixelwheels")
	if !slices.Equal(found.Atlases, []string{"sprites", "ui"}) {
		t.Errorf("init proposes %q", found.Atlases)
	}
	config, err := os.ReadFile("testdata/pixelwheels.toml")
	p.Must(err)
	p.Write("packrat.toml", config)
	buildCleanly(t, p)

	for atlas, filter := range map[string]string{"sprites": "nearest", "ui": "linear"} {
		sheet := readSheet(t, p.Path("dist/"+atlas+"/"+atlas+".atlas"))
		built, expected := regionsOf(sheet), expectedRegions(p.Tree(atlas))
		if len(built) != len(expected) || sheet.Pages[0].Filter != filter {
			t.Errorf("%s has %d regions and the filter %q, want %d and %q", atlas, len(built), sheet.Pages[0].Filter, len(expected), filter)
		}
		for r, want := range expected {
			f, present := built[r]
			switch {
			case !present:
				t.Errorf("%v is missing", r)
			case f.Area.Size() != f.Size:
				t.Errorf("%v is trimmed, which findRegion does not undo", r)
			case want.size != image.Point{} && f.Size != want.size, want.ninePatch != (f.NineSlice != nil):
				t.Errorf("%v is %v with the split %v, want %+v", r, f.Size, f.NineSlice, want)
			}
		}
	}

	// A cropped layer has visible pixels on every edge.
	sprites := unpacked(t, p.Path("dist/sprites/sprites.atlas"))
	for _, name := range slices.Concat(parts["helicopter"], parts["hud/hud-pie-buttons"]) {
		m := decoded(t, name, sprites[name+".png"])
		var visible image.Rectangle
		for i := range m.Rect.Dx() * m.Rect.Dy() {
			if m.Pix[4*i+3] > 0 {
				visible = visible.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%m.Rect.Dx(), i/m.Rect.Dx())))
			}
		}
		if visible != m.Rect {
			t.Errorf("%s is %v, but only %v is visible", name, m.Rect, visible)
		}
	}
}
