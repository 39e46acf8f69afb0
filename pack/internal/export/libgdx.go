package export

import (
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

var libgdx = format{
	spec.Format{Name: "libgdx", Files: map[string]string{"libgdx": ".gdx.atlas"}, Trim: true, Rotation: spec.CounterClockwise},
	writeLibGDX,
}

// region is one entry of a libGDX atlas. Several may share a frame.
type region struct {
	name  string
	index int // -1 outside an animation
	frame *spec.Frame
}

func writeLibGDX(j *job) {
	regions := regionsByPage(j)
	var t text
	for p, page := range j.Manifest.Pages {
		checkLibGDXName(j, "image", page.Image)
		if p > 0 {
			t.add("\n")
		}
		t.addf("%s\nsize: %d, %d\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n", page.Image, page.Width, page.Height)
		if j.Manifest.Premultiplied {
			t.add("pma: true\n")
		}
		for _, r := range regions[p] {
			t.region(r)
		}
	}
	j.emit(wholeAtlas, t)
}

// regionsByPage makes a region of each step of each animation, so that findRegions(name) is the
// animation as it plays, repeats included. The regions follow the order of their frames.
func regionsByPage(j *job) [][]region {
	uses := make(map[string][]region, len(j.Manifest.Frames))
	for i := range j.Manifest.Animations {
		a := &j.Manifest.Animations[i]
		if len(a.Frames) == 1 {
			checkLibGDXName(j, "frame", a.Name)
			uses[a.Frames[0]] = append(uses[a.Frames[0]], region{name: a.Name, index: -1})
			continue
		}
		checkLibGDXName(j, "animation", a.Name)
		for step, key := range a.Frames {
			uses[key] = append(uses[key], region{name: a.Name, index: step})
		}
	}
	regions := make([][]region, len(j.Manifest.Pages))
	for i := range j.Manifest.Frames {
		f := &j.Manifest.Frames[i]
		if uses[f.Key] == nil {
			checkLibGDXName(j, "frame", f.Key)
			uses[f.Key] = []region{{name: f.Key, index: -1}}
		}
		for _, r := range uses[f.Key] {
			r.frame = f
			regions[f.Page] = append(regions[f.Page], r)
		}
	}
	return regions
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
	right, bottom := margins(f)
	t.addf("%s\n  bounds: %d, %d, %d, %d\n", r.name, f.Frame.X, f.Frame.Y, size.Width, size.Height)
	if f.Trimmed {
		t.addf("  offsets: %d, %d, %d, %d\n", f.Offset.X, bottom, f.Source.Width, f.Source.Height)
	}
	if f.Rotated {
		t.add("  rotate: true\n")
	}
	if n := f.NineSlice; n != nil {
		// A patch is cut from the region as it lies, so trimmed pixels are not part of its edges.
		edge := func(width, trimmed, side int) int { return min(max(width-trimmed, 0), side) }
		t.addf("  split: %d, %d, %d, %d\n", edge(n.Left, f.Offset.X, size.Width), edge(n.Right, right, size.Width),
			edge(n.Top, f.Offset.Y, size.Height), edge(n.Bottom, bottom, size.Height))
	}
	t.addf("  index: %d\n", r.index)
}
