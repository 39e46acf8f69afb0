package paged

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEditsLeaveEarlierListsAsTheyWere(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, length := range []int{1, PageSize - 1, PageSize, PageSize + 1, 5*PageSize + 7} {
		lists, models := []List[int]{Of(make([]int, length))}, [][]int{make([]int, length)}
		for edit := 1; edit < 60; edit++ {
			from := r.IntN(len(lists))
			positions, model := make([]int, r.IntN(4)), slices.Clone(models[from])
			for n := range positions {
				positions[n] = r.IntN(length)
				model[positions[n]] = 10*edit + n
			}
			lists = append(lists, lists[from].Edit(positions, func(n int, item *int) { *item = 10*edit + n }))
			models = append(models, model)
			if copied := len(lists[edit].Without(lists[from])); copied > len(positions)*PageSize {
				t.Fatalf("%d edits copied %d items", len(positions), copied)
			}
		}
		for k, list := range lists {
			if !slices.Equal(list.Slice(), models[k]) {
				t.Fatalf("list %d of %d items is wrong", k, length)
			}
			other := r.IntN(len(lists))
			unshared := slices.Collect(list.Unshared(lists[other]))
			for i, item := range list.All() {
				if *item != models[k][i] || *item != models[other][i] && !slices.Contains(unshared, i) {
					t.Fatalf("item %d of list %d is wrong, or its difference from list %d is missed", i, k, other)
				}
			}
		}
	}
}

func TestListsOfOtherLengthsShareOnlyWholePages(t *testing.T) {
	items := make([]int, 2*PageSize+5)
	long, short := Of(items), Of(items[:PageSize+5])
	if got := len(long.Without(short)); got != PageSize+5 {
		t.Errorf("the long list has %d items of its own", got)
	}
	if got := len(short.Without(long)); got != 5 {
		t.Errorf("the short list has %d items of its own", got)
	}
}

func TestSearch(t *testing.T) {
	items := []int{2, 4, 6}
	for sought := range 8 {
		at, found := Of(items).Search(func(item *int) int { return cmp.Compare(*item, sought) })
		if wantAt, wantFound := slices.BinarySearch(items, sought); at != wantAt || found != wantFound {
			t.Errorf("%d is at %d, found %v", sought, at, found)
		}
	}
}
