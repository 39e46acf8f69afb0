package pack

import (
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// frameSet is the sources of an atlas and the frames that they give.
type frameSet struct {
	sources []source

	// The rest is not stored, so plan is nil in a state that was loaded.
	plan   *naming.Plan
	advice advice
	// sameShapes says that frames, their sizes and the options are those of the previous result.
	sameShapes bool
	// redrawn holds, given sameShapes, the only frames whose pixels can differ from that result's.
	redrawn []int
}

// frame returns the sprite that is frame i of the plan.
func (s *frameSet) frame(i int) *sprite.Frame {
	f := &s.plan.Frames[i]
	return &s.sources[f.File].Frames[f.Sub]
}

// nameFrames gives every frame its key.
func nameFrames(r *request, sources []source) (*frameSet, error) {
	old := r.old
	changed, sameNames := changedSources(r, sources)
	sameShapes := sameNames
	for _, i := range changed {
		was, now := old.sources[i], sources[i]
		sameNames = sameNames && was.SameNames(now.Source)
		sameShapes = sameShapes && was.Shape == now.Shape && was.Opaque == now.Opaque
	}
	frames := &frameSet{sources: sources, plan: old.plan, sameShapes: sameShapes}
	if sameShapes {
		frames.advice, frames.redrawn = old.advice, frames.framesOf(changed)
		return frames, nil
	}
	if !sameNames {
		files := make([]naming.File, len(sources))
		for i, s := range sources {
			files[i] = naming.File{Path: s.path, Source: s.Source}
		}
		plan, err := naming.Make(files, r.Options, r.Root)
		if err != nil {
			return nil, err
		}
		frames.plan = plan
	}
	frames.advice = adviseOnFrames(r, frames)
	return frames, nil
}

// changedSources returns the positions of the sources that are not the previous result's, if that
// had the same paths and options.
func changedSources(r *request, sources []source) (changed []int, samePaths bool) {
	old := r.old
	if old.plan == nil || old.settings != r.settings || len(old.sources) != len(sources) {
		return nil, false
	}
	for i := range sources {
		if sources[i].path != old.sources[i].path {
			return nil, false
		}
		if sources[i].key != old.sources[i].key {
			changed = append(changed, i)
		}
	}
	return changed, true
}

// framesOf returns the frames that the sources at some positions give.
func (s *frameSet) framesOf(sources []int) (frames []int) {
	wanted := make([]bool, len(s.sources))
	for _, i := range sources {
		wanted[i] = true
	}
	for i := range s.plan.Frames {
		if wanted[s.plan.Frames[i].File] {
			frames = append(frames, i)
		}
	}
	return frames
}
