package client

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	firstRetry   = 50 * time.Millisecond
	longestRetry = time.Second
	// quietFailures pass without a word: the usual cause is a daemon that is stopping, or a blob
	// that a newer revision pushed out.
	quietFailures = 2
	// waitingFiles bounds what is fetched for a game that is paused.
	waitingFiles = 64
)

// started is before the game can have loaded any file.
var started = time.Now()

// follower asks the daemon, and hands the game each answer. It asks again only once the game has taken
// that, so nothing lands out of order, and nothing piles up while a game is paused.
type follower struct {
	*connection
	evidence url.Values
	cursor   string
	held     map[string]*contents // by want
	again    []string             // the wants for which the cursor no longer speaks

	files chan File
	ready chan []*delivery
	taken chan map[string]*contents // what the atlases then hold

	mu        sync.Mutex
	groups    []string
	newGroups []string           // those that no question has named yet
	interrupt context.CancelFunc // ends the question that is under way
	connected bool
	problems  []Problem
}

// wantOf returns how the daemon is asked for an atlas.
func wantOf(name string, a *Atlas) string {
	return name + "@" + strconv.FormatFloat(a.Scale(), 'g', -1, 64)
}

func (f *follower) run(ctx context.Context) {
	defer f.transport.CloseIdleConnections()
	for failures := 0; ctx.Err() == nil; {
		asking, query := f.question(ctx)
		answer, err := f.ask(asking, query)
		switch {
		case err == nil:
			err = f.take(ctx, answer, failures)
		case asking.Err() != nil:
			continue
		case isRefusal(err):
			f.setStatus(false, []Problem{{Message: err.Error()}})
		default:
			f.setStatus(false, nil)
		}
		if err == nil {
			failures = 0
			continue
		}
		select {
		case <-time.After(min(firstRetry<<min(failures, 8), longestRetry)):
			failures++
		case <-ctx.Done():
		}
	}
}

// question returns the next query, and a context that ends if the game comes to want more.
func (f *follower) question(ctx context.Context) (context.Context, url.Values) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.interrupt()
	ctx, f.interrupt = context.WithCancel(ctx)
	f.again, f.newGroups = append(f.again, f.newGroups...), nil
	query := maps.Clone(f.evidence)
	query["want"] = slices.AppendSeq(slices.Clone(f.groups), maps.Keys(f.held))
	query["again"] = f.again
	query.Set("since", f.cursor)
	query.Set("age", fmt.Sprintf("%.3f", time.Since(started).Seconds()))
	return ctx, query
}

func (f *follower) addGroup(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.groups, f.newGroups = append(f.groups, name), append(f.newGroups, name)
	f.interrupt()
}

// take hands an answer to the game, and moves the cursor on. failures counts those in a row before it.
func (f *follower) take(ctx context.Context, answer *spec.Answer, failures int) error {
	var problems []Problem
	for _, p := range answer.Problems {
		problems = append(problems, Problem{p.Atlas, p.File, p.Line, p.Message})
	}
	deliveries, problem := f.prepare(ctx, answer)
	if problem != nil && failures >= quietFailures {
		problems = append(problems, *problem)
	}
	f.setStatus(true, problems)
	if problem != nil {
		return problem
	}
	f.cursor, f.again = answer.Cursor, nil
	if len(deliveries) == 0 {
		return nil
	}
	f.ready <- deliveries
	select {
	case f.held = <-f.taken:
	case <-ctx.Done():
	}
	for _, d := range deliveries {
		if f.held[d.want] != d.to {
			f.again = append(f.again, d.want)
		}
	}
	return nil
}

// prepare fetches what an answer names. Files go to the game at once, since hearing of one twice does no harm.
func (f *follower) prepare(ctx context.Context, answer *spec.Answer) (deliveries []*delivery, _ *Problem) {
	for _, news := range answer.Files {
		if err := f.handFile(ctx, news); err != nil {
			return nil, &Problem{Atlas: news.Group, Message: fmt.Sprintf("cannot reload %q: %v", news.Path, err)}
		}
	}
	for _, change := range answer.Atlases {
		if f.held[change.Want] == nil {
			continue
		}
		d, err := f.fetchDelivery(ctx, f.held[change.Want], change)
		if err != nil {
			if !slices.Contains(f.again, change.Want) {
				f.again = append(f.again, change.Want)
			}
			return nil, &Problem{Atlas: change.Atlas, Message: fmt.Sprintf("cannot reload %q: %v", change.Atlas, err)}
		}
		if d.changesAnything() {
			deliveries = append(deliveries, d)
		}
	}
	return deliveries, nil
}

func (f *follower) handFile(ctx context.Context, news spec.FileNews) (err error) {
	f.mu.Lock()
	isWanted := slices.Contains(f.groups, news.Group)
	f.mu.Unlock()
	if !isWanted {
		return nil
	}
	file := File{Group: news.Group, Path: news.Path, Removed: news.Removed}
	if !file.Removed {
		if file.Data, err = f.fetch(ctx, news.URL); err != nil {
			return err
		}
	}
	select {
	case f.files <- file:
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (f *follower) setStatus(connected bool, problems []Problem) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.connected, f.problems = connected, problems
}

func (f *follower) status() (connected bool, problems []Problem) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.connected, slices.Clone(f.problems)
}
