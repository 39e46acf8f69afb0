// Package progress tells how far a set of tasks is, although the tasks only begin and end.
package progress

import (
	"sync"
	"time"
)

// interval is the time between two reports. Work that is over sooner makes none.
const interval = 100 * time.Millisecond

// Meter counts a finished task by its size, and estimates a running one by its age: that is taken to be two
// thirds done when it should have ended, and never gets all the way. So the figure keeps moving, however long
// one task is. A nil Meter does nothing, and any other is safe for concurrent use.
type Meter struct {
	report func(done float64)
	total  float64
	guess  float64 // in seconds for each unit of size

	mu       sync.Mutex
	timer    *time.Timer // nil once stopped
	running  map[*task]bool
	finished float64       // the size of those tasks
	spent    time.Duration // on them
	reported float64
}

type task struct {
	size  float64
	began time.Time
}

// Start returns a meter for tasks whose sizes add up to total, or nil if report is nil. A unit of size is
// expected to take the time perUnit, unless tasks turn out to be slower. What report hears lies
// between 0 and 1, and never falls.
func Start(report func(done float64), total int64, perUnit time.Duration) *Meter {
	if report == nil || total == 0 {
		return nil
	}
	m := &Meter{report: report, total: float64(total), guess: perUnit.Seconds(), running: map[*task]bool{}}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.timer = time.AfterFunc(interval, m.tick)
	return m
}

// Begin counts a task, whose size is above 0, as running until end is called.
func (m *Meter) Begin(size int64) (end func()) {
	if m == nil {
		return func() {}
	}
	t := &task{float64(size), time.Now()}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running[t] = true
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.running, t)
		m.finished += t.size
		m.spent += time.Since(t.began)
	}
}

// Stop ends the reports. None is under way when it returns.
func (m *Meter) Stop() {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.timer.Stop()
		m.timer = nil
	}
}

// almost keeps the end for the caller to report, since more than the tasks may be left to do.
const almost = 0.99

func (m *Meter) tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	pace := max(m.guess, m.spent.Seconds()/max(m.finished, 1))
	done := m.finished
	for t := range m.running {
		age := time.Since(t.began).Seconds()
		done += t.size * age / (age + t.size*pace/2)
	}
	m.reported = max(m.reported, min(done/m.total, almost))
	m.report(m.reported)
	m.timer.Reset(interval)
}
