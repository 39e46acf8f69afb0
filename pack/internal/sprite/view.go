package sprite

import (
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// view is an area of a picture, so that a frame is not copied until it has been trimmed. The
// rectangles that its methods take and return count from the area's top left.
type view struct {
	image *raster.Image
	area  image.Rectangle
}

func viewOf(m *raster.Image) view { return view{m, m.Bounds()} }

// viewIn also takes an area that overhangs m, which is transparent there.
func viewIn(m *raster.Image, area image.Rectangle) view {
	if area.In(m.Bounds()) {
		return view{m, area}
	}
	out := raster.New(area.Dx(), area.Dy())
	raster.Draw(out, -area.Min.X, -area.Min.Y, m, raster.Upright, 0, 0)
	return viewOf(out)
}

func (v view) size() image.Point { return v.area.Size() }

func (v view) bounds() image.Rectangle { return image.Rectangle{Max: v.size()} }

func (v view) part(r image.Rectangle) view { return view{v.image, r.Add(v.area.Min)} }

// visible returns the smallest rectangle around the pixels whose alpha is above threshold.
func (v view) visible(threshold int) image.Rectangle {
	return v.image.Visible(v.area, uint8(threshold)).Sub(v.area.Min)
}

// picture returns the view's pixels to be read, and copies them only if it must.
func (v view) picture() *raster.Image {
	if v.area == v.image.Bounds() {
		return v.image
	}
	return v.copy()
}

func (v view) copy() *raster.Image { return v.image.Crop(v.area) }

// turned returns the view after so many degrees clockwise.
func (v view) turned(degrees int) view {
	for range degrees / 90 {
		out := raster.New(v.area.Dy(), v.area.Dx())
		raster.Draw(out, 0, 0, v.picture(), raster.Clockwise, 0, 0)
		v = viewOf(out)
	}
	return v
}
