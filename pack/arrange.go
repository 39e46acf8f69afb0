package pack

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// arranger lays out the frames of an atlas.
type arranger struct {
	*request
	*frameSet
	runs   []int // as findRuns gives them
	locked func() (places.Atlas, error)
	// prepare gets pictures ready that are about to be drawn in new places.
	prepare func([]raster.Digest)
}

// arrange gives every frame its place at every scale. The variants have no pages yet, and lock returns
// the lines that say where the frames are.
func arrange(r *request, frames *frameSet, prepare func([]raster.Digest)) (now arrangement, lock func() []byte, err error) {
	a := &arranger{request: r, frameSet: frames, prepare: prepare}
	now, lock, err = a.arrange()
	for scale := 0; err == nil && scale < len(now.variants); scale++ {
		a.compareWithPrevious(scale, &now.variants[scale])
	}
	return now, lock, err
}

func (a *arranger) arrange() (now arrangement, lock func() []byte, err error) {
	r := a.request
	old, given := r.old.arrangement, r.lockKey(r.Lock)
	sameLock := func() []byte { return r.Lock }
	newLock := func() []byte { return a.lockOf(now.variants) }
	if a.sameShapes && given == old.lockMade {
		if kept, ok := a.keepSlots(); ok {
			return kept, sameLock, nil
		}
	}
	a.locked = sync.OnceValues(func() (places.Atlas, error) { return r.readLock(given) })
	a.runs = a.withFonts(a.findRuns())
	twins := make([]sharing, len(r.Options.Scales))
	for scale := range twins {
		twins[scale] = a.twins(scale)
	}
	key := a.layoutKey(twins)
	holds := key == old.key && len(old.variants) == len(twins) && !slices.ContainsFunc(old.variants, a.isForOthers)
	switch {
	case holds && given == old.lockMade:
		return a.reuse(), sameLock, nil
	case holds && given == old.lockGiven:
		return a.reuse(), newLock, nil
	}
	now, err = a.placeAll(twins)
	now.key, now.lockGiven = key, given
	return now, newLock, err
}

// readLock returns what the lines of the lock say, given their digest. If they are those of a result in memory,
// and say no more than where its frames are, that tells it sooner.
func (r *request) readLock(given raster.Digest) (places.Atlas, error) {
	old := r.old
	isOwn := r.followsResultInMemory() && given == old.lockMade && old.settings == r.settings
	if !isOwn || len(r.Lock) == 0 || r.Options.Layout == spec.LayoutFixed || len(places.OrderOf(r.Lock)) > 0 || old.repeatsLockName() {
		return places.Parse(r.Lock)
	}
	return old.layoutsOf(r.Options, old.variants), nil
}

// lockKey returns the digest of some lines, without reading them if they are the previous result's.
func (r *request) lockKey(lines []byte) raster.Digest {
	if r.followsResultInMemory() && bytes.Equal(lines, r.Previous.Lock) { // which is at once true of the same slice
		return r.old.lockMade
	}
	return sprite.Sum(lines)
}

// layoutKey covers all that decides the places besides the lock, and no pixel.
func (a *arranger) layoutKey(twins []sharing) raster.Digest {
	o := a.Options
	return sprite.Sum(wire.Encode(func(c *wire.Codec) {
		c.String(new(fmt.Sprint(layoutRules(o), o.Name, rulesOf(o), o.Layout, o.Scales, o.Rotation != spec.NoRotation, needsEqualPages(o))))
		sprite.CodeDigest(new(a.lockNamesKey()), c)
		row := make([]byte, 0, 20*paged.PageSize)
		for scale, pieces := range a.pieces {
			for page := range pieces.PageCount() {
				row = row[:0]
				for n, p := range pieces.Page(page) {
					frame := page*paged.PageSize + n
					for _, number := range [...]uint32{uint32(twins[scale][frame]), uint32(a.runs[frame]), uint32(p.w), uint32(p.h), p.number()} {
						row = binary.LittleEndian.AppendUint32(row, number)
					}
				}
				sprite.CodeDigest(new(sprite.Sum(row)), c)
			}
		}
	}))
}

// isForOthers reports whether a variant from a cache cannot be this atlas's, whatever its key says.
func (a *arranger) isForOthers(v variant) bool {
	return len(v.sharing) != len(a.plan.Frames) || len(v.Pages) > 0 && (v.columns != nil) != (a.Options.Layout == spec.LayoutGrid)
}

// reuse returns the previous arrangement, with the present frames in its slots.
func (a *arranger) reuse() arrangement {
	now := a.old.arrangement
	now.variants = nil
	for scale, old := range a.old.variants {
		v := a.variantOf(scale, old.placement)
		v.unmoved = a.sameShapes
		now.variants = append(now.variants, v)
	}
	return now
}

// placeAll keeps the places of the lock where it can, and otherwise packs afresh.
func (a *arranger) placeAll(twins []sharing) (now arrangement, err error) {
	locked, err := a.locked()
	if err != nil {
		return now, err
	}
	switch {
	case !a.hasPlaces(a.Options):
		locked.Layouts = nil
	case a.Options.Layout != spec.LayoutFixed && len(locked.Rules) > 0 && !slices.Contains(locked.Rules, rulesOf(a.Options)):
		locked.Layouts = nil
		now.repacked = "its page settings changed"
	}
	now.variants = make([]variant, len(twins))
	for scale := range twins {
		if err := parallel.Yield(a.ctx); err != nil {
			return now, err
		}
		var repacked string
		switch kept := locked.Layouts[a.Options.Scales[scale]]; {
		case kept == nil:
			now.variants[scale], err = a.packAfresh(scale, twins[scale])
		case a.Options.Layout == spec.LayoutFixed:
			now.variants[scale], err = a.keepFixed(scale, twins[scale], locked)
		default:
			now.variants[scale], repacked, err = a.keepOrRepack(scale, twins[scale], kept)
		}
		if err != nil {
			return now, err
		}
		now.repacked = cmp.Or(now.repacked, repacked)
	}
	return now, nil
}

// packAfresh searches for a layout. That uses one core and moves nearly every sprite, so the others fetch them.
func (a *arranger) packAfresh(scale int, twins sharing) (v variant, err error) {
	parallel.Do(
		func() { v, err = a.search(scale, twins) },
		func() {
			if a.Options.Layout != spec.LayoutGrid && len(a.old.variants) > 0 && len(a.Lock) == 0 {
				a.prepare(a.picturesOf(scale))
			}
		},
	)
	return v, err
}

// search returns the layout that the frames get when none has a place yet.
func (a *arranger) search(scale int, twins sharing) (variant, error) {
	if a.Options.Layout == spec.LayoutFixed {
		twins = upTo(len(twins)) // or a repaint of one could need a new place
	}
	v, err := a.pack(scale, twins)
	split := len(a.runs) + 1
	switch {
	case err == nil:
		split = v.splitRuns(a.runs)
	case !errors.As(err, new(*layout.GroupError)):
		return v, a.explain(err, scale, &v)
	}
	if split == 0 {
		return v, nil
	}
	// One shared picture, such as a blank frame, chains animations into a group that may outgrow
	// a page although each would fit. A copy for each animation then costs less than a split.
	long := longRuns(a.runs)
	withinRuns := shareBy(len(twins), func(i int) [2]int { return [2]int{twins[i], long[i]} })
	if slices.Equal(withinRuns, twins) {
		return v, a.explain(err, scale, &v)
	}
	apart, apartErr := a.pack(scale, withinRuns)
	switch {
	case apartErr == nil && apart.splitRuns(a.runs) < split:
		return apart, nil
	case err != nil:
		return v, a.explain(apartErr, scale, &apart)
	}
	return v, nil
}

func (a *arranger) pack(scale int, s sharing) (v variant, err error) {
	v = a.variantOf(scale, placement{sharing: s})
	if a.Options.Layout == spec.LayoutGrid {
		v.Layout, v.columns, err = layout.Grid(a.items(scale, &v), layoutRules(a.Options))
	} else {
		v.Layout, err = layout.Pack(a.items(scale, &v), layoutRules(a.Options))
	}
	v.Layout = a.equalise(v.Layout)
	return v, err
}

func needsEqualPages(o *spec.Options) bool {
	return slices.ContainsFunc(Formats(), func(f spec.Format) bool { return f.EqualPages && slices.Contains(o.Formats, f.Name) })
}

// equalise gives every page the greatest width and height among them, if a format needs that.
func (a *arranger) equalise(l layout.Layout) layout.Layout {
	if !needsEqualPages(a.Options) {
		return l
	}
	var largest spec.Size
	for _, size := range l.Pages {
		largest.Width = max(largest.Width, size.Width)
		largest.Height = max(largest.Height, size.Height)
	}
	l.Pages = slices.Repeat([]spec.Size{largest}, len(l.Pages))
	return l
}

func (a *arranger) picturesOf(scale int) (pictures []raster.Digest) {
	for i := range a.plan.Frames {
		pictures = append(pictures, a.frame(i).Cuts[scale].Pictures...)
	}
	return pictures
}
