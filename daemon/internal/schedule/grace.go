package schedule

import "time"

// Debounce finds the moment at which a run of events is over, or has gone on for too long.
type Debounce struct {
	Quiet  time.Duration // the pause that ends a run
	AtMost time.Duration // the longest wait from its first event

	first, last time.Time
}

// Note records an event.
func (d *Debounce) Note(now time.Time) {
	d.first, d.last = Earliest(d.first, now), now
}

// Due returns when the run ends if no more events come, or zero if there is none.
func (d *Debounce) Due() time.Time {
	if d.first.IsZero() {
		return time.Time{}
	}
	return Earliest(d.last.Add(d.Quiet), d.first.Add(d.AtMost))
}

// Take reports whether a run has ended, and forgets it if so.
func (d *Debounce) Take(now time.Time) bool {
	if !Passed(d.Due(), now) {
		return false
	}
	d.first, d.last = time.Time{}, time.Time{}
	return true
}

// Absences gives things that have just gone some time to come back, as they do in the middle of a
// save or a branch switch.
type Absences struct {
	Grace time.Duration

	since map[string]time.Time
}

// Update takes the names that are absent now, and returns those that are still within their
// grace. Any other name is forgotten, so its grace starts afresh when it is next absent.
func (a *Absences) Update(absent []string, now time.Time) (excused []string) {
	waiting := make(map[string]time.Time, len(absent))
	for _, name := range absent {
		since := Earliest(a.since[name], now)
		if !Passed(since.Add(a.Grace), now) {
			waiting[name] = since
			excused = append(excused, name)
		}
	}
	a.since = waiting
	return excused
}

// Names returns those that are within their grace, in no order.
func (a *Absences) Names() (names []string) {
	for name := range a.since {
		names = append(names, name)
	}
	return names
}

// Due returns when the first grace ends, or zero.
func (a *Absences) Due() (due time.Time) {
	for _, since := range a.since {
		due = Earliest(due, since.Add(a.Grace))
	}
	return due
}

// The times that a failure is given.
const (
	firstRetry    = 60 * time.Millisecond  // for a file that its editor still has locked
	failureGrace  = 700 * time.Millisecond // for a broken file to grow whole
	retryInterval = 2 * time.Second        // for a cause that sends no event, such as a full disk
)

// Failure decides when a failure has stood still for long enough to be told, and when to try
// again. The zero value stands for no failure.
type Failure struct {
	signature string
	since     time.Time
}

// Note records a failed attempt. signature changes whenever the failure or its cause does, and
// silent says that the cause may go without any event.
func (f *Failure) Note(signature string, silent bool, now time.Time) (settled bool, retry time.Time) {
	if signature != f.signature {
		f.signature, f.since = signature, now
		return false, now.Add(firstRetry)
	}
	deadline := f.since.Add(failureGrace)
	switch {
	case !Passed(deadline, now):
		return false, deadline
	case silent:
		return true, now.Add(retryInterval)
	}
	return true, time.Time{}
}
