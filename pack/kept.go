package pack

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/internal/spec/spritename"
	"github.com/packrat-build/packrat/pack/internal/layout"
)

// A kept layout is given up once it is larger than a fresh one by both of these together.
const (
	maxWastePercent = 15
	wasteAllowance  = 256 * 256
)

func isWasteful(kept, fresh int64) bool {
	return 100*(kept-wasteAllowance) > (100+maxWastePercent)*fresh
}

// keepOrRepack returns the layout that keeps the places of a lock or, with the reason, a fresh one.
func (a *arranger) keepOrRepack(scale int, twins sharing, locked *places.Layout) (_ variant, repacked string, _ error) {
	if holdsTwoLayouts(locked) {
		fresh, err := a.search(scale, twins)
		return fresh, "the sides of a merge had packed it differently" + a.atScale(scale), err
	}
	kept, _, err := a.keep(scale, twins, locked)
	switch {
	case errors.Is(err, layout.ErrNoRoom):
		fresh, err := a.search(scale, twins)
		return fresh, "there was no room for a sprite" + a.atScale(scale), err
	case err != nil:
		return kept, "", a.explain(err, scale, &kept)
	case a.Options.NeedsWholeFonts() && a.splitsFont(&kept, scale):
		fresh, err := a.search(scale, twins)
		return fresh, "there was no room for a glyph on the page of its font" + a.atScale(scale), err
	}
	if !a.mayBeWasteful(scale, &kept, twins, locked) {
		return kept, "", nil
	}
	fresh, err := a.search(scale, twins)
	if err != nil || !isWasteful(kept.Area(), fresh.Area()) {
		return kept, "", nil //nolint:nilerr // a search may fail on pages that are nearly full
	}
	return fresh, fmt.Sprintf("keeping its sprites in place%s would take %d%% more area", a.atScale(scale), 100*kept.Area()/fresh.Area()-100), nil
}

// mayBeWasteful reports whether a kept layout is worth comparing with a fresh one, since a search takes long.
func (a *arranger) mayBeWasteful(scale int, kept *variant, twins sharing, locked *places.Layout) bool {
	least := layout.Floor(a.distinctItems(scale, kept, twins), len(kept.Pages), layoutRules(a.Options))
	return !a.KeepsWaste && isWasteful(kept.Area(), least) && !a.isAsLocked(scale, kept, locked)
}

// isAsLocked reports whether v says just what the lock does.
func (a *arranger) isAsLocked(scale int, v *variant, locked *places.Layout) bool {
	lines := func(l *places.Layout) []byte {
		return places.Atlas{Layouts: map[float64]*places.Layout{1: l}}.Lines("")
	}
	return bytes.Equal(lines(a.placesOf(scale, v)), lines(locked))
}

// distinctItems yields an item for each set of twins.
func (a *arranger) distinctItems(scale int, v *variant, twins sharing) iter.Seq[layout.Item] {
	return func(yield func(layout.Item) bool) {
		for frame, first := range twins {
			if frame == first && !yield(a.itemOf(v, a.piece(frame, scale))) {
				return
			}
		}
	}
}

// holdsTwoLayouts reports whether a merge has left two places for many sprites, as it does after one
// branch has repacked. Taking some from each would move most of the others, and leave holes.
func holdsTwoLayouts(locked *places.Layout) bool {
	const fewest, oneIn = 4, 8
	doubled := 0
	for i := 1; i < len(locked.Sprites); i++ {
		if this, last := &locked.Sprites[i], &locked.Sprites[i-1]; this.Name == last.Name && this.Size == last.Size {
			doubled++
		}
	}
	return doubled >= fewest && doubled*oneIn > len(locked.Sprites)
}

// keep leaves each frame where the lock has it, if it still fits there, and finds room for the others.
func (a *arranger) keep(scale int, twins sharing, locked *places.Layout) (v variant, hints []layout.Hint, err error) {
	pages, claims := pagesIn(locked), a.claims(scale, locked.Sprites)
	v = a.variantOf(scale, placement{sharing: a.sharingOf(claims, twins, len(pages))})
	hints = make([]layout.Hint, len(v.slots))
	for frame, c := range claims {
		hint, lead := &hints[v.slotOf[frame]], v.lead(int(a.piece(frame, scale).extrude))
		hint.Users++
		if c.kind > hint.Kind && c.Page < len(pages) {
			hint.Kind, hint.Place = c.kind, layout.Place{Page: c.Page, X: c.X - lead, Y: c.Y - lead, Rotated: c.Rotated}
		}
	}
	rules := layoutRules(a.Options)
	isChanged := func(c claim) bool { return c.kind != layout.Same }
	rules.KeepHeights = len(claims) == len(locked.Sprites) && len(pages) == len(locked.Pages) && !slices.ContainsFunc(claims, isChanged)
	v.Layout, err = layout.Adjust(a.items(scale, &v), hints, pages, rules)
	v.Layout = a.equalise(v.Layout)
	return v, hints, err
}

// pagesIn returns the sizes of a lock's pages: the larger where a merge has left two, and zero where it
// has left none. No lock has more pages than lines.
func pagesIn(locked *places.Layout) []spec.Size {
	var sizes []spec.Size
	note := func(page int, size spec.Size) {
		if page < len(locked.Pages)+len(locked.Sprites) {
			sizes = append(sizes, make([]spec.Size, max(0, page+1-len(sizes)))...)
			sizes[page] = spec.Size{Width: max(sizes[page].Width, size.Width), Height: max(sizes[page].Height, size.Height)}
		}
	}
	for _, p := range locked.Pages {
		note(p.Page, p.Size)
	}
	for i := range locked.Sprites {
		if page := locked.Sprites[i].Page; page >= len(sizes) {
			note(page, spec.Size{})
		}
	}
	return sizes
}

// sharingOf has twins share a slot if they claim the same place, so that neither moves when one is
// repainted to match the other. A frame with no claim joins a twin, unless that could part it from
// its run.
func (a *arranger) sharingOf(claims []claim, twins sharing, pages int) sharing {
	type circle struct{ twin, run int }
	type key struct {
		circle
		places.Corner
	}
	runs := make([]int, len(twins))
	if pages > 1 {
		runs = longRuns(a.runs)
	}
	claimed := func(i int) key { return key{circle{twins[i], -1}, claims[i].Corner} }
	twinned, hosts := twins.sharers(), map[circle]int{}
	for _, i := range slices.Backward(twinned) {
		if claims[i].kind != layout.None {
			hosts[circle{twins[i], 0}], hosts[circle{twins[i], runs[i]}] = i, i
		}
	}
	return shareAmong(len(twins), twinned, func(i int) key {
		host, found := hosts[circle{twins[i], runs[i]}]
		switch {
		case claims[i].kind != layout.None:
			return claimed(i)
		case a.Options.Layout == spec.LayoutFixed:
			return key{circle: circle{i, 0}}
		case found:
			return claimed(host)
		}
		return key{circle: circle{twins[i], runs[i]}}
	})
}

// rulesOf spells the settings that the lock notes. A layout would survive some changes to these, which
// would then seem to have no effect.
func rulesOf(o *spec.Options) string {
	return fmt.Sprintf("max_size=%dx%d padding=%d border=%d power_of_two=%t square=%t multiple_of=%d align=%d dedupe=%t",
		o.MaxWidth, o.MaxHeight, o.Padding, o.Border, o.PowerOfTwo, o.Square, o.SideMultiple(), o.Alignment(), o.Dedupe)
}

// lockOf returns the lines that keep the places of some variants.
func (a *arranger) lockOf(variants []variant) []byte {
	locked := places.Atlas{Layouts: map[float64]*places.Layout{}}
	if len(places.OrderOf(a.Lock)) > 0 {
		was, _ := a.locked()
		locked.Order = was.Order
	}
	if a.Options.Layout == spec.LayoutFixed { // whose places outlast a while without a scale, or without art
		was, _ := a.locked()
		maps.Copy(locked.Layouts, was.Layouts)
	}
	own := a.layoutsOf(a.Options, variants)
	locked.Rules = own.Rules
	maps.Copy(locked.Layouts, own.Layouts)
	if len(locked.Layouts)+len(locked.Order) == 0 {
		return nil
	}
	return locked.Lines(spritename.Normal(a.Options.Name))
}

// layoutsOf returns the places of some variants, and the rules that they were found under.
func (s *frameSet) layoutsOf(o *spec.Options, variants []variant) places.Atlas {
	locked := places.Atlas{Rules: []string{rulesOf(o)}, Layouts: map[float64]*places.Layout{}}
	for scale := 0; s.hasPlaces(o) && scale < len(variants); scale++ {
		locked.Layouts[o.Scales[scale]] = s.placesOf(scale, &variants[scale])
	}
	return locked
}

// hasPlaces reports whether there is anything for a lock to keep. A grid follows the order of its frames.
func (s *frameSet) hasPlaces(o *spec.Options) bool {
	return o.Layout != spec.LayoutGrid && len(s.plan.Frames) > 0
}

// placesOf lists the sprites in the order of their names.
func (s *frameSet) placesOf(scale int, v *variant) *places.Layout {
	l := &places.Layout{Sprites: make([]places.Sprite, len(v.slotOf))}
	for n, size := range v.Pages {
		l.Pages = append(l.Pages, places.Page{Page: n, Size: size})
	}
	names := s.lockNames()
	for i, frame := range s.lockOrder() {
		p := s.piece(frame, scale)
		at, lead := v.Places[v.slotOf[frame]], v.lead(int(p.extrude))
		corner := places.Corner{Page: at.Page, X: at.X + lead, Y: at.Y + lead, Rotated: at.Rotated}
		l.Sprites[i] = places.Sprite{Name: names[frame], Corner: corner, Size: p.size()}
	}
	return l
}
