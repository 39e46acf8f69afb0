package pack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/internal/spec/spritename"
	"github.com/packrat-build/packrat/pack/internal/layout"
	"github.com/packrat-build/packrat/pack/internal/naming"
)

// claim is the place in the lock that a frame has a right to, and how good a right.
type claim struct {
	places.Corner
	kind layout.HintKind
}

// namesForLock returns what the lock calls each frame. A still goes by its file and not by its key,
// since adding one frame to an animation renumbers the rest.
func namesForLock(plan *naming.Plan, sources sourceList) []string {
	names := make([]string, len(plan.Frames))
	for i := range names {
		f := &plan.Frames[i]
		source := sources.At(f.File)
		names[i] = spritename.Normal(source.path)
		if !source.isStill() {
			names[i] += "#" + f.Key
		}
	}
	return names
}

func (s *source) isStill() bool { return len(s.Frames) == 1 }

func (a *arranger) sizeOf(frame, scale int) spec.Size { return a.piece(frame, scale).size() }

// seeker is a frame that has no line of its name and size.
type seeker struct {
	frame int
	name  string
	size  spec.Size
	own   *places.Sprite // a line of its name, or nil
}

// claims matches frames with the lines of a lock. The lock knows no pixels, so sizes are all
// that shows where a picture went that has another name now.
func (a *arranger) claims(scale int, lines []places.Sprite) []claim {
	claims, seekers, left := a.matchByName(scale, lines)
	h := heirs{claims: claims, taken: map[*places.Sprite]bool{}}
	h.inherit(slices.DeleteFunc(slices.Clone(seekers), func(s seeker) bool { return s.own != nil }), left, path.Base)
	if a.Options.Layout != spec.LayoutFixed {
		h.inherit(seekers, slices.Concat(shiftedLines(seekers), left), withoutDigits)
	}
	for _, s := range seekers {
		if claims[s.frame].kind == layout.None && s.own != nil && !h.taken[s.own] {
			claims[s.frame] = claim{s.own.Corner, layout.Resized}
		}
	}
	h.inherit(seekers, left, func(string) string { return "" })
	return claims
}

// matchByName gives each frame the line that has its name and size. It returns the other frames, and the
// lines whose names no frame has, both sorted by name.
func (a *arranger) matchByName(scale int, lines []places.Sprite) (claims []claim, seekers []seeker, left []*places.Sprite) {
	byName := make([]*places.Sprite, len(lines))
	for i := range lines {
		byName[i] = &lines[i]
	}
	// Only names that the lock quotes are out of order.
	slices.SortStableFunc(byName, func(x, y *places.Sprite) int { return strings.Compare(x.Name, y.Name) })
	names := a.lockNames()
	claims = make([]claim, len(names))
	for _, frame := range a.lockOrder() {
		s := seeker{frame: frame, name: names[frame], size: a.sizeOf(frame, scale)}
		for ; len(byName) > 0 && byName[0].Name < s.name; byName = byName[1:] {
			left = append(left, byName[0])
		}
		for ; len(byName) > 0 && byName[0].Name == s.name; byName = byName[1:] { // a merge may leave several
			line := byName[0]
			s.own = cmp.Or(s.own, line)
			if line.Size == s.size && claims[frame].kind == layout.None {
				claims[frame] = claim{line.Corner, layout.Same}
			}
		}
		if claims[frame].kind == layout.None {
			seekers = append(seekers, s)
		}
	}
	return claims, seekers, append(left, byName...)
}

// shiftedLines returns the lines of resized frames that are numbered alike, if one of them now has the size
// of another's line. That is how it looks when a frame was put in or taken out, and the later ones have
// moved up or down a number.
func shiftedLines(seekers []seeker) (lines []*places.Sprite) {
	had, isShifted := map[likeness]bool{}, map[string]bool{}
	resized := slices.DeleteFunc(slices.Clone(seekers), func(s seeker) bool { return s.own == nil })
	for _, s := range resized {
		had[likeness{s.own.Size, withoutDigits(s.name)}] = true
	}
	for _, s := range resized {
		if family := withoutDigits(s.name); had[likeness{s.size, family}] {
			isShifted[family] = true
		}
	}
	for _, s := range resized {
		if isShifted[withoutDigits(s.name)] {
			lines = append(lines, s.own)
		}
	}
	return lines
}

// likeness is what a frame must have in common with a line to inherit it.
type likeness struct {
	spec.Size
	family string
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}

// heirs hands out lines to the frames that have no claim yet.
type heirs struct {
	claims []claim
	taken  map[*places.Sprite]bool
}

// inherit gives each such frame the first free line of its size and family.
func (h heirs) inherit(seekers []seeker, lines []*places.Sprite, familyOf func(name string) string) {
	free := map[likeness][]*places.Sprite{}
	for _, line := range lines {
		if k := (likeness{line.Size, familyOf(line.Name)}); !h.taken[line] {
			free[k] = append(free[k], line)
		}
	}
	for _, s := range seekers {
		if k := (likeness{s.size, familyOf(s.name)}); h.claims[s.frame].kind == layout.None && len(free[k]) > 0 {
			h.claims[s.frame], h.taken[free[k][0]] = claim{free[k][0].Corner, layout.Inherited}, true
			free[k] = free[k][1:]
		}
	}
}
