package aseprite

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	// maxPainted bounds the time a file takes: the pixels blended over all layers and frames.
	maxPainted = 4 * spec.MaxFilePixels
	// maxGroupPixels bounds the memory of the canvases that nested groups need at one time.
	maxGroupPixels = spec.MaxSide * spec.MaxSide
)

// Render flattens each frame in order and passes it to emit, which may modify the picture but
// not keep it. Globs choose layers by name or "group/layer" path; none means the visible ones.
func (f *File) Render(globs []string, emit func(*raster.Image) error) error {
	return f.render(globs, func(r *renderer, steps []*step) error { return r.show(steps, emit) })
}

// RenderLayers is Render with one picture for each of TopLayers, in that order, on every frame.
func (f *File) RenderLayers(globs []string, emit func(*raster.Image) error) error {
	var tops []*layer
	return f.render(globs, func(r *renderer, steps []*step) error {
		if tops == nil {
			tops = f.topLayers(r.drawn)
		}
		within := make(map[*layer][]*step, len(tops))
		for _, s := range steps {
			within[s.layer.top] = append(within[s.layer.top], s)
		}
		for _, top := range tops {
			if err := r.show(within[top], emit); err != nil {
				return err
			}
		}
		return nil
	})
}

// render passes the steps of each frame to draw.
func (f *File) render(globs []string, draw func(*renderer, []*step) error) error {
	drawn, err := f.drawnLayers(globs)
	if err != nil {
		return err
	}
	r := renderer{File: f, drawn: drawn, bounds: image.Rect(0, 0, f.Width, f.Height)}
	if err := r.survey(); err != nil {
		return err
	}
	r.row = make([]byte, 4*f.Width)
	for i := range f.frames {
		for _, run := range f.frames[i].palette {
			copy(r.palette[run.first:], run.colours)
		}
		if err := draw(&r, r.plan(&f.frames[i])); err != nil {
			return err
		}
	}
	return nil
}

func (r *renderer) show(steps []*step, emit func(*raster.Image) error) error {
	if err := r.flatten(steps, 0); err != nil {
		return err
	}
	return emit(&raster.Image{W: r.Width, H: r.Height, Pix: r.canvases[0]})
}

type renderer struct {
	*File
	drawn    []bool // by layer
	bounds   image.Rectangle
	palette  [256]pixel
	store    store
	canvases [][]byte // the frame, then one for each level of groups being drawn
	row      []byte
}

// step is a cel, or a group whose members are flattened first and then blended as one.
type step struct {
	layer   *layer
	cel     *cel // nil for a group
	z       int
	members []*step
}

// plan returns what is drawn straight on the canvas of a frame, in order.
func (r *renderer) plan(f *frame) []*step {
	root := &step{}
	groups := map[*layer]*step{}
	var within func(l *layer) *step
	within = func(l *layer) *step {
		if l.parent == nil || !r.groupsBlend {
			return root
		}
		if groups[l.parent] == nil {
			outer := within(l.parent)
			groups[l.parent] = &step{layer: l.parent}
			outer.members = append(outer.members, groups[l.parent])
		}
		return groups[l.parent]
	}
	for i := range f.cels {
		if c := &f.cels[i]; r.drawn[c.layer.index] {
			group := within(c.layer)
			group.members = append(group.members, &step{layer: c.layer, cel: c, z: c.z})
		}
	}
	return root.members
}

// height returns a step's place in the stack. A z-index counts layers of the whole file, but only
// the members of one group where each group is flattened apart.
func (r *renderer) height(s *step) int {
	if r.groupsBlend {
		return s.layer.sibling + s.z
	}
	return s.layer.index + s.z
}

// flatten draws steps on a cleared canvas of the given level.
func (r *renderer) flatten(steps []*step, level int) error {
	if level == len(r.canvases) {
		r.canvases = append(r.canvases, make([]byte, 4*r.Width*r.Height))
	}
	canvas := r.canvases[level]
	clear(canvas)
	slices.SortFunc(steps, func(a, b *step) int {
		return cmp.Or(cmp.Compare(r.height(a), r.height(b)), cmp.Compare(a.z, b.z))
	})
	for _, s := range steps {
		if s.cel != nil {
			if err := r.drawCel(canvas, s.cel); err != nil {
				return err
			}
			continue
		}
		if err := r.flatten(s.members, level+1); err != nil {
			return err
		}
		brush{s.layer.mode, s.layer.opacity, r.oldEditor}.row(canvas, r.canvases[level+1])
	}
	return nil
}

// cost is the work that a file asks for, in pixels.
type cost struct {
	inflated, painted int64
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
	canvas := int64(r.Width) * int64(r.Height)
	if int64(level)*canvas > maxGroupPixels {
		return fmt.Errorf("groups nested %d deep on a canvas of %dx%d are over the limit of %d million pixels; flatten some of them",
			level, r.Width, r.Height, maxGroupPixels/1_000_000)
	}
	for _, s := range steps {
		if s.layer.mode >= modeCount {
			return format.Unsupported("a new blend mode (%d) on layer %q", s.layer.mode, s.layer.name)
		}
		var err error
		total.painted += stepCost
		if s.cel != nil {
			err = r.surveyCel(s.cel, total)
		} else {
			total.painted += canvas
			err = r.surveySteps(s.members, level+1, total)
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
