// Package proof holds what packrat would build against the sheets that a game has now.
package proof

import (
	"image"
	"maps"
	"math"
	"slices"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/internal/spec/spritename"
	"github.com/packrat-build/packrat/pack"
)

// counterpart is an old frame and what packrat makes in its place.
type counterpart struct {
	old shipped.Frame
	now *pack.Unplaced
}

// ScaleOf returns the position among an atlas's scales of the one that takes a sheet's place.
func ScaleOf(sheet *shipped.Sheet, o *spec.Options) int {
	for scale := range o.Scales {
		if o.Resolution(scale) == sheet.Scale {
			return scale
		}
	}
	return 0
}

func counterparts(sheet *shipped.Sheet, outline *pack.Outline) (all []counterpart) {
	byKey := map[string]*pack.Unplaced{}
	for i, f := range outline.Frames {
		if sheet.IsLibGDX() {
			byKey[shipped.Unpadded(f.Key)] = &outline.Frames[i]
		}
	}
	for i, f := range outline.Frames {
		byKey[f.Key] = &outline.Frames[i]
	}
	for _, old := range shipped.FramesOf(sheet.Sheet) {
		if f := byKey[old.Key()]; f != nil {
			all = append(all, counterpart{old, f})
		}
	}
	return all
}

// Fit adds to a table the rules for what some sheets say of single frames and animations, and its outline
// does not. It returns the lines of a lock that give the frames their old places.
func Fit(a *draft.Atlas, o *spec.Options, outline *pack.Outline, sheets []*shipped.Sheet) []byte {
	locked := places.Atlas{Layouts: map[float64]*places.Layout{}}
	for _, sheet := range sheets {
		scale := ScaleOf(sheet, o)
		if locked.Layouts[o.Scales[scale]] != nil {
			continue
		}
		frames := counterparts(sheet, outline)
		if scale == 0 {
			addSpriteRules(a, frames, outline, o.Scales[0])
			addAnimations(a, sheet, outline)
			locked.Order = orderOf(sheet, frames, outline)
		}
		locked.Layouts[o.Scales[scale]] = placesOf(sheet, frames, o)
	}
	return locked.Lines(spritename.Normal(o.Name))
}

// spriteKeys give, for a key of sprite rules, the value that a frame had and whether it has another now. The
// value is nil if there is none that a rule could set.
var spriteKeys = []struct {
	name  string
	value func(c counterpart, scale float64) (old any, differs bool)
}{
	{"trim", func(c counterpart, _ float64) (any, bool) {
		if c.old.IsTrimmed() || !c.now.Trimmed {
			return nil, false
		}
		return false, c.old.Size == image.Pt(c.now.Source.Width, c.now.Source.Height)
	}},
	{"pivot", func(c counterpart, _ float64) (any, bool) {
		if c.old.Pivot == nil {
			return nil, false
		}
		return [2]float64{c.old.Pivot.X, c.old.Pivot.Y}, !samePivot(c.old.Pivot, c.now.Pivot)
	}},
	{"nine_slice", func(c counterpart, scale float64) (any, bool) {
		n := c.old.NineSlice
		if n == nil || c.now.NineSlice != nil || c.now.Padding != nil { // Guides that have changed since are the newer word.
			return nil, false
		}
		edge := func(width int) int { return int(math.Round(float64(width) / scale / c.now.Scale)) }
		return [4]int{edge(n.Left), edge(n.Top), edge(n.Right), edge(n.Bottom)}, true
	}},
}

func samePivot(a, b *spec.Pivot) bool {
	if a == nil || b == nil {
		return a == b
	}
	return math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y) < 1e-3
}

// addSpriteRules writes the commonest value first, as widely as it can, so that new sprites get it too.
func addSpriteRules(a *draft.Atlas, frames []counterpart, outline *pack.Outline, scale float64) {
	for _, key := range spriteKeys {
		var values []any
		files := map[any][]string{} // that need a rule, by value
		bound := map[string]any{}   // what each file must have
		for _, c := range frames {
			value, differs := key.value(c, scale)
			bound[c.now.File] = value
			if differs && files[value] == nil {
				values = append(values, value)
			}
			if differs {
				files[value] = append(files[value], c.now.File)
			}
		}
		for _, f := range outline.Frames {
			if _, isOld := bound[f.File]; !isOld && key.name != "pivot" {
				bound[f.File] = nil
			}
		}
		slices.SortStableFunc(values, func(x, y any) int { return len(files[y]) - len(files[x]) })
		for i, value := range values {
			others := slices.DeleteFunc(slices.Collect(maps.Keys(bound)), func(file string) bool {
				return bound[file] == value || i == 0 && slices.Contains(files[bound[file]], file)
			})
			a.Sprite(draft.Cover(slices.Compact(files[value]), others), key.name, value)
		}
	}
}

// addAnimations defines those that packrat would not find by itself.
func addAnimations(a *draft.Atlas, sheet *shipped.Sheet, outline *pack.Outline) {
	found := map[string][]string{}
	for _, now := range outline.Animations {
		found[now.Name] = now.Frames
	}
	for _, old := range sheet.Animations {
		// A list of one that is named after its frame is written only if it has some timing.
		isPlayed := len(found[old.Name]) > 1
		if len(old.Frames) == 0 || isPlayed && extends(found[old.Name], old.Frames) {
			continue
		}
		keys := []draft.Key{{Name: "name", Value: old.Name}, {Name: "frames", Value: old.Frames}}
		if len(old.Frames) == 1 {
			keys = append(keys, draft.Key{Name: "loop", Value: true})
		}
		a.Rules = append(a.Rules, draft.Rule{Kind: "animation", Keys: keys})
	}
}

// extends reports whether a list has all of another, in order.
func extends(list, other []string) bool {
	for _, item := range list {
		if len(other) > 0 && other[0] == item {
			other = other[1:]
		}
	}
	return len(other) == 0
}

// orderOf returns the old position of each key, unless packrat's own order gives each page the same. Aseprite's
// formats follow their sources, which their tags count in.
func orderOf(sheet *shipped.Sheet, frames []counterpart, outline *pack.Outline) map[string]int {
	own, order := map[*pack.Unplaced]int{}, map[string]int{}
	for i := range outline.Frames {
		own[&outline.Frames[i]] = i
	}
	agrees := len(frames) == len(outline.Frames)
	for i, c := range frames {
		order[c.now.Key] = i + 1
		agrees = agrees && (i == 0 || frames[i-1].old.Page != c.old.Page || own[frames[i-1].now] < own[c.now])
	}
	if agrees || sheet.IsAseprite() {
		return nil
	}
	return order
}

// turns gives the way in which a frame lies on its page under each rotation.
var turns = map[spec.Rotation]sheetfile.Turn{spec.Clockwise: sheetfile.Clockwise, spec.CounterClockwise: sheetfile.CounterClockwise}

func placesOf(sheet *shipped.Sheet, frames []counterpart, o *spec.Options) *places.Layout {
	l := &places.Layout{}
	for page, size := range sheet.Sizes {
		l.Pages = append(l.Pages, places.Page{Page: page, Size: spec.Size{Width: size.X, Height: size.Y}})
	}
	for _, c := range frames {
		if c.old.Turn != sheetfile.Upright && c.old.Turn != turns[o.Rotation] {
			continue
		}
		size := c.old.Kept().Size()
		l.Sprites = append(l.Sprites, places.Sprite{
			Name: c.now.LockName, Size: spec.Size{Width: max(size.X, 1), Height: max(size.Y, 1)},
			Corner: places.Corner{Page: c.old.Page, X: c.old.Area.Min.X, Y: c.old.Area.Min.Y, Rotated: c.old.IsTurned()},
		})
	}
	return l
}
