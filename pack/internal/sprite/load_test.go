package sprite

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Scaling only a window, and refusing early, must agree with scaling everything and then trimming.
func TestShortcutsInScalingAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		m := raster.New(1+random.IntN(14), 1+random.IntN(14<<(5*random.IntN(2))))
		for range random.IntN(4) {
			copy(m.Pix[4*random.IntN(m.W*m.H):], []byte{9, 8, 7, byte(random.IntN(256) >> random.IntN(8))})
		}
		o := spec.Options{TrimThreshold: random.IntN(255) >> random.IntN(9), Alpha: spec.AlphaKeep}
		s := newScaling(image.Pt(m.W, m.H), nil, 0.1+4*random.Float64(), random.IntN(2) == 0)
		whole := m
		if !s.unchanged() {
			whole = m.Scale(s.size().X, s.size().Y, s.smooth)
		}
		want := orOnePixel(whole.Visible(whole.Bounds(), uint8(o.TrimThreshold)))

		l := loader{room: new(sketches), Input: Input{Options: &o}, keep: func(raster.Digest, *raster.Image) {}}
		v := viewOfPicture(m)
		got, least := l.cutAt(v, &s, s.reach(v), true), s.leastTrimmed(v, o.TrimThreshold)
		if inStrips := orOnePixel(s.trimmed(v, o.TrimThreshold)); inStrips != want {
			t.Fatalf("%+v above %d: strips keep %v, want %v", s, o.TrimThreshold, inStrips, want)
		}
		if got.Pictures[0] != whole.Crop(want).Digest() || image.Pt(got.Rect.X, got.Rect.Y) != want.Min || least.X > want.Dx() || least.Y > want.Dy() {
			t.Fatalf("%+v above %d: kept %+v and at least %v, want %v", s, o.TrimThreshold, got.Rect, least, want)
		}
	}
}

// FuzzLoad reads a file under any mix of options, with itself as its companion map.
func FuzzLoad(f *testing.F) {
	cels := []*image.NRGBA{testart.Sprite(4, 4, 1), testart.Sprite(3, 2, 2)}
	file := testart.Aseprite{
		Width: 8, Height: 6, Frames: 3, Tags: []testart.Tag{{Name: "a", To: 2}, {Name: "b", From: 1, To: 1, Repeat: 2}},
		Layers: []testart.Layer{{Name: "x.9", At: image.Pt(1, 1), Cels: cels}, {Name: "g", Group: true}, {Name: "y", Depth: 1, Cels: cels}},
		Slices: []testart.Slice{
			{Name: "s.9", Bounds: image.Rect(-1, -1, 6, 6)},
			{Name: "t", First: 1, Bounds: image.Rect(2, 2, 7, 5), Centre: image.Rect(1, 1, 2, 2), Pivot: new(image.Pt(1, 1))},
		},
	}
	for choices := range uint8(192) {
		f.Add(file.Bytes(), choices)
	}
	f.Fuzz(func(t *testing.T, data []byte, choices uint8) {
		outline := decode.Survey("a.ase", data)
		if outline.Aseprite == nil || outline.Width*outline.Height*outline.Frames > 1<<14 {
			return
		}
		for _, s := range outline.Aseprite.Slices {
			for frame := range outline.Frames {
				if size := s.At(frame).Bounds.Size(); max(size.X, size.Y) > 256 {
					return // allowed, but too slow to fuzz
				}
			}
		}
		o := spec.DefaultOptions("a")
		o.Scales, o.Maps = []float64{1, 0.3, 2}, []string{"_n"}
		o.Alpha, o.ScaleFilter = spec.AlphaKeep, spec.FilterNearest // as a map is treated
		so := spec.SpriteOptions{
			Turn: 90 * int(choices&3), Trim: spec.TrimMode(choices >> 2 & 3 % 3), TrimByRule: true,
			Split: []string{"", spec.SplitLayers, spec.SplitSlices}[choices>>6%3],
		}
		if choices&16 != 0 {
			so.Grid = &spec.Grid{Columns: 2, Rows: 1}
		}
		own := File{"a.ase", data}
		in := Input{Images: []Image{{own, []*File{&own}}}, Options: &o, Sprite: &so}
		in.NinePatch = func(part string) bool { return choices&32 != 0 && (part == "" || strings.HasSuffix(part, ".9")) }
		s, err := Load(in, func(raster.Digest, *raster.Image) {})
		if err != nil {
			return
		}
		var read Source
		if err := wire.Decode(wire.Encode(s.Code), read.Code); err != nil || !read.Fits(&o) || Sum(wire.Encode(read.codeShape)) != s.Shape {
			t.Fatalf("the source does not survive the cache: %v", err)
		}
		if estimate, cost := Estimate(in), s.Cost(); estimate.Frames != cost.Frames || estimate.Steps != cost.Steps {
			t.Fatalf("estimated %+v, but it costs %+v", estimate, cost)
		}
		for _, frame := range s.Frames {
			for _, c := range frame.Cuts {
				n := c.NineSlice
				if c.Pictures[0] != c.Pictures[1] || n != nil && (n.Left+n.Right > c.Source.Width || n.Top+n.Bottom > c.Source.Height) {
					t.Fatalf("the map differs from its sprite, or the edges %+v do not fit: %+v", n, c)
				}
			}
		}
	})
}
