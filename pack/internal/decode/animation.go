package decode

import (
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// unsetDuration is how long browsers show a frame that asks for no time at all, in milliseconds.
const unsetDuration = 100

// disposal is what becomes of a patch once its frame has been shown.
type disposal int

const (
	keepPatch disposal = iota
	clearPatch
	undoPatch
)

// patch is one frame of a GIF, APNG or WebP: a rectangle that is painted over the frames before it.
type patch struct {
	rect     image.Rectangle // may reach outside the canvas
	disposal disposal
	duration int
	paint    func(canvas *raster.Image) error
}

// play composites patches one at a time, so that its memory does not grow with their number.
func (d *Decoder) play(w, h int, patches []patch, loop bool, frame func(*raster.Image) error) (Info, error) {
	canvas := raster.New(w, h)
	var durations []int
	for i, p := range patches {
		last, rect := i == len(patches)-1, p.rect.Intersect(canvas.Bounds())
		var under *raster.Image
		if p.disposal == undoPatch && !last && !rect.Empty() {
			under = canvas.Crop(rect)
		}
		if err := p.paint(canvas); err != nil {
			return Info{}, err
		}
		shown := canvas
		if !last { // the callee may modify what it is shown
			shown = d.picture(w, h)
			copy(shown.Pix, canvas.Pix)
		}
		if err := frame(shown); err != nil {
			return Info{}, err
		}
		switch {
		case under != nil:
			raster.Draw(canvas, rect.Min.X, rect.Min.Y, under, raster.Upright, 0, 0)
		case p.disposal == clearPatch && !last:
			for y := rect.Min.Y; y < rect.Max.Y; y++ {
				clear(canvas.Pix[4*(y*w+rect.Min.X):][:4*rect.Dx()])
			}
		}
		durations = append(durations, p.duration)
	}
	if len(patches) == 1 {
		return Info{}, nil
	}
	return Info{Durations: durations, Loop: &loop}, nil
}
