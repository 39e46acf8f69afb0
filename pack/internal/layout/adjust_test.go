package layout

import (
	"reflect"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"pgregory.net/rapid"
)

func TestAdjustProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, items := drawRules(t), drawItems(t, 30)
		r.Fixed = rapid.IntRange(0, 3).Draw(t, "fixed") == 0
		l, err := Pack(items, r)
		if err != nil {
			t.Skip(err)
		}
		rng := random(rapid.Uint64().Draw(t, "edits"))
		for range 6 {
			if again, err := Adjust(items, fixed(l, 0), l.Pages, r); len(items) > 0 && (err != nil || !reflect.DeepEqual(again, l)) {
				t.Fatalf("adjusting %+v to no change gives %+v, %v", l, again, err)
			}
			var next []Item
			var hints []Hint
			for i, it := range items {
				kind := Same
				if rng.oneIn(6) {
					it.W, it.H, kind = max(it.W+rng.between(-4, 4), 1), max(it.H+rng.between(-4, 4), 1), Resized
				}
				if !rng.oneIn(12) {
					next, hints = append(next, it), append(hints, Hint{Place: l.Places[i], Kind: kind})
				}
			}
			for _, it := range drawItems(t, 6) {
				next, hints = append(next, it), append(hints, Hint{})
			}
			got, err := Adjust(next, hints, l.Pages, r)
			if err != nil {
				continue
			}
			verify(t, next, r, got)
			checkStayed(t, next, hints, r, l, got)
			items, l = next, got
		}
	})
}

func checkStayed(t fataler, items []Item, hints []Hint, r Rules, was, now Layout) {
	for i, hint := range hints {
		at := now.Places[i]
		if !r.Fixed && hint.Page >= len(now.Pages) {
			at.Page = hint.Page // its page has taken the number of one that was left empty
		}
		mayLeave := !r.Fixed && (hint.Kind == Resized || r.StrictGroups && items[i].Group != 0)
		if hint.Kind != None && !mayLeave && at != hint.Place {
			t.Fatalf("item %d moved from %+v to %+v", i, hint.Place, at)
		}
	}
	for p, size := range was.Pages {
		if r.Fixed && (now.Pages[p].Width != size.Width || now.Pages[p].Height < size.Height) {
			t.Fatalf("page %d went from %v to %v", p, size, now.Pages[p])
		}
	}
}

func TestAdjustCases(t *testing.T) {
	at := func(kind HintKind, page, x, y int) Hint {
		return Hint{Place: Place{Page: page, X: x, Y: y}, Kind: kind}
	}
	tile, frame := Item{W: 32, H: 32}, Item{W: 32, H: 32, Group: 1}
	strict, single, pinned := square(64), square(64), square(64)
	strict.StrictGroups, single.Multipack, pinned.Fixed = true, false, true
	popular := at(Same, 0, 0, 0)
	popular.Users = 2
	for _, c := range []struct {
		name      string
		items     []Item
		hints     []Hint
		pages     []spec.Size
		rules     Rules
		wantFirst Place       // of the first item
		wantPages []spec.Size // nil if Adjust must give up
	}{
		{"a changed item stays", []Item{{W: 20, H: 30}, tile}, []Hint{at(Resized, 0, 32, 32), at(Same, 0, 0, 0)}, sizes(64, 64), square(256), Place{X: 32, Y: 32}, sizes(64, 64)},
		{"and makes its page taller", []Item{{W: 32, H: 40}}, []Hint{at(Resized, 0, 0, 0)}, sizes(32, 32), square(256), Place{}, sizes(32, 64)},
		{"a grown item yields to its neighbour", []Item{{W: 40, H: 32}, tile}, []Hint{at(Resized, 0, 0, 0), at(Resized, 0, 32, 0)}, sizes(64, 64), square(256), Place{Y: 32}, sizes(64, 64)},
		{"a hole is used", repeat(3, tile), []Hint{{}, at(Same, 0, 0, 0), at(Same, 0, 64, 0)}, sizes(96, 32), square(256), Place{X: 32}, sizes(96, 32)},
		{"the height grows, with rows to spare", []Item{{W: 8, H: 8}, tile}, []Hint{{}, at(Same, 0, 0, 0)}, sizes(32, 32), square(256), Place{Y: 32}, sizes(32, 64)},
		{"and shrinks again", []Item{{W: 32, H: 20}}, []Hint{at(Same, 0, 0, 0)}, sizes(32, 64), square(256), Place{}, sizes(32, 20)},
		{"the only page widens", []Item{tile, {W: 40, H: 96}}, []Hint{{}, at(Same, 0, 0, 0)}, sizes(40, 96), square(96), Place{X: 40}, sizes(72, 96)},
		{"but not one of several large ones", []Item{tile, {W: 60, H: 96}, {W: 96, H: 96}}, []Hint{{}, at(Same, 0, 0, 0), at(Same, 1, 0, 0)}, sizes(60, 96, 96, 96), square(96), Place{Page: 2}, sizes(60, 96, 96, 96, 32, 32)},
		{"nor a fixed one", []Item{tile, {W: 32, H: 64}}, []Hint{{}, at(Same, 0, 0, 0)}, sizes(32, 64), pinned, Place{Page: 1}, sizes(32, 64, 32, 32)},
		{"a frame joins its group", []Item{frame, tile, frame}, []Hint{{}, at(Same, 0, 0, 0), at(Same, 1, 0, 0)}, sizes(64, 32, 64, 32), square(64), Place{Page: 1, X: 32}, sizes(64, 32, 64, 32)},
		{"or leaves it for lack of room", []Item{frame, tile, {W: 64, H: 64, Group: 1}}, []Hint{{}, at(Same, 0, 0, 0), at(Same, 1, 0, 0)}, sizes(64, 32, 64, 64), square(64), Place{X: 32}, sizes(64, 32, 64, 64)},
		{"a new group stays together", []Item{frame, frame, frame, {W: 64, H: 32}}, []Hint{{}, {}, {}, at(Same, 0, 0, 0)}, sizes(64, 64), square(64), Place{Page: 1}, sizes(64, 32, 64, 64)},
		{"a strict group leaves a full page as one", []Item{frame, frame, {W: 64, H: 32}, tile}, []Hint{at(Same, 0, 0, 0), {}, at(Same, 0, 0, 32), at(Same, 0, 32, 0)}, sizes(64, 64), strict, Place{Page: 1}, sizes(64, 64, 32, 64)},
		{"the last page takes an empty one's number", repeat(2, tile), []Hint{at(Same, 2, 8, 0), at(Same, 1, 0, 0)}, sizes(32, 32, 32, 32, 40, 32), square(64), Place{X: 8}, sizes(40, 32, 32, 32)},
		{"unless the layout is fixed", []Item{tile}, []Hint{at(Same, 1, 0, 0)}, sizes(8, 8, 32, 32), pinned, Place{Page: 1}, sizes(8, 8, 32, 32)},
		{"of two in one place, the one that more frames show stays", repeat(2, tile), []Hint{at(Same, 0, 0, 0), popular}, sizes(64, 32), square(64), Place{X: 32}, sizes(64, 32)},
		{"a page covers the places on it", []Item{tile}, []Hint{at(Same, 0, 8, 32)}, sizes(32, 32), square(64), Place{X: 8, Y: 32}, sizes(40, 64)},
		{name: "a strict group fits no page", items: []Item{frame, {W: 64, H: 64, Group: 1}}, hints: []Hint{{}, at(Same, 0, 0, 0)}, pages: sizes(64, 64), rules: strict},
		{name: "the only page is full", items: []Item{tile, {W: 64, H: 64}}, hints: []Hint{{}, at(Same, 0, 0, 0)}, pages: sizes(64, 64), rules: single},
		{name: "fixed items overlap", items: repeat(2, tile), hints: []Hint{at(Same, 0, 0, 0), at(Same, 0, 31, 0)}, pages: sizes(64, 32), rules: pinned},
		{name: "a fixed item outgrows its page", items: []Item{tile}, hints: []Hint{at(Resized, 0, 0, 0)}, pages: sizes(30, 32), rules: pinned},
	} {
		t.Run(c.name, func(t *testing.T) {
			l, err := Adjust(c.items, c.hints, c.pages, c.rules)
			if (err == nil) != (c.wantPages != nil) {
				t.Fatalf("got %+v, %v", l, err)
			}
			if err != nil {
				return
			}
			verify(t, c.items, c.rules, l)
			if l.Places[0] != c.wantFirst || !slices.Equal(l.Pages, c.wantPages) {
				t.Errorf("%+v on %v, want %+v on %v", l.Places[0], l.Pages, c.wantFirst, c.wantPages)
			}
		})
	}
}

func TestNoFreshLayoutIsBelowTheFloor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, items := drawRules(t), drawItems(t, 40)
		if l, err := Pack(items, r); err == nil && len(items) > 0 && l.Area() < Floor(slices.Values(items), len(l.Pages), r) {
			t.Fatalf("%v are below %d", l.Pages, Floor(slices.Values(items), len(l.Pages), r))
		}
	})
}

// An atlas that only grows never needs a repack, and mostly no new page size.
func TestAdjustOneAtATime(t *testing.T) {
	items, r := randomItems(500, 8, 90, true), with(func(r *Rules) { r.MaxW, r.MaxH = 1024, 1024 })
	l, resized := mustPack(t, items[:10], r), 0
	for n := 11; n <= len(items); n++ {
		next, err := Adjust(items[:n], fixed(l, 1), l.Pages, r)
		if err != nil {
			t.Fatalf("item %d forced a repack of %v", n, l.Pages)
		}
		if !slices.Equal(next.Pages, l.Pages) {
			resized++
		}
		l = next
	}
	verify(t, items, r, l)
	if resized > len(items)/4 || len(l.Pages) > 2 {
		t.Errorf("%d resizes, ending with %v", resized, l.Pages)
	}
}

func TestAdjustThousandsAtOnce(t *testing.T) {
	items, r := animations(8000, 6, 8, 60), with(func(r *Rules) { r.MaxW, r.MaxH = 512, 512 })
	l := mustPack(t, items[:500], r)
	l, err := Adjust(items, fixed(l, len(items)-500), l.Pages, r)
	if err != nil {
		t.Fatal("not adjusted")
	}
	verify(t, items, r, l)
	s := newGeometry(r)
	if fill := 100 * s.total(items, indexes(len(items))) / pageArea(l.Pages); fill < 80 {
		t.Errorf("the pages are %d%% full", fill)
	}
}
