package pack

import (
	"cmp"
	"context"

	"github.com/packrat-build/packrat/internal/spec"
)

// Outline is what is known of an atlas before its sprites have places.
type Outline struct {
	Frames     []Unplaced
	Animations []spec.Animation
}

// Unplaced is a frame of an Outline.
type Unplaced struct {
	File     string // the Path of its source
	LockName string
	Scale    float64 // of its sprite rules
	// Frame is at the main scale, upright and at the corner of the first page.
	spec.Frame
}

// Sketch takes the first steps of Draw: it reads the sources, and names their frames.
func Sketch(ctx context.Context, in Input) (*Outline, error) {
	main := *in.Options
	main.Scales, main.Alpha = main.Scales[:1], spec.AlphaKeep
	in.Options, in.Budget = &main, NewBudget(0) // No pixel is wanted afterwards.
	r := &request{Input: in, ctx: ctx, old: &state{}}
	return guard(in.Root, "packing it", func() (*Outline, error) {
		loader, frames, err := loadFrames(r)
		defer loader.pictures.release()
		if err != nil {
			return nil, err
		}
		return frames.outline(loader.units), nil
	})
}

func (s *frameSet) outline(units unitList) *Outline {
	o := &Outline{Animations: s.plan.Animations}
	for i, name := range s.lockNames()[:len(s.named())] {
		file := units.At(s.plan.Frames[i].File).file
		o.Frames = append(o.Frames, Unplaced{file.Path, name, cmp.Or(file.Options.Scale, 1), s.unplaced(0, i)})
	}
	return o
}

// unplaced returns the manifest's entry for frame i, as if it lay upright at the corner of the first page.
func (s *frameSet) unplaced(scale, i int) spec.Frame {
	named, f := &s.plan.Frames[i], s.frame(i)
	cut := &f.Cuts[scale]
	frame := spec.Frame{
		Key: named.Key, Name: named.Name, Index: named.Index, Frame: spec.Rect{Width: cut.Rect.Width, Height: cut.Rect.Height},
		Source: cut.Source, Offset: spec.Point{X: cut.Rect.X, Y: cut.Rect.Y}, Pivot: f.Pivot,
		Trimmed: cut.Source != spec.Size{Width: cut.Rect.Width, Height: cut.Rect.Height},
	}
	cut.Describe(&frame)
	return frame
}
