package sprite

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/cutout"
)

// piece is what becomes one frame: a place in a decoded picture, and what the file says about it.
type piece struct {
	area image.Rectangle // may overhang the picture
	// For a region of another tool's sheet, page and region say where it lies, and area gives its size.
	page   *sheetfile.Page
	region int

	part   int // position in Source.Parts
	label  string
	guides bool // the outer pixels of area are a nine-patch's guides
	pivot  *spec.Pivot
	marks  Marks

	// Set once the piece has been cut.
	frame int             // position in Source.Frames
	kept  image.Rectangle // what cropping left of the turned picture
}

func (p *piece) view(whole view) (view, error) {
	if p.page == nil {
		return whole.part(p.area), nil
	}
	frame, err := cutout.Frame(whole.canvas, p.page, p.region)
	if err != nil {
		return view{}, err
	}
	return viewOf(frame), nil
}

// crop moves the pivot and the marks of a picture of the given size that is cut down to kept.
func (p *piece) crop(size image.Point, kept image.Rectangle) {
	p.marks = p.marks.cropped(size, kept)
	if p.pivot != nil {
		p.pivot = pivotWithin(*p.pivot, size, kept)
	}
}

// turn moves the pivot and the marks of a picture of the given size that is turned clockwise.
func (p *piece) turn(size image.Point, degrees int) {
	for range degrees / 90 {
		p.marks = p.marks.turned(size.Y)
		size = image.Pt(size.Y, size.X)
		if p.pivot != nil {
			p.pivot = pivotWithin(spec.Pivot{X: 1 - p.pivot.Y, Y: p.pivot.X}, size, image.Rectangle{Max: size})
		}
	}
}

// applyRules lets sprite rules overrule the file. They describe the frame as the game gets it,
// turned and cropped to the given size.
func (p *piece) applyRules(so *spec.SpriteOptions, size image.Point) error {
	if so.Pivot != nil {
		p.pivot = so.Pivot
	}
	if so.NineSlice != nil {
		p.marks = p.marks.withNineSlice(*so.NineSlice)
		p.marks.Unmarked.StretchX, p.marks.Unmarked.StretchY = false, false
	}
	n := p.marks.NineSlice
	if n != nil && (n.Left+n.Right > size.X || n.Top+n.Bottom > size.Y) {
		return fmt.Errorf("the nine-slice edges [%d, %d, %d, %d] do not fit its %dx%d pixels; make them smaller",
			n.Left, n.Top, n.Right, n.Bottom, size.X, size.Y)
	}
	return nil
}
