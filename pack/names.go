package pack

import (
	"slices"
	"sync"

	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// frameSet is the sources of an atlas and the frames that they give.
type frameSet struct {
	sources   sourceList
	typefaces []typeface

	// The rest is not stored, so plan is nil in a state that was loaded.
	plan *naming.Plan
	// framesBySource returns the positions in plan of the frames that each source gives.
	framesBySource func() [][]int
	advice         advice
	// sameShapes says that frames, their sizes and the options are those of the previous result.
	sameShapes bool
	// redrawn holds, given sameShapes, the only frames whose pixels can differ from that result's.
	redrawn []int
}

// frame returns the sprite that is frame i of the plan.
func (s *frameSet) frame(i int) *sprite.Frame {
	f := &s.plan.Frames[i]
	return &s.sources.At(f.File).Frames[f.Sub]
}

// nameFrames gives every frame its key.
func nameFrames(r *request, sources sourceList, chosen *selection) (*frameSet, error) {
	old, typefaces := r.old, chosen.typefaces
	changed, sameNames := changedSources(r, sources)
	sameShapes := sameNames && sameTypefaces(old.typefaces, typefaces) && old.selection.density == chosen.density
	for _, i := range changed {
		was, now := old.sources.At(i), sources.At(i)
		sameNames = sameNames && was.SameNames(now.Source)
		sameShapes = sameShapes && was.Shape == now.Shape && was.Opaque == now.Opaque
	}
	frames := &frameSet{sources: sources, typefaces: typefaces, plan: old.plan, framesBySource: old.framesBySource, sameShapes: sameShapes}
	if sameShapes {
		frames.advice, frames.redrawn = old.advice, frames.framesOf(changed)
		return frames, nil
	}
	if !sameNames {
		files := make([]naming.File, sources.Len())
		for i, s := range sources.All() {
			files[i] = naming.File{Path: s.path, Source: s.Source}
		}
		sprites := len(files) - glyphCount(typefaces)
		plan, err := naming.Make(files[:sprites], r.Options, r.Root)
		if err != nil {
			return nil, err
		}
		addGlyphs(plan, sprites, len(files))
		frames.plan = plan
		count := len(files)
		frames.framesBySource = sync.OnceValue(func() [][]int { return sortFrames(plan, count) })
	}
	frames.advice = adviseOnFrames(r, frames)
	return frames, nil
}

// changedSources returns the positions of the sources that are not the previous result's, if that
// had the same paths and options.
func changedSources(r *request, sources sourceList) (changed []int, samePaths bool) {
	old := r.old
	if old.plan == nil || old.settings != r.settings || old.sources.Len() != sources.Len() {
		return nil, false
	}
	for i := range sources.Unshared(old.sources) {
		was, now := old.sources.At(i), sources.At(i)
		if now.path != was.path {
			return nil, false
		}
		if now.key != was.key {
			changed = append(changed, i)
		}
	}
	return changed, true
}

// sortFrames returns the positions of a plan's frames by their source.
func sortFrames(plan *naming.Plan, sources int) [][]int {
	bySource := make([][]int, sources)
	for i := range plan.Frames {
		file := plan.Frames[i].File
		bySource[file] = append(bySource[file], i)
	}
	return bySource
}

// framesOf returns, in order, the frames that the sources at some positions give.
func (s *frameSet) framesOf(sources []int) (frames []int) {
	for _, i := range sources {
		frames = append(frames, s.framesBySource()[i]...)
	}
	slices.Sort(frames)
	return frames
}
