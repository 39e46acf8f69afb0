package layout

import (
	"fmt"
	"slices"
	"testing"
)

func benchPack(b *testing.B, items []Item, r Rules) {
	var l Layout
	for b.Loop() {
		l = mustPack(b, items, r)
	}
	b.ReportMetric(float64(len(l.Pages)), "pages")
	b.ReportMetric(float64(pageArea(l.Pages)), "pixels")
}

func BenchmarkPackReference(b *testing.B) {
	for _, ref := range references {
		b.Run(ref.atlas, func(b *testing.B) { benchPack(b, referenceItems(b, ref.atlas), plain) })
	}
}

func BenchmarkPackShapes(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) { benchPack(b, s.items, plain) })
	}
}

// BenchmarkPackScale shows whether the time grows in step with the items.
func BenchmarkPackScale(b *testing.B) {
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprintf("reference x%d", copies), func(b *testing.B) {
			var all []Item
			for _, ref := range references {
				all = append(all, referenceItems(b, ref.atlas)...)
			}
			benchPack(b, generate(copies*len(all), func(i int, rng *random) Item {
				it := all[i%len(all)]
				return Item{W: max(it.W+rng.between(-2, 2), 1), H: max(it.H+rng.between(-2, 2), 1), Rotate: true}
			}), plain)
		})
	}
	const most = 250_000
	for _, c := range []struct {
		name  string
		items []Item
		side  int
	}{
		{"tiny", randomItems(most, 1, 16, true), 16384},
		{"small", randomItems(most, 1, 128, true), 16384},
		{"strips", generate(most, func(_ int, rng *random) Item {
			return Item{W: rng.between(1, 16000), H: rng.between(1, 4), Rotate: true}
		}), 16384},
		{"grouped", animations(most, 8, 4, 100), 16384},
		{"grouped on small pages", animations(most, 8, 4, 100), 256},
		{"a page each", randomItems(most, 33, 64, true), 64},
	} {
		r := plain
		r.MaxW, r.MaxH = c.side, c.side
		b.Run(c.name, func(b *testing.B) { benchPack(b, c.items, r) })
	}
}

func BenchmarkAdjust(b *testing.B) {
	items := randomItems(4400, 16, 36, true)
	l := mustPack(b, items, plain)
	run := func(name string, change func(hints []Hint), more ...Item) {
		b.Run(name, func(b *testing.B) {
			all, hints := slices.Concat(items, more), fixed(l, len(more))
			change(hints)
			for b.Loop() {
				if _, err := Adjust(all, hints, l.Pages, plain); err != nil {
					b.Fatal("not adjusted")
				}
			}
		})
	}
	run("one changed", func(hints []Hint) { hints[7].Kind = Resized })
	run("all changed", func(hints []Hint) {
		for i := range hints {
			hints[i].Kind = Resized
		}
	})
	for _, n := range []int{1, 5000, 50_000} {
		run(fmt.Sprintf("%d added", n), func([]Hint) {}, randomItems(n, 4, 40, true)...)
	}
}
