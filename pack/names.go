package pack

import (
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// frameSet is the sources of an atlas and the frames that they give.
type frameSet struct {
	sources []source
	plan    *naming.Plan // not stored, so nil in a state that was loaded
	// sameShapes says that frames, their sizes and the options are those of the previous result.
	sameShapes bool
}

// frame returns the sprite that is frame i of the plan.
func (s *frameSet) frame(i int) *sprite.Frame {
	f := &s.plan.Frames[i]
	return &s.sources[f.File].Frames[f.Sub]
}

// nameFrames gives every frame its key.
func nameFrames(r *request, sources []source) (*frameSet, advice, error) {
	old := r.old
	frames := &frameSet{sources: sources, plan: old.plan}
	sameNames := old.plan != nil && old.settings == r.settings &&
		slices.EqualFunc(old.sources, sources, func(was, now source) bool { return was.path == now.path && was.SameNames(now.Source) })
	if sameNames {
		frames.sameShapes = slices.EqualFunc(old.sources, sources, func(was, now source) bool { return was.Shape == now.Shape })
	} else {
		files := make([]naming.File, len(sources))
		for i, s := range sources {
			files[i] = naming.File{Path: s.path, Source: s.Source}
		}
		plan, err := naming.Make(files, r.Options, r.Root)
		if err != nil {
			return nil, advice{}, err
		}
		frames.plan = plan
	}
	said := advice{warnings: slices.Clone(frames.plan.Warnings)}
	if len(frames.plan.Frames) == 0 {
		said.warnings = append(said.warnings, spec.Problemf(r.Root,
			"the atlas %q has no sprites; add some here, or check its `include` and `exclude`", r.Options.Name))
	}
	return frames, said, nil
}
