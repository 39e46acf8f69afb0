package aseprite

import (
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	// maxPainted bounds the time a file takes: the pixels blended over all layers and frames.
	maxPainted = 4 * spec.MaxFilePixels
	// maxGroupPixels bounds the memory of the canvases that nested groups need at one time.
	maxGroupPixels = spec.MaxSide * spec.MaxSide
)

// cost is the work that a file asks for, in pixels.
type cost struct {
	inflated, painted int64
	levels            []int64 // the most that the canvas of each level of groups comes to hold
}

// hold notes what a group covers, and returns what the canvases of all levels hold together.
func (c *cost) hold(level int, pixels int64) (held int64) {
	for len(c.levels) <= level {
		c.levels = append(c.levels, 0)
	}
	c.levels[level] = max(c.levels[level], pixels)
	for _, n := range c.levels {
		held += n
	}
	return held
}

// cover returns a bound on the pixels of the tiles that a step is drawn on.
func (r *renderer) cover(s *step) (pixels int64) {
	if s.cel != nil {
		size := r.shown(s.cel).Inset(-raster.TileSide).Size()
		pixels = int64(size.X) * int64(size.Y)
	}
	for _, member := range s.members {
		pixels += r.cover(member)
	}
	return min(pixels, int64(r.Width)*int64(r.Height))
}

// survey refuses, before any pixel is touched, a file that cannot be drawn or would cost too much.
func (r *renderer) survey() error {
	var total cost
	for i := range r.frames {
		if err := r.surveySteps(r.plan(&r.frames[i]), 0, &total); err != nil {
			return err
		}
	}
	return nil
}

func (r *renderer) surveySteps(steps []*step, level int, total *cost) error {
	const stepCost = 256 // so that many tiny cels and groups count too
	for _, s := range steps {
		if s.layer.mode >= modeCount {
			return format.Unsupported("a new blend mode (%d) on layer %q", s.layer.mode, s.layer.name)
		}
		var err error
		total.painted += stepCost
		if s.cel != nil {
			err = r.surveyCel(s.cel, total)
		} else {
			err = r.surveyGroup(s, level, total)
		}
		switch {
		case err != nil:
			return err
		case total.inflated > spec.MaxFilePixels:
			return tooManyPixels("cels")
		case total.painted > maxPainted:
			return fmt.Errorf("drawing every layer of every frame takes more than the limit of %d million pixels; merge layers, or split the file",
				maxPainted/1_000_000)
		}
	}
	return nil
}

func (r *renderer) surveyGroup(s *step, level int, total *cost) error {
	covered := r.cover(s)
	total.painted += covered
	if total.hold(level, covered) > maxGroupPixels {
		return fmt.Errorf("groups nested %d deep on a canvas of %dx%d are over the limit of %d million pixels; flatten some of them",
			len(total.levels), r.Width, r.Height, maxGroupPixels/1_000_000)
	}
	return r.surveySteps(s.members, level+1, total)
}

func (r *renderer) surveyCel(c *cel, total *cost) error {
	pictures := []*picture{c.picture}
	if c.picture.tiles != nil {
		t := r.tilesets[c.layer.tileset]
		if t == nil || c.layer.kind != tilemapLayer {
			return format.Damaged("layer %q has no tileset", c.layer.name)
		}
		if t.picture == nil {
			return fmt.Errorf("layer %q uses a tileset from another file; embed the tileset, or convert the layer to a normal one", c.layer.name)
		}
		pictures = append(pictures, t.picture)
	} else if c.picture.w > spec.MaxSide || c.picture.h > spec.MaxSide {
		return fmt.Errorf("a cel of layer %q is %dx%d, over the limit of %d pixels a side; crop the sprite to its canvas",
			c.layer.name, c.picture.w, c.picture.h, spec.MaxSide)
	}
	area := r.shown(c)
	if area.Empty() {
		return nil
	}
	total.painted += int64(area.Dx()) * int64(area.Dy())
	for _, p := range pictures {
		if r.store.expect(p) {
			total.inflated += p.area()
		}
	}
	return nil
}
