package layout

// generate returns n items from a generator with a fixed seed.
func generate(n int, next func(i int, rng *random) Item) []Item {
	rng := random(n)
	items := make([]Item, n)
	for i := range items {
		items[i] = next(i, &rng)
	}
	return items
}

func randomItems(n, lo, hi int, rotate bool) []Item {
	return generate(n, func(_ int, rng *random) Item {
		return Item{W: rng.between(lo, hi), H: rng.between(lo, hi), Rotate: rotate}
	})
}

// animations returns groups of up to frames items whose sizes vary a little within the group.
func animations(n, frames, lo, hi int) []Item {
	var base Item
	left := 0
	return generate(n, func(i int, rng *random) Item {
		if left == 0 {
			base, left = Item{W: rng.between(lo, hi), H: rng.between(lo, hi), Group: i + 1}, rng.between(1, frames)
		}
		left--
		return Item{W: base.W - rng.below(base.W/8+1), H: base.H - rng.below(base.H/8+1), Group: base.Group}
	})
}

// shapes are art of many kinds, with the pages and the share of their area in thousandths that
// Pack must reach under the plain rules.
var shapes = []struct {
	name        string
	items       []Item
	pages, fill int
}{
	{"uniform tiles", repeat(5000, Item{W: 32, H: 32}), 2, 995},
	{"uniform oblongs", repeat(700, Item{W: 150, H: 70, Rotate: true}), 2, 990},
	{"a dozen", randomItems(12, 10, 200, false), 1, 920},
	{"sixty", randomItems(60, 10, 200, false), 1, 940},
	{"random", randomItems(1500, 4, 160, true), 3, 990},
	{"random upright", randomItems(500, 20, 300, false), 4, 980},
	{"large", randomItems(150, 200, 700, false), 7, 965},
	{"strips", generate(600, func(i int, rng *random) Item {
		if i%2 == 0 {
			return Item{W: rng.between(200, 2000), H: rng.between(1, 30)}
		}
		return Item{W: rng.between(1, 30), H: rng.between(200, 2000)}
	}), 3, 900},
	{"a few huge", append(randomItems(800, 8, 100, true), randomItems(7, 900, 1900, true)...), 7, 990},
	{"many groups", animations(4000, 12, 16, 128), 5, 980},
	{"large groups", animations(600, 30, 100, 400), 9, 930},
	{"groups and singles", append(animations(500, 16, 60, 250), randomItems(400, 8, 200, false)...), 4, 970},
}
