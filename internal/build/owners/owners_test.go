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

func TestExchangingAFewKeysIndexesNoOthers(t *testing.T) {
	var x Index[string, int]
	x.Set("a", maps.All(map[string]int{"one": 1, "two": 2, "three": 3}))
	x.Set("b", maps.All(map[string]int{"one": 4}))
	if x.Exchange("a", []string{"one"}, []string{"new"}) {
		t.Error("keys were exchanged before they were indexed")
	}
	x.Owners("", "")
	if !x.Exchange("a", []string{"one", "two"}, []string{"two", "new"}) || x.Exchange("a", []string{"one"}, []string{"other"}) || len(x.pending) > 0 {
		t.Fatal("an exchange should be made if the owner has the keys, and only then")
	}
	for key, want := range map[string]Holding[int]{"one": {"b", 4}, "two": {"a", 1}, "new": {"a", 2}, "three": {"a", 3}} {
		if got := slices.Collect(x.Find(key, "")); !slices.Equal(got, []Holding[int]{want}) {
			t.Errorf("%s is held as %v", key, got)
		}
	}
	x.Set("a", maps.All(map[string]int{}))
	if got := x.Owners("new", ""); got != nil {
		t.Errorf("new is still held by %v", got)
	}
}
