package unpack

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/pack/internal/cutout"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// expected draws a frame's file the plain way.
func expected(t *testing.T, p picture) *image.NRGBA {
	frame, err := cutout.Frame(p.canvas, p.page, p.i)
	if err != nil {
		t.Fatal(err)
	}
	whole := raster.New(p.size().X, p.size().Y)
	raster.Draw(whole, p.border(), p.border(), frame.Picture(), raster.Upright)
	m := &image.NRGBA{Pix: whole.Pix, Stride: 4 * whole.W, Rect: whole.Bounds()}
	if f := p.page.Frames[p.i]; f.NineSlice != nil {
		black := image.NewUniform(color.Black)
		draw.Draw(m, image.Rect(1+f.NineSlice.Left, 0, 1+f.Size.X-f.NineSlice.Right, 1), black, image.Point{}, draw.Src)
		draw.Draw(m, image.Rect(0, 1+f.NineSlice.Top, 1, 1+f.Size.Y-f.NineSlice.Bottom), black, image.Point{}, draw.Src)
	}
	return m
}

func TestEveryFrameIsDrawnExactlyWholeOrInBands(t *testing.T) {
	const side = 200
	random := rand.New(rand.NewPCG(1, 2))
	art := testart.Sprite(side, side, 1)
	whole := raster.CanvasOf(&raster.Image{W: side, H: side, Pix: art.Pix})
	tiled, _ := whole.Extract(whole.Bounds(), raster.Upright, art.Rect.Size(), image.Point{})
	point := func(least, most int) image.Point {
		return image.Pt(least+random.IntN(most-least+1), least+random.IntN(most-least+1))
	}
	for n := range 300 {
		f := sheetfile.Frame{Size: point(2, side), Offset: point(-20, 50), Area: image.Rectangle{Min: point(0, side), Max: point(0, side)}.Canon()}
		f.Turn = []sheetfile.Turn{sheetfile.Upright, sheetfile.Clockwise, sheetfile.CounterClockwise, sheetfile.UpsideDown}[random.IntN(4)]
		if n%20 < 2 {
			f.Size = point(513, 560)
		}
		if random.IntN(2) == 0 {
			f.NineSlice = &spec.NineSlice{Left: random.IntN(f.Size.X), Right: 1, Top: 1, Bottom: random.IntN(f.Size.Y)}
		}
		p := picture{[]*raster.Canvas{&whole, tiled}[n%2], &sheetfile.Page{Premultiplied: n%3 == 0, Frames: []sheetfile.Frame{f}}, 0}
		data, _ := p.encode(t.Context())
		got, err := png.Decode(bytes.NewReader(data))
		if want := expected(t, p); err != nil || got.Bounds() != want.Rect || !bytes.Equal(got.(*image.NRGBA).Pix, want.Pix) {
			t.Fatalf("frame %d, %+v, differs: %v", n, f, err)
		}
	}
}

func TestNamesAndBytesDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var text string
	for page := range 6 {
		text += "\npage.png\nsize: 40,40\n"
		for n := range 20 {
			text += fmt.Sprintf("%s\nbounds: %d,%d,9,9\n", []string{"twin", "twin~3", fmt.Sprint("own/", page, "-", n)}[n%3], n, page)
		}
	}
	var first testart.Tree
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		dir := t.TempDir()
		testart.Tree{"in/a.atlas": []byte(text), "in/page.png": testart.PNG(testart.Sprite(40, 40, 1))}.Write(t, dir)
		if result, err := run(t, dir); err != nil || len(result.Files) != 120 {
			t.Fatalf("%d files, %v", len(result.Files), err)
		}
		if first == nil {
			first = testart.ReadTree(t, dir)
		} else if err := testart.ReadTree(t, dir).Equal(first); err != nil {
			t.Errorf("on %d cores: %v", cores, err)
		}
	}
}
