package layout

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/spec"
)

func TestPackProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, items := drawRules(t), drawItems(t, 50)
		l, err := Pack(items, r)
		if again, errAgain := Pack(items, r); !reflect.DeepEqual(l, again) || !reflect.DeepEqual(err, errAgain) {
			t.Fatalf("two runs differ")
		}
		var (
			large    *TooLargeError
			group    *GroupError
			overflow *OverflowError
		)
		switch {
		case errors.As(err, &large):
			if it := items[large.Item]; it.W <= large.Room.Width && it.H <= large.Room.Height {
				t.Fatalf("%+v fits: %v", it, err)
			}
		case errors.As(err, &group) && r.StrictGroups:
		case errors.As(err, &overflow) && !r.Multipack && overflow.Pages > 1:
		case err != nil:
			t.Fatalf("%v", err)
		default:
			verify(t, items, r, l)
		}
	})
}

// with returns the plain rules, changed.
func with(change func(r *Rules)) Rules {
	r := plain
	change(&r)
	return r
}

func square(side int) Rules {
	return Rules{MaxW: side, MaxH: side, MultipleOf: 1, Multipack: true}
}

func sizes(sides ...int) (pages []spec.Size) {
	for s := range slices.Chunk(sides, 2) {
		pages = append(pages, spec.Size{Width: s[0], Height: s[1]})
	}
	return pages
}

func TestPackPageSizes(t *testing.T) {
	one, tile := []Item{{W: 33, H: 10}}, Item{W: 32, H: 32}
	pinwheel := append(repeat(4, Item{W: 30, H: 20, Rotate: true}), Item{W: 10, H: 10})
	for _, c := range []struct {
		name  string
		items []Item
		rules Rules
		want  []spec.Size
	}{
		{"nothing", nil, plain, nil},
		{"no padding at the edge", one, plain, sizes(33, 10)},
		{"border", one, with(func(r *Rules) { r.Border = 3 }), sizes(39, 16)},
		{"power of two", one, with(func(r *Rules) { r.PowerOfTwo = true }), sizes(64, 16)},
		{"square", one, with(func(r *Rules) { r.Square = true }), sizes(33, 33)},
		{"multiple", one, with(func(r *Rules) { r.MultipleOf = 4 }), sizes(36, 12)},
		{"as large as a page", []Item{{W: 2048, H: 2048}}, plain, sizes(2048, 2048)},
		{"fits only turned", []Item{{W: 90, H: 10, Rotate: true}}, with(func(r *Rules) { r.MaxW = 20 }), sizes(10, 90)},
		{"tiles", repeat(64, tile), plain, sizes(270, 270)},
		{"tiles without padding", repeat(64, tile), square(2048), sizes(256, 256)},
		{"tiles on a square", repeat(60, tile), with(func(r *Rules) { r.Square = true }), sizes(270, 270)},
		{"tiles on a power of two", repeat(49, tile), with(func(r *Rules) { r.PowerOfTwo = true }), sizes(256, 256)},
		{"a page each", repeat(3, Item{W: 40, H: 40}), square(64), sizes(40, 40, 40, 40, 40, 40)},
		{"padding wider than a page", repeat(2, tile), with(func(r *Rules) { r.Padding = 1 << 30 }), sizes(32, 32, 32, 32)},
		{"pinwheel", pinwheel, Rules{MaxW: 50, MaxH: 50, MultipleOf: 1}, sizes(50, 50)},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := mustPack(t, c.items, c.rules)
			verify(t, c.items, c.rules, l)
			if !slices.Equal(l.Pages, c.want) {
				t.Errorf("pages %v, want %v", l.Pages, c.want)
			}
		})
	}
}

func TestPackAvoidsThinPages(t *testing.T) {
	for n := 20; n < 80; n++ {
		size := mustPack(t, repeat(n, Item{W: 16, H: 16}), plain).Pages[0]
		if max(size.Width, size.Height) > 8*min(size.Width, size.Height) {
			t.Errorf("%d tiles lie on a page of %v", n, size)
		}
	}
}

func TestErrors(t *testing.T) {
	frames := repeat(3, Item{W: 40, H: 40, Group: 7})
	for _, c := range []struct {
		name  string
		items []Item
		rules Rules
		want  error
	}{
		{
			"too large for a power of two", []Item{{W: 1, H: 1}, {W: 511, H: 1}},
			Rules{MaxW: 1000, MaxH: 300, Border: 1, PowerOfTwo: true, MultipleOf: 1},
			&TooLargeError{Item: 1, Room: spec.Size{Width: 510, Height: 254}},
		},
		{"all border", frames, Rules{MaxW: 64, MaxH: 64, Border: 40, MultipleOf: 1}, &TooLargeError{}},
		{"no power of two is a multiple", frames, Rules{MaxW: 64, MaxH: 64, PowerOfTwo: true, MultipleOf: 3}, &TooLargeError{}},
		{"one page only", frames, Rules{MaxW: 64, MaxH: 64, MultipleOf: 1}, &OverflowError{Pages: 3}},
		{"strict group", frames, Rules{MaxW: 70, MaxH: 70, MultipleOf: 1, Multipack: true, StrictGroups: true}, &GroupError{Group: 7}},
		{"empty item", []Item{{W: 4}}, plain, errors.New("item 0 is empty: 4x0 pixels")},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := Pack(c.items, c.rules); !reflect.DeepEqual(err, c.want) {
				t.Errorf("Pack: %v, want %v", err, c.want)
			}
			if _, _, err := Grid(c.items, c.rules); !reflect.DeepEqual(err, c.want) {
				t.Errorf("Grid: %v, want %v", err, c.want)
			}
		})
	}
}

// pagesOf returns the pages that each group is on.
func pagesOf(items []Item, l Layout) map[int][]int {
	on := map[int][]int{}
	for i, it := range items {
		if p := l.Places[i].Page; it.Group != 0 && !slices.Contains(on[it.Group], p) {
			on[it.Group] = append(on[it.Group], p)
		}
	}
	return on
}

func TestPackKeepsGroupsThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRules(t)
		r.Multipack, r.StrictGroups = true, false
		// Any four items of up to 20 a side fit the smallest page that drawRules gives.
		items := generate(rapid.IntRange(1, 120).Draw(t, "items"), func(i int, rng *random) Item {
			return Item{W: rng.between(1, 20), H: rng.between(1, 20), Rotate: rng.oneIn(2), Group: i % 30}
		})
		items = append(items, repeat(rapid.IntRange(0, 60).Draw(t, "long"), Item{W: 50, H: 50, Group: 99})...)
		l := mustPack(t, items, r)
		verify(t, items, r, l)
		for group, pages := range pagesOf(items, l) {
			if len(pages) > 1 && group != 99 {
				t.Fatalf("group %d is on pages %v", group, pages)
			}
		}
	})
}

func TestPackShapes(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			r := with(func(r *Rules) { r.StrictGroups = true })
			l := mustPack(t, s.items, r)
			verify(t, s.items, r, l)
			geometry := newGeometry(r)
			fill := 1000 * geometry.total(s.items, indexes(len(s.items))) / pageArea(l.Pages)
			if len(l.Pages) > s.pages || fill < int64(s.fill) {
				t.Errorf("%d pages filled to %d, want at most %d filled to %d", len(l.Pages), fill, s.pages, s.fill)
			}
		})
	}
}

// The work is counted in steps, so this holds on any machine.
func TestPackWorkIsLinear(t *testing.T) {
	steps := func(items []Item) int64 {
		p := newPacker(items, with(func(r *Rules) { r.MaxW, r.MaxH = 512, 512 }))
		if _, err := p.pack(); err != nil {
			t.Fatal(err)
		}
		return p.steps
	}
	for name, items := range map[string][]Item{"single": randomItems(30_000, 4, 100, true), "grouped": animations(30_000, 8, 4, 100)} {
		if few, many := steps(items[:3000]), steps(items); many > 11*few {
			t.Errorf("%s: ten times the items take %d steps against %d", name, many, few)
		}
	}
}

func TestPlacesAreAlignedOnPagesOfAnyWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, items := drawRules(t), drawItems(t, 30)
		r.Align = rapid.SampledFrom([]int{3, 4, 8}).Draw(t, "align")
		align := func(n int) int { return ceilDiv(n, r.Align) * r.Align }
		r.Padding, r.Border = align(r.Padding), align(r.Border)
		for i := range items {
			items[i].W, items[i].H = align(items[i].W), align(items[i].H)
		}
		l, err := Pack(items, r)
		if err != nil || len(items) == 0 {
			t.Skip(err)
		}
		verify(t, items, r, l)
		if again, err := Adjust(items, fixed(l, 0), l.Pages, r); err != nil || !reflect.DeepEqual(again, l) {
			t.Fatalf("adjusting %+v to no change gives %+v, %v", l, again, err)
		}
	})
}
