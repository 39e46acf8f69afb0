package decode

import (
	"image"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// unsetDuration is how long browsers show a frame that asks for no time at all, in milliseconds.
const unsetDuration = 100

// disposal is what becomes of a patch once its frame has been shown. The numbers are those of APNG.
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

// drawOver blends src, which lies within canvas, with straight alpha and one rounding.
func drawOver(canvas *raster.Image, at image.Point, src *raster.Image) {
	for y := range src.H {
		row := canvas.Pix[4*((at.Y+y)*canvas.W+at.X):]
		for x := range src.W {
			c, under := colourAt(src, y*src.W+x), row[4*x:][:4]
			switch a := c >> 24; {
			case a == 0:
			case a == 255 || under[3] == 0:
				le.PutUint32(under, c)
			default:
				top, bottom := a*255, (255-a)*uint32(under[3])
				sum := top + bottom
				for i := range 3 {
					under[i] = uint8((c>>(8*i)&255*top + uint32(under[i])*bottom + sum/2) / sum)
				}
				under[3] = uint8((sum + 127) / 255)
			}
		}
	}
}
