package watch

import (
	"fmt"
	"testing"
	"time"
)

// play adds a path every gap on a clock of its own, for a caller that takes each batch the moment
// it is due. It returns when the batches came, and how many paths they held.
func play(count int, gap time.Duration, path func(int) string) (times []time.Duration, paths int) {
	var elapsed time.Duration
	q := newQueue()
	q.now = func() time.Time { return time.Unix(1e9, 0).Add(elapsed) }
	for n := range count {
		elapsed = time.Duration(n) * gap
		q.add([]string{path(n)}, false)
		if b, wait, _ := q.take(); wait < gap || n == count-1 {
			if elapsed += wait; wait > 0 {
				b, _, _ = q.take()
			}
			times, paths = append(times, elapsed), paths+len(b.Paths)
		}
	}
	return times, paths
}

func distinct(n int) string { return fmt.Sprint(n) }

func TestLoneSavesAreNeverSlowed(t *testing.T) {
	const gap = 5 * time.Millisecond
	times, _ := play(500, gap, distinct)
	for n, at := range times {
		if wait := at - time.Duration(n)*gap; wait > time.Millisecond/2 {
			t.Fatalf("save %d waited %v", n, wait)
		}
	}
}

func TestABurstBecomesAFewBatches(t *testing.T) {
	for gap, most := range map[time.Duration]int{10 * time.Microsecond: 1, 100 * time.Microsecond: 3, time.Millisecond: 50} {
		if times, paths := play(3000, gap, distinct); len(times) > most || paths != 3000 {
			t.Errorf("a file every %v: %d paths in %d batches, want at most %d", gap, paths, len(times), most)
		}
	}
}

func TestASteadyStreamCannotHoldABatch(t *testing.T) {
	times, _ := play(10000, 100*time.Microsecond, func(int) string { return "a" })
	var last time.Duration
	for _, at := range times {
		if at-last > 110*time.Millisecond {
			t.Fatalf("no batch from %v to %v", last, at)
		}
		last = at
	}
}

func TestTooManyPathsBecomeARescan(t *testing.T) {
	q := newQueue()
	for n := range 2 * maxPending {
		q.add([]string{distinct(n)}, false)
	}
	if len(q.paths) > maxPending+1 {
		t.Errorf("%d paths kept", len(q.paths))
	}
	if b, err := q.next(t.Context(), nil); err != nil || !b.Rescan || b.Paths != nil {
		t.Errorf("next = %v paths, rescan %v, %v", len(b.Paths), b.Rescan, err)
	}
}
