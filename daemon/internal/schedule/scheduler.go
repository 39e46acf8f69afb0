// Package schedule decides when each target's work runs: its order, its cancelling, and the time
// that an unfinished save is given. It knows a target only by its name.
package schedule

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

// Priority says how urgent a job is.
type Priority uint8

// The priorities, most urgent first.
const (
	// Save follows a change that somebody is waiting to see. A newer one of its Kind replaces it.
	Save Priority = iota
	// Asked is work that a command waits for. A save interrupts it, and it then starts again.
	Asked
	// Idle is work that nobody waits for. Any other job of its target interrupts it likewise.
	Idle
	priorities
)

const (
	// quick is how long a save counts as about to finish. Until then it is not superseded, and all
	// other work gives way to it.
	quick = 50 * time.Millisecond
	// maxInterruptions is how often in a row a save, or work that was asked for, is interrupted.
	// The next attempt is left to finish, so that a stream of saves starves nothing.
	maxInterruptions = 3
	// firstReprieve is how long that holds for a job that waits for a program, which may hang. It doubles
	// each time, so a program that does end is still not starved.
	firstReprieve = 2 * time.Second
	// slowSaves is how many saves that are no longer quick may run for each worker.
	slowSaves = 4
)

// Job is a piece of work on one target.
type Job struct {
	Target   string
	Priority Priority
	// Kind, unless empty, makes a job redundant while another of that kind waits for the target.
	Kind string
	// Waits marks a job that spends its time waiting for other programs. However many of them run,
	// they keep no other from starting.
	Waits bool
	// Run returns false if it gave up because ctx was done. It pauses for quick saves in parallel.Yield.
	Run func(ctx context.Context) (finished bool)
}

// task is a job that was submitted.
type task struct {
	Job
	ctx           context.Context
	done          chan struct{}
	interruptions int

	// These are set while it runs.
	cancel      context.CancelFunc
	isQuick     bool
	interrupted bool
	isSpared    bool // it is being left to finish
}

// target is the jobs of one name. It exists only while it has any.
type target struct {
	running *task
	waiting []*task
}

// successorOf returns the waiting job that makes another redundant, or nil.
func (t *target) successorOf(job Job) *task {
	for _, waiting := range t.waiting {
		if job.Kind != "" && waiting.Kind == job.Kind {
			return waiting
		}
	}
	return nil
}

// Scheduler runs jobs, one at a time for each target. It is safe for concurrent use.
type Scheduler struct {
	clock   Clock
	workers int
	way     rightOfWay

	mu         sync.Mutex
	targets    map[string]*target
	queues     [priorities][]*task // oldest first
	running    [priorities]int     // less those that have Waits
	quickSaves int
	closed     bool
	active     sync.WaitGroup
}

// New returns a scheduler that keeps about so many jobs running.
func New(clock Clock, workers int) *Scheduler {
	return &Scheduler{clock: clock, workers: workers, targets: map[string]*target{}}
}

// Submit queues a job, and returns a channel that is closed when the job has finished or will not
// run. The job is cancelled along with ctx.
func (s *Scheduler) Submit(ctx context.Context, job Job) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := &task{Job: job, ctx: ctx, done: make(chan struct{})}
	if s.closed {
		close(fresh.done)
		return fresh.done
	}
	t := s.targets[job.Target]
	if t == nil {
		t = &target{}
		s.targets[job.Target] = t
	}
	if waiting := t.successorOf(job); waiting != nil {
		return waiting.done
	}
	s.enqueue(t, fresh)
	s.interrupt(t)
	s.dispatch()
	return fresh.done
}

// Busy reports whether a target has a job, running or waiting.
func (s *Scheduler) Busy(target string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.targets[target] != nil
}

func (s *Scheduler) enqueue(t *target, job *task) {
	t.waiting = append(t.waiting, job)
	s.queues[job.Priority] = append(s.queues[job.Priority], job)
}

// interrupt cancels a target's running job if one that waits should have its place.
func (s *Scheduler) interrupt(t *target) {
	running := t.running
	if running == nil || running.isQuick || running.isSpared {
		return
	}
	for _, waiting := range t.waiting {
		if waiting.Priority == Save || waiting.Priority < running.Priority {
			running.interrupted = true
			running.cancel()
		}
	}
}

// hasRoom reports whether another job of a priority may start.
func (s *Scheduler) hasRoom(p Priority) bool {
	if p == Save {
		return s.quickSaves < s.workers && s.running[Save] < slowSaves*s.workers
	}
	return s.quickSaves == 0 && s.running[p] < s.workers
}

// dispatch starts as many waiting jobs as there is room for, the most urgent first.
func (s *Scheduler) dispatch() {
	for p := range priorities {
		for i := 0; i < len(s.queues[p]) && s.hasRoom(p); {
			job := s.queues[p][i]
			t := s.targets[job.Target]
			outranked := slices.ContainsFunc(t.waiting, func(other *task) bool { return other.Priority < p })
			if t.running != nil || outranked {
				i++
				continue
			}
			s.queues[p] = slices.Delete(s.queues[p], i, i+1)
			s.start(t, job)
		}
	}
	s.way.claim(s.quickSaves > 0)
}

func (s *Scheduler) start(t *target, job *task) {
	t.waiting = slices.DeleteFunc(t.waiting, func(other *task) bool { return other == job })
	t.running = job
	if !job.Waits {
		s.running[job.Priority]++
	}
	ctx, cancel := context.WithCancel(job.ctx)
	job.cancel, job.interrupted, job.isQuick = cancel, false, job.Priority == Save
	var yields atomic.Bool
	yields.Store(!job.isQuick)
	yielding := parallel.WithPause(ctx, func() {
		if yields.Load() {
			s.way.await(ctx)
		}
	})
	stopTimer := func() {}
	if job.isQuick {
		s.quickSaves++
		stopTimer = s.clock.At(s.clock.Now().Add(quick), func() {
			yields.Store(true)
			s.slowDown(t, job)
		})
	}
	stopSparing := s.spare(t, job)
	s.active.Go(func() {
		finished := ctx.Err() == nil && job.Run(yielding)
		stopTimer()
		stopSparing()
		cancel()
		s.end(t, job, finished)
	})
}

// spare leaves a job to finish if it has been interrupted too often. It returns what to call at the job's end.
func (s *Scheduler) spare(t *target, job *task) (stop func()) {
	excess := job.interruptions - maxInterruptions
	job.isSpared = job.Priority != Idle && excess >= 0
	if !job.isSpared || !job.Waits {
		return func() {}
	}
	return s.clock.At(s.clock.Now().Add(firstReprieve<<min(excess, 16)), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		job.isSpared = false
		s.interrupt(t)
	})
}

// slowDown ends the time in which a save counts as quick.
func (s *Scheduler) slowDown(t *target, job *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if job.isQuick {
		job.isQuick = false
		s.quickSaves--
		s.interrupt(t)
		s.dispatch()
	}
}

func (s *Scheduler) end(t *target, job *task, finished bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.running = nil
	if !job.Waits {
		s.running[job.Priority]--
	}
	if job.isQuick {
		job.isQuick = false
		s.quickSaves--
	}
	cutShort := !finished && job.interrupted && job.ctx.Err() == nil && !s.closed
	switch newer := t.successorOf(job.Job); {
	case !cutShort:
		close(job.done)
	case newer != nil:
		newer.interruptions = job.interruptions + 1
		close(job.done)
	default:
		job.interruptions++
		s.enqueue(t, job)
	}
	if len(t.waiting) == 0 {
		delete(s.targets, job.Target)
	}
	s.dispatch()
}

// Close drops the jobs that wait, cancels those that run, and returns when they have ended.
func (s *Scheduler) Close() {
	s.mu.Lock()
	s.closed = true
	s.queues = [priorities][]*task{}
	for _, t := range s.targets {
		for _, job := range t.waiting {
			close(job.done)
		}
		t.waiting = nil
		if t.running != nil {
			t.running.cancel()
		}
	}
	s.mu.Unlock()
	s.active.Wait()
}

// Crowded reports whether more saves wait than there are workers to start them.
func (s *Scheduler) Crowded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.queues[Save]) > s.workers
}
