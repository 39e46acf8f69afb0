package pack

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/pack/internal/naming"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// frameSet is the sources of an atlas and the frames that they give.
type frameSet struct {
	sources   sourceList
	typefaces []typeface

	// The rest is not stored, so plan is nil in a state that was loaded.
	roll
	pieces []paged.List[piece] // by scale and frame
	advice advice
	// shapes stands for the path and the shape of every source. It is a sum, so an edit changes one term.
	shapes [2]uint64
	// sameShapes says that frames, their sizes and the options are those of the previous result.
	sameShapes bool
	// edited holds, if the plan is that result's, the only frames whose sources differ.
	edited []int
}

// roll is the names of an atlas's frames. Results that have the same share one.
type roll struct {
	plan *naming.Plan
	// framesBySource returns the positions in plan of the frames that each source gives.
	framesBySource func() [][]int
	lockNames      func() []string // by frame
	lockOrder      func() []int    // the frames, sorted by those
	lockNamesKey   func() raster.Digest
	// repeatsLockName is true only of files that are named like the frames of others.
	repeatsLockName func() bool
}

// rollOf returns the roll of a plan that was made from some sources.
func rollOf(plan *naming.Plan, sources sourceList) roll {
	r := roll{plan: plan}
	count := sources.Len()
	r.framesBySource = sync.OnceValue(func() [][]int {
		return groupBy(len(plan.Frames), count, func(i int) int { return plan.Frames[i].File })
	})
	r.lockNames = sync.OnceValue(func() []string { return namesForLock(plan, sources) })
	r.lockOrder = sync.OnceValue(func() []int {
		// Sources are sorted by path, so this is nearly in order, which a stable sort is quick to find.
		order, names := slices.Concat(r.framesBySource()...), r.lockNames()
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Or(strings.Compare(names[i], names[j]), i-j) })
		return order
	})
	r.lockNamesKey = sync.OnceValue(func() raster.Digest {
		return sprite.Sum(wire.Encode(func(c *wire.Codec) { c.Strings(new(r.lockNames())) }))
	})
	r.repeatsLockName = sync.OnceValue(func() bool {
		names := r.lockNames()
		return len(slices.CompactFunc(slices.Clone(r.lockOrder()), func(i, j int) bool { return names[i] == names[j] })) < len(names)
	})
	return r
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
	frames := &frameSet{sources: sources, typefaces: typefaces, roll: old.roll, sameShapes: sameShapes}
	if sameNames {
		frames.shapes = old.shapes
		for _, i := range changed {
			frames.addShape(i, old.sources.At(i), -1)
			frames.addShape(i, sources.At(i), 1)
		}
		frames.edited = frames.framesOf(changed)
		frames.pieces = frames.editPieces(old.pieces, frames.edited)
		if sameShapes {
			frames.advice = old.advice
			return frames, nil
		}
	} else {
		files := make([]naming.File, sources.Len())
		for i, s := range sources.All() {
			files[i] = naming.File{Path: s.path, Source: s.Source}
			frames.addShape(i, s, 1)
		}
		sprites := len(files) - glyphCount(typefaces)
		plan, err := naming.Make(files[:sprites], r.Options, r.Root)
		if err != nil {
			return nil, err
		}
		addGlyphs(plan, sprites, len(files))
		frames.roll = rollOf(plan, sources)
		frames.pieces = frames.listPieces(len(r.Options.Scales))
	}
	frames.advice = adviseOnFrames(r, frames)
	return frames, nil
}

// addShape adds to s.shapes the term of the source at a position, or with the sign -1 takes it out.
func (s *frameSet) addShape(position int, source *source, sign int64) {
	text := binary.AppendUvarint(make([]byte, 0, 256), uint64(position))
	d := sprite.Sum(append(append(text, source.Shape[:]...), source.path...))
	s.shapes[0] += uint64(sign) * binary.LittleEndian.Uint64(d[:])
	s.shapes[1] += uint64(sign) * binary.LittleEndian.Uint64(d[8:])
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

// framesOf returns, in order, the frames that the sources at some positions give.
func (s *frameSet) framesOf(sources []int) (frames []int) {
	for _, i := range sources {
		frames = append(frames, s.framesBySource()[i]...)
	}
	slices.Sort(frames)
	return frames
}
