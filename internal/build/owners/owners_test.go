package owners

import (
	"maps"
	"slices"
	"testing"
)

func TestAnOwnersLatestItemsAreFound(t *testing.T) {
	var x Index[string, int]
	x.Set("a", maps.All(map[string]int{"shared": 1, "old": 2}))
	x.Set("b", maps.All(map[string]int{"shared": 3}))
	if got := x.Owners("old", ""); !slices.Equal(got, []string{"a"}) {
		t.Errorf("old is held by %v", got)
	}
	x.Set("a", func(yield func(string, int) bool) { _ = yield("shared", 4) && yield("shared", 5) })
	if got := x.Owners("old", ""); got != nil {
		t.Errorf("old is still held by %v", got)
	}
	if got := slices.Collect(x.Find("shared", "b")); !slices.Equal(got, []Holding[int]{{"a", 4}}) {
		t.Errorf("shared is held as %v", got)
	}
}

func TestAskingAboutOthersDoesNotIndexOnesOwn(t *testing.T) {
	var x Index[string, int]
	runs := 0
	for range 3 {
		x.Set("large", func(yield func(string, int) bool) {
			runs++
			yield("file", 0)
		})
		if got := x.Owners("file", "large"); got != nil {
			t.Errorf("file is held by %v", got)
		}
	}
	x.Owners("file", "small")
	x.Owners("file", "small")
	if runs != 1 {
		t.Errorf("the items were indexed %d times", runs)
	}
}
