package sprite

import (
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// view is an area of a canvas, which it may overhang, so that a frame is not copied until it has
// been trimmed. The rectangles that its methods take and return count from the area's top left.
type view struct {
	canvas *raster.Canvas
	area   image.Rectangle
	isData bool // its channels are a companion map's numbers
}

func viewOf(c *raster.Canvas) view { return view{canvas: c, area: c.Bounds()} }

func viewOfPicture(m *raster.Image) view { return viewOf(new(raster.CanvasOf(m))) }

func (v view) size() image.Point { return v.area.Size() }

func (v view) bounds() image.Rectangle { return image.Rectangle{Max: v.size()} }

func (v view) part(r image.Rectangle) view { return view{v.canvas, r.Add(v.area.Min), v.isData} }

// visible returns the smallest rectangle around the pixels whose alpha is above threshold.
func (v view) visible(threshold int) image.Rectangle {
	return v.canvas.Visible(v.area, uint8(threshold)).Sub(v.area.Min)
}

func (v view) copy() *raster.Image { return v.canvas.Crop(v.area) }

// scaled returns what lies in window once the view has been resized.
func (v view) scaled(size image.Point, smooth bool, window image.Rectangle) *raster.Image {
	if smooth && v.isData {
		return v.canvas.ScaleData(v.area, size, window)
	}
	return v.canvas.Scale(v.area, size, smooth, window)
}

// turned returns the view after so many degrees clockwise.
func (v view) turned(degrees int) (view, error) {
	if degrees == 0 {
		return v, nil
	}
	turn, size := raster.Clockwise, image.Pt(v.area.Dy(), v.area.Dx())
	switch degrees {
	case 180:
		turn, size = raster.UpsideDown, v.size()
	case 270:
		turn = raster.CounterClockwise
	}
	out, err := v.canvas.Extract(v.area, turn, size, image.Point{})
	return view{out, image.Rectangle{Max: size}, v.isData}, err
}
