package aseprite

import (
	"cmp"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

type slice struct {
	name                string
	hasCentre, hasPivot bool
	keys                []sliceKey
}

// sliceKey is a slice's shape from its frame until the next key, all relative to the canvas.
type sliceKey struct {
	frame          int
	bounds, centre image.Rectangle // the slice is hidden while bounds is empty
	pivot          image.Point
}

// resolveSlices gives each frame the pivot and the centre of the first slice that has one there.
func (p *parser) resolveSlices() {
	for _, s := range p.slices {
		slices.SortStableFunc(s.keys, func(a, b sliceKey) int { return cmp.Compare(a.frame, b.frame) })
	}
	p.Pivots = perFrame(p, "pivot", func(s *slice, key sliceKey) *spec.Pivot {
		if !s.hasPivot {
			return nil
		}
		return &spec.Pivot{X: float64(key.pivot.X) / float64(p.Width), Y: float64(key.pivot.Y) / float64(p.Height)}
	})
	p.NineSlices = perFrame(p, "nine-slice centre", func(s *slice, key sliceKey) *spec.NineSlice {
		if !s.hasCentre {
			return nil
		}
		centre := key.centre.Intersect(image.Rect(0, 0, p.Width, p.Height))
		if centre.Empty() {
			p.warnf("the centre of slice %q is empty or off the canvas, and is not used; move it", s.name)
			return nil
		}
		return &spec.NineSlice{Left: centre.Min.X, Top: centre.Min.Y, Right: p.Width - centre.Max.X, Bottom: p.Height - centre.Max.Y}
	})
}

// maxSlicesUsed bounds the work of perFrame, which is slices times frames.
const maxSlicesUsed = 1000

// perFrame returns nil when no slice gives any frame a value.
func perFrame[T any](p *parser, what string, of func(*slice, sliceKey) *T) []*T {
	var values []*T
	used, clashed := 0, false
	for i := 0; i < len(p.slices) && used < maxSlicesUsed; i++ {
		s, counted := &p.slices[i], false
		for k, key := range s.keys {
			if key.bounds.Empty() || key.frame >= len(p.frames) {
				continue
			}
			value := of(s, key)
			if value == nil {
				continue
			}
			if values == nil {
				values = make([]*T, len(p.frames))
			}
			if !counted {
				used, counted = used+1, true
			}
			end := len(p.frames)
			if k+1 < len(s.keys) {
				end = min(end, s.keys[k+1].frame)
			}
			for frame := key.frame; frame < end; frame++ {
				if values[frame] == nil {
					values[frame] = value
				} else if !clashed {
					clashed = true
					p.warnf("frame %d has more than one slice with a %s, so that of %q is not used; keep it on one slice", frame+1, what, s.name)
				}
			}
		}
	}
	return values
}
