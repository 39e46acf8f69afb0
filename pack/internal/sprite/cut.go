package sprite

import (
	"fmt"
	"image"
	"math"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// cut makes the frame that lies in area of m, at every scale.
func (l *loader) cut(m *raster.Image, area image.Rectangle, nine *spec.NineSlice) (Frame, error) {
	o, so := l.options, l.sprite
	on := func(s spec.Switch) bool { return s == spec.On || s == spec.OnDefault && nine == nil }
	w, h := area.Dx(), area.Dy()
	if nine != nil && (nine.Left+nine.Right > w || nine.Top+nine.Bottom > h) {
		return Frame{}, fmt.Errorf("the nine-slice edges [%d, %d, %d, %d] do not fit its %dx%d pixels; make them smaller",
			nine.Left, nine.Top, nine.Right, nine.Bottom, w, h)
	}
	f := Frame{Rotate: on(so.Rotate), Extrude: so.Extrude, Pivot: so.Pivot, Cuts: make([]Cut, len(o.Scales))}
	for i, scale := range o.Scales {
		size := spec.Size{Width: max(1, scaled(w, scale)), Height: max(1, scaled(h, scale))}
		if max(size.Width, size.Height) > spec.MaxSide {
			return Frame{}, fmt.Errorf("at scale %v it is %dx%d, past the limit of %d pixels a side; use a smaller scale",
				scale, size.Width, size.Height, spec.MaxSide)
		}
		src, whole := l.resize(m, area, size)
		kept := whole
		if on(so.Trim) {
			if kept = src.Visible(whole, uint8(o.TrimThreshold)); kept.Empty() {
				kept = image.Rectangle{Min: whole.Min, Max: whole.Min.Add(image.Pt(1, 1))}
			}
		}
		pic := src.Crop(kept)
		if o.Image == spec.ImageJPEG && (kept != whole || !pic.Opaque()) {
			l.source.Opaque = false
		}
		at := kept.Min.Sub(whole.Min)
		f.Cuts[i] = Cut{
			Source:    size,
			Rect:      spec.Rect{X: at.X, Y: at.Y, Width: pic.W, Height: pic.H},
			NineSlice: scaleEdges(nine, scale, size),
			Pictures:  make([]raster.Digest, 1+len(o.Maps)),
		}
		f.Cuts[i].Pictures[0] = l.finish(pic, o.Alpha)
	}
	return f, nil
}

func (l *loader) cutMap(f *Frame, layer int, m *raster.Image, area image.Rectangle) {
	alpha := l.options.Alpha
	if alpha == spec.AlphaPremultiply {
		alpha = spec.AlphaClear // a map holds data, which multiplying would falsify
	}
	for i := range f.Cuts {
		c := &f.Cuts[i]
		src, whole := l.resize(m, area, c.Source)
		kept := image.Rect(0, 0, c.Rect.Width, c.Rect.Height).Add(whole.Min).Add(image.Pt(c.Rect.X, c.Rect.Y))
		c.Pictures[layer] = l.finish(src.Crop(kept), alpha)
	}
}

// resize returns an image, and the area of it, that show area of m at the given size.
func (l *loader) resize(m *raster.Image, area image.Rectangle, size spec.Size) (*raster.Image, image.Rectangle) {
	if size.Width == area.Dx() && size.Height == area.Dy() {
		return m, area
	}
	if area != m.Bounds() {
		m = m.Crop(area)
	}
	m = m.Scale(size.Width, size.Height, l.options.ScaleFilter == spec.FilterSmooth)
	return m, m.Bounds()
}

// finish gives pic the pixels it will have on the page, and hands it over.
func (l *loader) finish(pic *raster.Image, alpha string) raster.Digest {
	switch alpha {
	case spec.AlphaClear:
		pic.ClearHidden()
	case spec.AlphaPremultiply:
		pic.Premultiply()
	case spec.AlphaBleed:
		pic = pic.Bleed()
	}
	digest := pic.Digest()
	l.keep(digest, pic)
	return digest
}

func scaled(n int, scale float64) int {
	return int(math.Round(min(float64(n)*scale, math.MaxInt32)))
}

func scaleEdges(n *spec.NineSlice, scale float64, size spec.Size) *spec.NineSlice {
	if n == nil {
		return nil
	}
	left, top := min(scaled(n.Left, scale), size.Width), min(scaled(n.Top, scale), size.Height)
	return &spec.NineSlice{
		Left: left, Right: min(scaled(n.Right, scale), size.Width-left),
		Top: top, Bottom: min(scaled(n.Bottom, scale), size.Height-top),
	}
}
