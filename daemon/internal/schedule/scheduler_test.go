package schedule

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/testkit/testclock"
)

// bench is a scheduler whose jobs run until the test finishes them. synctest.Wait returns once
// every goroutine is blocked, so no step depends on the machine's speed.
type bench struct {
	*testing.T
	*Scheduler
	clock  *testclock.Clock
	events chan string
	finish map[string]chan struct{}
	waits  bool // its jobs run programs
}

func onBench(t *testing.T, test func(*bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{T: t, clock: new(testclock.Clock), events: make(chan string, 100), finish: map[string]chan struct{}{}}
		b.Scheduler = New(b.clock, 2)
		defer b.Close()
		test(b)
	})
}

func (b *bench) submitWith(ctx context.Context, name, target string, p Priority) <-chan struct{} {
	finish := make(chan struct{})
	b.finish[name] = finish
	job := Job{Target: target, Priority: p, Waits: b.waits, Run: func(ctx context.Context) bool {
		b.events <- "start " + name
		select {
		case <-finish:
			return true
		case <-ctx.Done():
			b.events <- "cancel " + name
			return false
		}
	}}
	if p == Save {
		job.Kind = "save"
	}
	return b.Submit(ctx, job)
}

func (b *bench) submit(name, target string, p Priority) { b.submitWith(b.Context(), name, target, p) }

// expect checks all that has happened since the last call, in any order.
func (b *bench) expect(want ...string) {
	b.Helper()
	synctest.Wait()
	var got []string
	for len(b.events) > 0 {
		got = append(got, <-b.events)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		b.Fatalf("got %q, want %q", got, want)
	}
}

func TestASaveDoesNotWaitForOtherTargets(t *testing.T) {
	onBench(t, func(b *bench) {
		b.submit("build 1", "one", Asked)
		b.submit("build 2", "two", Asked)
		b.submit("slow 1", "three", Save)
		b.submit("slow 2", "four", Save)
		b.expect("start build 1", "start build 2", "start slow 1", "start slow 2")
		b.clock.Advance(quick)
		b.submit("save", "five", Save)
		b.expect("start save")
	})
}

func TestANewerSaveSupersedesASlowOne(t *testing.T) {
	onBench(t, func(b *bench) {
		b.submit("first", "one", Save)
		b.expect("start first")
		b.submit("second", "one", Save)
		b.submit("the same again", "one", Save)
		b.expect()
		b.clock.Advance(quick)
		b.expect("cancel first", "start second")
		close(b.finish["second"])
		b.expect()
	})
}

func TestAStreamOfSavesStarvesNoSave(t *testing.T) {
	onBench(t, func(b *bench) {
		b.submit("0", "one", Save)
		b.expect("start 0")
		for n := range maxInterruptions {
			b.clock.Advance(quick)
			b.submit(fmt.Sprint(n+1), "one", Save)
			b.expect(fmt.Sprint("cancel ", n), fmt.Sprint("start ", n+1))
		}
		b.submit("last", "one", Save)
		b.clock.Advance(time.Hour)
		b.expect()
		close(b.finish[fmt.Sprint(maxInterruptions)])
		b.expect("start last")
	})
}

func TestAProgramThatHangsAfterAStreamOfSavesIsEnded(t *testing.T) {
	onBench(t, func(b *bench) {
		b.waits = true
		b.submit("0", "one", Save)
		b.expect("start 0")
		for n, wait := range []time.Duration{quick, quick, quick, firstReprieve, 2 * firstReprieve} {
			b.submit(fmt.Sprint(n+1), "one", Save)
			b.clock.Advance(wait - 1)
			b.expect()
			b.clock.Advance(1)
			b.expect(fmt.Sprint("cancel ", n), fmt.Sprint("start ", n+1))
		}
	})
}

func TestOtherWorkStepsAsideAndStartsAgain(t *testing.T) {
	onBench(t, func(b *bench) {
		b.submit("encode", "one", Idle)
		b.expect("start encode")
		b.submit("build", "one", Asked)
		b.expect("cancel encode", "start build")
		b.submit("save", "one", Save)
		b.expect("cancel build", "start save")
		b.submit("elsewhere", "two", Idle)
		b.expect()
		close(b.finish["save"])
		b.expect("start build", "start elsewhere")
		close(b.finish["build"])
		b.expect("start encode")
	})
}

func TestAJobEndsWithItsAsker(t *testing.T) {
	onBench(t, func(b *bench) {
		ctx, interrupt := context.WithCancel(b.Context())
		running := b.submitWith(ctx, "running", "one", Asked)
		waiting := b.submitWith(ctx, "waiting", "one", Asked)
		b.expect("start running")
		interrupt()
		<-running
		<-waiting
		b.expect("cancel running")
	})
}

func TestLongWorkPausesForAQuickSave(t *testing.T) {
	onBench(t, func(b *bench) {
		step := make(chan struct{})
		defer close(step)
		b.Submit(b.Context(), Job{Target: "one", Priority: Idle, Run: func(ctx context.Context) bool {
			for range step {
				b.events <- fmt.Sprint("asked: ", parallel.Yield(ctx))
			}
			return true
		}})
		for _, release := range []func(){func() { close(b.finish["save"]) }, func() { b.clock.Advance(quick) }} {
			b.submit("save", "two", Save)
			step <- struct{}{}
			b.expect("start save")
			release()
			b.expect("asked: <nil>")
		}
	})
}

func TestOnlyAJobOfItsKindReplacesOneThatWasInterrupted(t *testing.T) {
	onBench(t, func(b *bench) {
		b.submit("save", "one", Save)
		b.expect("start save")
		b.Submit(b.Context(), Job{Target: "one", Priority: Save, Kind: "other", Run: func(context.Context) bool {
			b.events <- "other"
			return true
		}})
		b.clock.Advance(quick)
		b.expect("cancel save", "other", "start save")
	})
}
