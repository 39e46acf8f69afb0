package layout

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"
)

func TestCoresChangeNoPlace(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	r := rand.New(rand.NewPCG(4, 4))
	for _, side := range []int{1024, 400, 200} { // one page, a few, and many
		items := make([]Item, manyItems)
		for i := range items {
			items[i] = Item{W: 1 + r.IntN(100), H: 1 + r.IntN(100), Rotate: true}
		}
		var first Layout
		for _, cores := range []int{1, 2, 5} {
			runtime.GOMAXPROCS(cores)
			l, err := Pack(items, Rules{MaxW: side, MaxH: side, Multipack: true})
			if cores == 1 {
				first = l
			}
			if err != nil || !reflect.DeepEqual(l, first) {
				t.Errorf("pages of %d differ on %d cores: %v", side, cores, err)
			}
		}
	}
}

func TestItemsOfOneSizeLieSideBySide(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	var items []Item
	for len(items) < 400 {
		it := Item{W: 10 + r.IntN(60), H: 10 + r.IntN(60), Rotate: true}
		items = append(items, it, it, it, it)
	}
	l, err := Pack(items, Rules{MaxW: 2048, MaxH: 2048})
	if err != nil {
		t.Fatal(err)
	}
	level := 0
	for i, at := range l.Places {
		if i%4 > 0 && at.Y == l.Places[i-1].Y && at.Rotated == l.Places[i-1].Rotated {
			level++
		}
	}
	if pairs := len(items) * 3 / 4; level < pairs/2 {
		t.Errorf("%d of %d are level with the one before", level, pairs)
	}
}
