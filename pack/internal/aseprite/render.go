package aseprite

import (
	"cmp"
	"image"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Render flattens each frame in order and passes it to emit, which may neither modify the canvas
// nor keep it. Globs choose layers by name or "group/layer" path; none means the visible ones.
func (f *File) Render(globs []string, emit func(*raster.Canvas) error) error {
	return f.render(globs, func(r *renderer, steps []*step) error { return r.show(steps, emit) })
}

// RenderLayers is Render with one picture for each of TopLayers, in that order, on every frame.
func (f *File) RenderLayers(globs []string, emit func(*raster.Canvas) error) error {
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

func (r *renderer) show(steps []*step, emit func(*raster.Canvas) error) error {
	if err := r.flatten(steps, 0); err != nil {
		return err
	}
	return emit(r.canvases[0])
}

type renderer struct {
	*File
	drawn    []bool // by layer
	bounds   image.Rectangle
	palette  [256]pixel
	store    store
	canvases []*raster.Canvas // the frame, then one for each level of groups being drawn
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
		r.canvases = append(r.canvases, raster.NewCanvas(r.Width, r.Height))
	}
	canvas := r.canvases[level]
	canvas.Erase(r.bounds)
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
		b := brush{s.layer.mode, s.layer.opacity, r.oldEditor}
		if err := canvas.Paint(image.Point{}, r.canvases[level+1], b.row); err != nil {
			return err
		}
	}
	return nil
}
