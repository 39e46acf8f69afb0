package layout

import (
	"math/bits"
	"slices"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/spec"
)

// fataler is what testing.T and rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

var plain = Rules{MaxW: 2048, MaxH: 2048, Padding: 2, MultipleOf: 1, Multipack: true}

// verify checks everything that a layout of any kind promises, with none of the package's geometry.
func verify(t fataler, items []Item, r Rules, l Layout) {
	t.Helper()
	if len(l.Places) != len(items) || len(l.Pages) > 1 && !r.Multipack {
		t.Fatalf("%d places for %d items on %d pages", len(l.Places), len(items), len(l.Pages))
	}
	type box struct{ id, x0, y0, x1, y1 int }
	boxes := make([][]box, len(l.Pages))
	home := map[int]int{}
	for i, at := range l.Places {
		it := items[i]
		if at.Rotated {
			if !it.Rotate {
				t.Fatalf("item %d is turned and may not be", i)
			}
			it.W, it.H = it.H, it.W
		}
		b, size := box{i, at.X, at.Y, at.X + it.W, at.Y + it.H}, l.Pages[at.Page]
		if align := max(r.Align, 1); at.X%align != 0 || at.Y%align != 0 {
			t.Fatalf("%+v is not aligned to %d", b, align)
		}
		if min(b.x0, b.y0, size.Width-b.x1, size.Height-b.y1) < r.Border {
			t.Fatalf("%+v crosses the border of a page of %v", b, size)
		}
		boxes[at.Page] = append(boxes[at.Page], b)
		if p, ok := home[it.Group]; ok && p != at.Page && it.Group != 0 && r.StrictGroups {
			t.Fatalf("group %d is on pages %d and %d", it.Group, p, at.Page)
		}
		home[it.Group] = at.Page
	}
	for p, size := range l.Pages {
		if !allowed(size.Width, r.MaxW, r) || !allowed(size.Height, r.MaxH, r) || r.Square && size.Width != size.Height {
			t.Fatalf("a page of %v breaks the rules %+v", size, r)
		}
		on := boxes[p]
		if len(on) == 0 && !r.Fixed {
			t.Fatalf("page %d is empty", p)
		}
		slices.SortFunc(on, func(a, b box) int { return a.y0 - b.y0 })
		for k, a := range on {
			for _, b := range on[k+1:] {
				if b.y0 >= a.y1+r.Padding {
					break
				}
				if a.x0 < b.x1+r.Padding && b.x0 < a.x1+r.Padding {
					t.Fatalf("%+v and %+v are closer than %d", a, b, r.Padding)
				}
			}
		}
	}
}

func allowed(side, limit int, r Rules) bool {
	return side >= 1 && side <= limit && side%r.MultipleOf == 0 && (!r.PowerOfTwo || bits.OnesCount(uint(side)) == 1)
}

func pageArea(pages []spec.Size) (sum int64) {
	for _, size := range pages {
		sum += area(size.Width, size.Height)
	}
	return sum
}

func repeat(n int, it Item) []Item { return slices.Repeat([]Item{it}, n) }

func drawRules(t *rapid.T) Rules {
	r := Rules{
		MaxW:         rapid.IntRange(64, 300).Draw(t, "maxW"),
		MaxH:         rapid.IntRange(64, 300).Draw(t, "maxH"),
		Padding:      rapid.IntRange(0, 5).Draw(t, "padding"),
		Border:       rapid.IntRange(0, 5).Draw(t, "border"),
		PowerOfTwo:   rapid.IntRange(0, 3).Draw(t, "powerOfTwo") == 3,
		Square:       rapid.IntRange(0, 3).Draw(t, "square") == 3,
		MultipleOf:   rapid.SampledFrom([]int{1, 1, 4, 7}).Draw(t, "multipleOf"),
		Multipack:    rapid.IntRange(0, 7).Draw(t, "multipack") < 7,
		StrictGroups: rapid.Bool().Draw(t, "strict"),
	}
	if r.PowerOfTwo && r.MultipleOf == 7 {
		r.MultipleOf = 8
	}
	return r
}

func drawItems(t *rapid.T, most int) []Item {
	side := rapid.SampledFrom([]int{6, 24, 48, 90}).Draw(t, "side")
	groups := rapid.SampledFrom([]int{0, 3, 12}).Draw(t, "groups")
	items := make([]Item, rapid.IntRange(0, most).Draw(t, "items"))
	rng := random(rapid.Uint64().Draw(t, "seed"))
	for i := range items {
		items[i] = Item{W: rng.between(1, side), H: rng.between(1, side), Rotate: rng.below(2) == 0, Group: rng.between(0, groups)}
	}
	t.Log(items)
	return items
}

func mustPack(t fataler, items []Item, r Rules) Layout {
	t.Helper()
	l, err := Pack(items, r)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return l
}

// fixed returns hints that pin a layout's items, followed by those of some new items.
func fixed(l Layout, more int) []Hint {
	hints := make([]Hint, len(l.Places)+more)
	for i, at := range l.Places {
		hints[i] = Hint{Place: at, Kind: Same}
	}
	return hints
}
