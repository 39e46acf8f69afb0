package schedule

import (
	"slices"
	"testing"
	"time"
)

func at(millis int) time.Time { return time.Unix(1, 0).Add(time.Duration(millis) * time.Millisecond) }

func TestDebounce(t *testing.T) {
	d := Debounce{Quiet: 10 * time.Millisecond, AtMost: 25 * time.Millisecond}
	for _, step := range []struct{ event, due int }{{0, 10}, {9, 19}, {18, 25}} {
		d.Note(at(step.event))
		if !d.Due().Equal(at(step.due)) || d.Take(at(step.due-1)) {
			t.Fatalf("after an event at %d it is due at %v, want %d", step.event, d.Due(), step.due)
		}
	}
	if !d.Take(at(25)) || d.Take(at(99)) {
		t.Error("a run must end exactly once")
	}
}

func TestAbsences(t *testing.T) {
	a := Absences{Grace: 100 * time.Millisecond}
	for _, step := range []struct {
		now             int
		absent, excused []string
		due             time.Time
	}{
		{0, []string{"a"}, []string{"a"}, at(100)},
		{99, []string{"a", "b"}, []string{"a", "b"}, at(100)},
		{100, []string{"a", "b"}, []string{"b"}, at(199)},
		{150, nil, nil, time.Time{}},
		{300, []string{"b"}, []string{"b"}, at(400)},
	} {
		excused := a.Update(step.absent, at(step.now))
		if !slices.Equal(excused, step.excused) || !a.Due().Equal(step.due) {
			t.Errorf("at %d: %q are excused until %v", step.now, excused, a.Due())
		}
	}
}

func TestFailure(t *testing.T) {
	var f Failure
	for _, step := range []struct {
		now             int
		signature       string
		silent, settled bool
		retry           time.Time
	}{
		{0, "half a file", false, false, at(60)},
		{60, "half a file", false, false, at(700)},
		{650, "most of a file", false, false, at(710)},
		{710, "most of a file", false, false, at(1350)},
		{1350, "most of a file", false, true, time.Time{}},
		{2000, "a full disk", true, false, at(2060)},
		{2700, "a full disk", true, true, at(4700)},
	} {
		settled, retry := f.Note(step.signature, step.silent, at(step.now))
		if settled != step.settled || !retry.Equal(step.retry) {
			t.Errorf("at %d: settled %v, retry at %v", step.now, settled, retry)
		}
	}
}
