package layout

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestAdjustProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, items := drawRules(t), drawItems(t, 30)
		l, err := Pack(items, r)
		if err != nil {
			t.Skip(err)
		}
		rng := random(rapid.Uint64().Draw(t, "edits"))
		for range 6 {
			var next []Item
			var hints []Hint
			for i, it := range items {
				kind := Fixed
				if rng.oneIn(6) {
					it.W, it.H, kind = max(it.W+rng.between(-4, 4), 1), max(it.H+rng.between(-4, 4), 1), Near
				}
				if !rng.oneIn(12) {
					next, hints = append(next, it), append(hints, Hint{l.Places[i], kind})
				}
			}
			for _, it := range drawItems(t, 6) {
				next, hints = append(next, it), append(hints, Hint{})
			}
			got, ok := Adjust(next, hints, l.Pages, r)
			if again, _ := Adjust(next, hints, l.Pages, r); !reflect.DeepEqual(got, again) {
				t.Fatalf("two runs differ")
			}
			if !ok {
				continue
			}
			verify(t, next, r, got)
			for i, hint := range hints {
				if hint.Kind == Fixed && got.Places[i] != hint.Place {
					t.Fatalf("item %d moved from %+v to %+v", i, hint.Place, got.Places[i])
				}
			}
			for p, size := range l.Pages {
				if got.Pages[p].Width < size.Width || got.Pages[p].Height < size.Height {
					t.Fatalf("page %d shrank from %v to %v", p, size, got.Pages[p])
				}
			}
			items, l = next, got
		}
	})
}

func TestAdjustCases(t *testing.T) {
	at := func(kind HintKind, page, x, y int) Hint { return Hint{Place{Page: page, X: x, Y: y}, kind} }
	tile, frame := Item{W: 32, H: 32}, Item{W: 32, H: 32, Group: 1}
	strict, single := square(64), square(64)
	strict.StrictGroups, single.Multipack = true, false
	for _, c := range []struct {
		name      string
		items     []Item
		hints     []Hint
		pages     []spec.Size
		rules     Rules
		wantFirst Place       // of the first item
		wantPages []spec.Size // nil if Adjust must give up
	}{
		{
			"a changed item stays", []Item{{W: 20, H: 30}, tile}, []Hint{at(Near, 0, 32, 32), at(Fixed, 0, 0, 0)},
			sizes(64, 64), square(256), Place{X: 32, Y: 32}, sizes(64, 64),
		},
		{
			"a grown item yields to its neighbour", []Item{{W: 40, H: 32}, tile}, []Hint{at(Near, 0, 0, 0), at(Near, 0, 32, 0)},
			sizes(64, 64), square(256), Place{Y: 32}, sizes(64, 64),
		},
		{
			"a hole is used", repeat(3, tile), []Hint{{}, at(Fixed, 0, 0, 0), at(Fixed, 0, 64, 0)},
			sizes(96, 32), square(256), Place{X: 32}, sizes(96, 32),
		},
		{
			"the height grows, with slack", repeat(2, tile), []Hint{{}, at(Fixed, 0, 0, 0)},
			sizes(32, 32), square(256), Place{Y: 32}, sizes(32, 96),
		},
		{
			"then the width", []Item{tile, {W: 32, H: 64}}, []Hint{{}, at(Fixed, 0, 0, 0)},
			sizes(32, 64), square(64), Place{X: 32}, sizes(64, 64),
		},
		{
			"then a page is added", []Item{tile, {W: 64, H: 64}}, []Hint{{}, at(Fixed, 0, 0, 0)},
			sizes(64, 64), square(64), Place{Page: 1}, sizes(64, 64, 64, 64),
		},
		{
			"a frame joins its group", []Item{frame, tile, frame}, []Hint{{}, at(Fixed, 0, 0, 0), at(Fixed, 1, 0, 0)},
			sizes(64, 32, 64, 32), square(64), Place{Page: 1, X: 32}, sizes(64, 32, 64, 32),
		},
		{
			"or leaves it for lack of room", []Item{frame, tile, {W: 64, H: 64, Group: 1}}, []Hint{{}, at(Fixed, 0, 0, 0), at(Fixed, 1, 0, 0)},
			sizes(64, 32, 64, 64), square(64), Place{X: 32}, sizes(64, 32, 64, 64),
		},
		{
			"a new group stays together", []Item{frame, frame, frame, {W: 64, H: 32}}, []Hint{{}, {}, {}, at(Fixed, 0, 0, 0)},
			sizes(64, 64), square(64), Place{Page: 1}, sizes(64, 64, 64, 64),
		},
		{name: "a strict group is full", items: []Item{frame, {W: 64, H: 64, Group: 1}}, hints: []Hint{{}, at(Fixed, 0, 0, 0)}, pages: sizes(64, 64), rules: strict},
		{name: "a strict group is apart", items: repeat(2, frame), hints: []Hint{at(Fixed, 0, 0, 0), at(Fixed, 1, 0, 0)}, pages: sizes(32, 32, 32, 32), rules: strict},
		{name: "the only page is full", items: []Item{tile, {W: 64, H: 64}}, hints: []Hint{{}, at(Fixed, 0, 0, 0)}, pages: sizes(64, 64), rules: single},
		{name: "a page is empty", items: []Item{tile}, hints: []Hint{at(Fixed, 1, 0, 0)}, pages: sizes(32, 32, 32, 32), rules: plain},
		{name: "too much waste", items: []Item{{W: 500, H: 500}}, hints: []Hint{at(Fixed, 0, 0, 0)}, pages: sizes(1000, 1000), rules: plain},
		{name: "fixed items overlap", items: repeat(2, tile), hints: []Hint{at(Fixed, 0, 0, 0), at(Fixed, 0, 33, 0)}, pages: sizes(99, 32), rules: plain},
		{name: "a fixed item is off the page", items: []Item{tile}, hints: []Hint{at(Fixed, 0, 1, 0)}, pages: sizes(32, 32), rules: plain},
		{name: "a page breaks the rules", items: []Item{tile}, hints: []Hint{at(Fixed, 0, 0, 0)}, pages: sizes(65, 32), rules: square(64)},
		{
			"waste that the size rules force", []Item{{W: 1025, H: 8}}, []Hint{at(Fixed, 0, 0, 0)},
			sizes(2048, 2048), with(func(r *Rules) { r.PowerOfTwo, r.Square = true, true }), Place{}, sizes(2048, 2048),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			l, ok := Adjust(c.items, c.hints, c.pages, c.rules)
			if ok != (c.wantPages != nil) {
				t.Fatalf("ok = %v with %+v", ok, l)
			}
			if !ok {
				return
			}
			verify(t, c.items, c.rules, l)
			if l.Places[0] != c.wantFirst || !slices.Equal(l.Pages, c.wantPages) {
				t.Errorf("%+v on %v, want %+v on %v", l.Places[0], l.Pages, c.wantFirst, c.wantPages)
			}
		})
	}
}

// An atlas that only grows never needs a repack, and seldom a new page size.
func TestAdjustOneAtATime(t *testing.T) {
	items, r := randomItems(500, 8, 90, true), with(func(r *Rules) { r.MaxW, r.MaxH = 1024, 1024 })
	l, resized := mustPack(t, items[:10], r), 0
	for n := 11; n <= len(items); n++ {
		next, ok := Adjust(items[:n], fixed(l, 1), l.Pages, r)
		if !ok {
			t.Fatalf("item %d forced a repack of %v", n, l.Pages)
		}
		if !slices.Equal(next.Pages, l.Pages) {
			resized++
		}
		l = next
	}
	verify(t, items, r, l)
	if resized > len(items)/10 || len(l.Pages) > 2 {
		t.Errorf("%d resizes, ending with %v", resized, l.Pages)
	}
}

func TestAdjustThousandsAtOnce(t *testing.T) {
	items, r := animations(8000, 6, 8, 60), with(func(r *Rules) { r.MaxW, r.MaxH = 512, 512 })
	l := mustPack(t, items[:500], r)
	l, ok := Adjust(items, fixed(l, len(items)-500), l.Pages, r)
	if !ok {
		t.Fatal("not adjusted")
	}
	verify(t, items, r, l)
	s := newGeometry(r)
	if fill := 100 * s.total(items, indexes(len(items))) / pageArea(l.Pages); fill < 80 {
		t.Errorf("the pages are %d%% full", fill)
	}
}
