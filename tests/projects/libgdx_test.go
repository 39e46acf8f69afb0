package projects

import (
	"reflect"
	"testing"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/testkit/need"
)

// wantSameRegions compares all that a game can learn from two atlases, except where regions lie.
func wantSameRegions(t *testing.T, got, want *sheetfile.Sheet, compareSizes bool) {
	t.Helper()
	for _, page := range got.Pages {
		if page.Filter != want.Pages[0].Filter || page.Wrap != want.Pages[0].Wrap {
			t.Errorf("%s has the filter %q and wraps %q", page.Image, page.Filter, page.Wrap)
		}
	}
	built, expected := regionsOf(got), regionsOf(want)
	if len(built) != len(expected) {
		t.Errorf("%d regions, want %d", len(built), len(expected))
	}
	for r, e := range expected {
		b, present := built[r]
		switch {
		case !present:
			t.Errorf("%v is missing", r)
		case (b.NineSlice == nil) != (e.NineSlice == nil):
			t.Errorf("%v has the split %v, want %v", r, b.NineSlice, e.NineSlice)
		case !compareSizes:
		case b.Size != e.Size || b.Offset != e.Offset:
			t.Errorf("%v is %v at %v, want %v at %v", r, b.Size, b.Offset, e.Size, e.Offset)
		case !reflect.DeepEqual(b.NineSlice, e.NineSlice) || !reflect.DeepEqual(b.Padding, e.Padding):
			t.Errorf("%v has the split %v and pad %v, want %v and %v", r, b.NineSlice, b.Padding, e.NineSlice, e.Padding)
		}
	}
}

// The atlas that each skin ships was made by libGDX's packer. After init and build, packrat's lies in its place.
func TestSkins(t *testing.T) {
	for _, c := range []struct {
		skin, atlas string
		upToDate    bool     // the shipped atlas was packed from the sources as they are now
		unused      []string // sources that its author did not pack
	}{
		{"clean-crispy", "skin/clean-crispy-ui.atlas", true, []string{"font.png", "scollpane-vertical.png"}},
		{"glassy", "skin/glassy-ui.atlas", true, nil},
		{"neon", "skin/neon-ui.atlas", true, []string{"font.png", "font-over.png", "font-pressed.png"}},
		{"lml", "skin/skin.atlas", false, nil},
	} {
		t.Run(c.skin, func(t *testing.T) {
			p, _ := initialised(t, "gdx-skins/"+c.skin)
			p.Remove("skin")
			for _, name := range c.unused {
				p.Remove("raw/" + name)
			}
			buildCleanly(t, p)
			shipped := need.Shared(t, "projects/gdx-skins", c.skin, c.atlas)
			wantSameRegions(t, readSheet(t, p.Path(c.atlas)), readSheet(t, shipped), c.upToDate)
			if c.upToDate {
				// A few translucent pixels of the shipped pages are one level away from their sources.
				wantPictures(t, unpacked(t, p.Path(c.atlas)), unpacked(t, shipped), 1)
			}
		})
	}
}

// The guides that unpack draws must give the same patches when they are read again.
func TestASkinSurvivesUnpackingAndPacking(t *testing.T) {
	const atlas = "skin/clean-crispy-ui.atlas"
	p, _ := initialised(t, "gdx-skins/clean-crispy")
	shipped := readSheet(t, p.Path(atlas))
	p.Remove("raw")
	unpacked(t, p.Path(atlas)).Write(t, p.Path("raw"))
	p.Remove("skin")
	buildCleanly(t, p)
	wantSameRegions(t, readSheet(t, p.Path(atlas)), shipped, true)
}
