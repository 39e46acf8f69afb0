package daemon

import (
	"testing"

	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestSupersededPagesTakeBoundedMemory(t *testing.T) {
	for pageBytes, want := range map[int]int{1 << 10: keptRevisions, historyBytes / 4: 5, 2 * historyBytes: 2} {
		memory, page := store.NewMemory(), make([]byte, pageBytes)
		memory.SetBudget(1 << 40)
		recent, unchanged := newRecentBlobs(memory), spec.Hash{1: 1}
		memory.Remember(unchanged, make([]byte, historyBytes))
		const saves = 50
		for n := range byte(saves) {
			memory.Remember(spec.Hash{n}, page)
			recent.add("atlas", map[spec.Hash][]byte{{n}: nil, unchanged: nil})
		}
		for n := range saves {
			if held := memory.Held(spec.Hash{byte(n)}) > 0; held != (n >= saves-want) {
				t.Errorf("pages of %d bytes: that of save %d is held: %v", pageBytes, n, held)
			}
		}
		if memory.Held(unchanged) == 0 {
			t.Errorf("pages of %d bytes: the page that every revision names is gone", pageBytes)
		}
	}
}
