package client

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"
)

// File is an output of a [[files]] group that has changed.
type File struct {
	Group   string
	Path    string // below the group's output folder, with forward slashes and without what hashed_names adds
	Data    []byte // nil when Removed
	Removed bool
}

// OnFile has Update call changed for each file of a group that is saved, added or removed. Of
// several quick saves it may hear only the last. A game that started before its daemon hears of
// every file of the group on connecting, since any may have changed. Call OnFile right after
// [Follow], on the goroutine that calls Update.
func (l *Live) OnFile(group string, changed func(File)) {
	if l == nil || l.connection == nil {
		return
	}
	f := &fileFollower{connection: l.connection, mirror: l.mirror, group: group, changed: changed, ready: make(chan File, waitingFiles)}
	l.listen(nil, group)
	l.fileFollowers = append(l.fileFollowers, f)
	l.running.Go(func() { f.run(l.ctx) })
}

// waitingFiles bounds what is fetched for a game that is paused.
const waitingFiles = 8

// fileFollower fetches the changed files of one group.
type fileFollower struct {
	*connection
	mirror  *mirror
	group   string
	changed func(File)
	ready   chan File
	problem atomic.Pointer[Problem]
}

func (f *fileFollower) run(ctx context.Context) {
	defer f.transport.CloseIdleConnections()
	var held map[string]string // the blob of each path, as the game has it; nil until a daemon answers
	failures := 0
	for ctx.Err() == nil {
		current, atStart, changed := f.mirror.filesOf(f.group)
		var err error
		if current != nil {
			if held == nil {
				held = atStart
			}
			err = f.catchUp(ctx, held, current)
		}
		var retry <-chan time.Time
		if err == nil {
			failures = 0
			f.problem.Store(nil)
		} else {
			failures++
			retry = retryAfter(failures)
		}
		if failures > quietFailures {
			f.problem.Store(&Problem{Atlas: f.group, Message: err.Error()})
		}
		select {
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// catchUp hands over each file in which current differs from held, and brings held up to date.
func (f *fileFollower) catchUp(ctx context.Context, held, current map[string]string) error {
	var failure error
	for _, path := range slices.Sorted(maps.Keys(current)) {
		if held[path] == current[path] {
			continue
		}
		data, err := f.fetch(ctx, current[path])
		if err != nil {
			failure = fmt.Errorf("cannot reload %q: %w", path, err)
			continue
		}
		held[path] = current[path]
		f.hand(ctx, File{Group: f.group, Path: path, Data: data})
	}
	for _, path := range slices.Sorted(maps.Keys(held)) {
		if current[path] == "" {
			delete(held, path)
			f.hand(ctx, File{Group: f.group, Path: path, Removed: true})
		}
	}
	return failure
}

func (f *fileFollower) hand(ctx context.Context, file File) {
	select {
	case f.ready <- file:
	case <-ctx.Done():
	}
}

// fileEntry is a `file` message, or one of the files that `hello` lists.
type fileEntry struct{ Group, Path, Unhashed, URL string }

// groups holds the blob of each path of each group.
type groups map[string]map[string]string

func groupsOf(entries []fileEntry) groups {
	g := groups{}
	for _, e := range entries {
		g.set(e)
	}
	return g
}

// set takes an entry without a URL for a removal.
func (g groups) set(e fileEntry) {
	path := cmp.Or(e.Unhashed, e.Path)
	if e.URL == "" {
		delete(g[e.Group], path)
		return
	}
	if g[e.Group] == nil {
		g[e.Group] = map[string]string{}
	}
	g[e.Group][path] = e.URL
}

// copyOf never returns nil.
func (g groups) copyOf(group string) map[string]string {
	files := make(map[string]string, len(g[group]))
	maps.Copy(files, g[group])
	return files
}
