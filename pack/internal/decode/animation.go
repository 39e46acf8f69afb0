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
	paint    func(canvas *raster.Canvas) error
}

// endless reports whether a file's count of plays means for ever. Where an editor has no word for
// that, people give the largest count that it takes.
func endless(count uint32) bool { return count == 0 || count >= 100 }

// play composites patches one at a time, so that its memory does not grow with their number.
func play(w, h int, patches []patch, loop bool, frame func(*raster.Canvas) error) (Info, error) {
	canvas := raster.NewCanvas(w, h)
	var durations []int
	for i, p := range patches {
		last, rect := i == len(patches)-1, p.rect.Intersect(canvas.Bounds())
		var under *raster.Canvas
		if p.disposal == undoPatch && !last {
			var err error
			under, err = canvas.Extract(rect, raster.Upright, rect.Size(), image.Point{})
			if err != nil {
				return Info{}, err
			}
		}
		if err := p.paint(canvas); err != nil {
			return Info{}, err
		}
		if err := frame(canvas); err != nil {
			return Info{}, err
		}
		switch {
		case under != nil:
			if err := lay(canvas, rect.Min, under, false); err != nil {
				return Info{}, err
			}
		case p.disposal == clearPatch && !last:
			canvas.Erase(rect)
		}
		durations = append(durations, p.duration)
	}
	if len(patches) == 1 {
		return Info{}, nil
	}
	return Info{Durations: durations, Loop: &loop}, nil
}

// lay puts src, which lies within canvas, over what is there or in its place.
func lay(canvas *raster.Canvas, at image.Point, src *raster.Canvas, over bool) error {
	if over {
		return canvas.Paint(at, src, blend)
	}
	canvas.Erase(src.Bounds().Add(at))
	return canvas.Paint(at, src, raster.Replace)
}

// blend mixes with straight alpha and one rounding.
func blend(dst, src []byte) {
	for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[4:], src[4:] {
		c, under := le.Uint32(src), dst[:4]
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
