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
	isData bool    // its channels are a companion map's numbers
	vector *vector // if set, the pixels are drawn from this, at whatever size is asked for
}

func viewOf(c *raster.Canvas) view { return view{canvas: c, area: c.Bounds()} }

func viewOfPicture(m *raster.Image) view { return viewOf(new(raster.CanvasOf(m))) }

func (v view) size() image.Point { return v.area.Size() }

func (v view) bounds() image.Rectangle { return image.Rectangle{Max: v.size()} }

func (v view) part(r image.Rectangle) view {
	v.area = r.Add(v.area.Min)
	return v
}

// pixels returns the view with all of its picture on its canvas.
func (v view) pixels() view {
	if v.vector == nil {
		return v
	}
	return v.vector.part(v.area, v.size())
}

// visible returns the smallest rectangle around the pixels whose alpha is above threshold.
func (v view) visible(threshold int) image.Rectangle {
	v = v.pixels()
	return v.canvas.Visible(v.area, uint8(threshold)).Sub(v.area.Min)
}

func (v view) copy() *raster.Image {
	v = v.pixels()
	return v.canvas.Crop(v.area)
}

// sketch is copy for a picture that is valid until the next use of room.
func (v view) sketch(room *raster.Sketch) *raster.Image {
	v = v.pixels()
	return room.Crop(v.canvas, v.area)
}

// scaled returns what lies in window once the view has been resized.
func (v view) scaled(size image.Point, smooth bool, window image.Rectangle) *raster.Image {
	if v.vector != nil {
		drawn := v.vector.part(v.area, size)
		if drawn.size() == size {
			return drawn.part(window).copy()
		}
		drawn.isData = v.isData
		return drawn.scaled(size, true, window)
	}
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
	turn, size := raster.Clockwise, turnedSize(v.size(), degrees)
	if v.vector != nil {
		return view{area: image.Rectangle{Max: size}, isData: v.isData, vector: &vector{v.vector.drawing, v.area, degrees}}, nil
	}
	switch degrees {
	case 180:
		turn = raster.UpsideDown
	case 270:
		turn = raster.CounterClockwise
	}
	out, err := v.canvas.Extract(v.area, turn, size, image.Point{})
	return view{canvas: out, area: image.Rectangle{Max: size}, isData: v.isData}, err
}

func turnedSize(size image.Point, degrees int) image.Point {
	if degrees%180 == 0 {
		return size
	}
	return image.Pt(size.Y, size.X)
}

// turnedArea returns where an area of a picture of the given height lies after a quarter turn clockwise.
func turnedArea(r image.Rectangle, height int) image.Rectangle {
	return image.Rect(height-r.Max.Y, r.Min.X, height-r.Min.Y, r.Max.X)
}
