package build

import (
	"context"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Packed is an atlas in memory. It never changes once a job has ended.
type Packed struct {
	*pack.Atlas
	Inputs                // that it was made from
	Listing *scan.Listing // of those inputs
	Key     spec.Key

	// Shown is the atlas as games see it, and Pages holds those of its pages that are no outputs.
	Shown *pack.Atlas
	Pages map[spec.Hash][]byte
}

// maxEdits is the most changed files that are worth looking up one by one.
const maxEdits = 256

// edits returns the sources that have other bytes in a job's inputs, or nil if anything else differs.
func (p *Packed) edits(j *job) (edited []*graph.File) {
	sameBytes := func(a, b graph.File) bool { return a.Path == b.Path && a.Hash == b.Hash }
	if p.Settings != j.inputs.Settings || p.Root != j.inputs.Root || !slices.EqualFunc(p.Extras, j.inputs.Extras, sameBytes) {
		return nil
	}
	former, current := j.State.Listing.Against(p.Files)
	if len(former) != len(current) {
		return nil
	}
	for i := range current {
		was, is := &former[i], &current[i]
		if was.Path != is.Path {
			return nil
		}
		if was.Hash == is.Hash {
			continue
		}
		if len(edited) == maxEdits || was.Foreign != is.Foreign || !slices.Equal(was.Needs(), is.Needs()) {
			return nil
		}
		edited = append(edited, is)
	}
	return edited
}

// show fills in what games see of an atlas that was just packed from in.
func (j *job) show(ctx context.Context, in pack.Input, packed *Packed) error {
	var before *pack.Atlas
	if j.State.Packed != nil {
		before = j.State.Packed.Shown
	}
	packed.Shown = packed.Atlas
	if in.Options.Rotation == spec.CounterClockwise {
		// The native manifest can only say "turned clockwise", so games get a packing of their own.
		options := *in.Options
		options.Rotation, options.Formats, options.Templates = spec.Clockwise, nil, nil
		in.Options, in.Previous, in.Live, in.Finish, in.Progress = &options, before, true, false, nil
		var err error
		packed.Shown, err = pack.Build(ctx, in)
		if err != nil {
			return err
		}
	}
	// Patches go by a view's position, and clients by its scale and map.
	j.Patchable = before != nil && in.Previous == before &&
		slices.EqualFunc(before.Views, packed.Shown.Views, func(a, b pack.View) bool { return a.Scale == b.Scale && a.Map == b.Map })

	isOutput := map[spec.Hash]bool{}
	for _, o := range packed.Outputs {
		isOutput[o.Hash] = true
	}
	packed.Pages = map[spec.Hash][]byte{}
	for _, view := range packed.Shown.Views {
		for _, page := range view.Pages {
			if isOutput[page.Hash] {
				continue
			}
			data, err := j.stash.Get(page.Hash)
			if err != nil {
				return err
			}
			packed.Pages[page.Hash] = data
		}
	}
	return nil
}
