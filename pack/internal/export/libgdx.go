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
	if f.NineSlice != nil || f.Padding != nil {
		t.patch(f)
	}
	t.addf("  index: %d\n", r.index)
}

// patch writes a nine-patch's edges. As in libGDX's own packer, an axis with no stretch guide is
// all second edge, one with no padding guide has -1, and a pad that equals the split is left out.
func (t *text) patch(f *spec.Frame) {
	var split spec.NineSlice
	if f.NineSlice != nil {
		split = trimmedEdges(f, *f.NineSlice)
		if f.Unmarked.StretchX && !f.Unmarked.StretchY {
			split.Right = f.Upright().Width
		}
		if f.Unmarked.StretchY && !f.Unmarked.StretchX {
			split.Bottom = f.Upright().Height
		}
	}
	t.patchEdges("split", split)
	if f.Padding == nil {
		return
	}
	pad := trimmedEdges(f, *f.Padding)
	if f.Unmarked.PaddingX {
		pad.Left, pad.Right = -1, -1
	}
	if f.Unmarked.PaddingY {
		pad.Top, pad.Bottom = -1, -1
	}
	if pad != split || f.NineSlice == nil {
		t.patchEdges("pad", pad)
	}
}

func (t *text) patchEdges(field string, n spec.NineSlice) {
	t.addf("  %s: %d, %d, %d, %d\n", field, n.Left, n.Right, n.Top, n.Bottom)
}
