package export

import (
	"cmp"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

var libgdx = format{
	spec.Format{Name: "libgdx", Files: map[string]string{"libgdx": ".gdx.atlas"}, Trim: true, Rotation: spec.CounterClockwise},
	writeLibGDX,
}

func writeLibGDX(j *job) {
	m := j.Manifest
	regions := regionsByPage(j)
	var t text
	for p, page := range m.Pages {
		checkLibGDXName(j, "image", page.Image)
		if p > 0 {
			t.add("\n")
		}
		t.addf("%s\nsize: %d, %d\nformat: RGBA8888\nfilter: %s\nrepeat: %s\n",
			page.Image, page.Width, page.Height, libGDXFilters(m), cmp.Or(m.Wrap, "none"))
		if m.Premultiplied {
			t.add("pma: true\n")
		}
		for _, r := range regions[p] {
			t.region(r)
		}
	}
	j.emit(wholeAtlas, t)
}

// libGDXFilters returns the filters for shrinking and for enlarging. The first also decides
// whether libGDX makes mipmaps.
func libGDXFilters(m *spec.Manifest) string {
	filter := "Nearest"
	if m.Filter == spec.FilterLinear {
		filter = "Linear"
	}
	if m.Mipmaps {
		return "MipMap" + filter + filter + ", " + filter
	}
	return filter + ", " + filter
}

func checkLibGDXName(j *job, kind, name string) {
	switch {
	case strings.ContainsAny(name, ":\r\n"):
		j.refuse(kind, name, "libGDX cannot read a name with a colon or a line break; rename it")
	case name == "" || name[0] <= ' ' || name[len(name)-1] <= ' ':
		j.refuse(kind, name, "libGDX drops white space from the ends of a name; rename it")
	}
}

func (t *text) region(r region) {
	f := r.frame
	size := f.Upright()
	_, bottom := margins(f)
	t.addf("%s\n  bounds: %d, %d, %d, %d\n", r.name, f.Frame.X, f.Frame.Y, size.Width, size.Height)
	if f.Trimmed {
		t.addf("  offsets: %d, %d, %d, %d\n", f.Offset.X, bottom, f.Source.Width, f.Source.Height)
	}
	if f.Rotated {
		t.add("  rotate: true\n")
	}
	if f.NineSlice != nil {
		t.patchEdges("split", trimmedEdges(f, *f.NineSlice))
		// Without a pad libGDX uses the split, so its own packer leaves out an equal one.
		if f.Padding != nil && *f.Padding != *f.NineSlice {
			t.patchEdges("pad", trimmedEdges(f, *f.Padding))
		}
	}
	t.addf("  index: %d\n", r.index)
}

func (t *text) patchEdges(field string, n spec.NineSlice) {
	t.addf("  %s: %d, %d, %d, %d\n", field, n.Left, n.Right, n.Top, n.Bottom)
}
