package daemon

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	keptBuilds = 100 // reports that the viewer can show
	// A client that is this far behind is dropped, and catches up from hello when it returns.
	queuedMessages = 256
)

// hub is what games are told, and the clients that are listening. It is safe for concurrent
// use, and until it is closed never waits for a client.
type hub struct {
	// opened is closed once the first build is done, or waits only for slow programs.
	opened chan struct{}
	echo   func([]byte)
	// streams counts the clients, dropped or not. The server loses sight of a WebSocket.
	streams sync.WaitGroup
	// project is the ID that hello gives, and written hears of every output. Both are set before the first build.
	project string
	written *history
	// listings is set with those.
	listings *listings
	asking   atomic.Int32 // the games that wait for an answer from /follow

	mu      sync.Mutex
	targets map[string]*shown // by ID
	errors  []spec.Failure    // those of no one target
	builds  []spec.Build      // newest first
	recent  recentBlobs
	clients map[*client]bool
	closed  bool
	// outdated is closed, and replaced, at each change.
	outdated chan struct{}
}

// shown is one target as clients know it.
type shown struct {
	snapshot *snapshot // nil until it has built
	report   spec.Report
	errors   []spec.Failure
	journal  *journal // nil until it has built
}

// client is one stream. Its queue is closed when the daemon stops.
type client struct {
	queue  chan outgoing
	drop   func() // ends the stream, even in the middle of a write
	isTool bool   // it is no game
}

// outgoing is an encoded message, with the patches that a client may have asked to be sent first.
type outgoing struct {
	line   []byte
	pushes [][]byte
}

func newHub(memory blobMemory, echo func([]byte)) *hub {
	return &hub{
		opened: make(chan struct{}), echo: echo, written: new(history), listings: new(listings), outdated: make(chan struct{}),
		targets: map[string]*shown{}, recent: newRecentBlobs(memory), clients: map[*client]bool{},
	}
}

func (h *hub) open() { close(h.opened) }

func (h *hub) isOpen() bool {
	select {
	case <-h.opened:
		return true
	default:
		return false
	}
}

func encode(message any) []byte {
	data, err := json.Marshal(message)
	if err != nil {
		panic(err) // messages hold only strings, integers and finite numbers
	}
	return data
}

// change runs edit under the lock, and sends the messages it returns.
func (h *hub) change(edit func() []any) {
	var lines [][]byte
	h.mu.Lock()
	for _, message := range edit() {
		out := outgoing{encode(message), h.recent.pushesFor(message)}
		lines = append(lines, out.line)
		for c := range h.clients {
			select {
			case c.queue <- out:
			default:
				delete(h.clients, c)
				c.drop()
			}
		}
	}
	h.outdate()
	h.mu.Unlock()
	for _, line := range lines {
		h.echo(line)
	}
}

func (h *hub) outdate() {
	close(h.outdated)
	h.outdated = make(chan struct{})
}

// present is the hub's state at one moment.
type present struct {
	targets  map[string]*snapshot // those that have one, by ID
	problems []spec.Trouble
	outdated <-chan struct{}
	isLast   bool
}

func (h *hub) present() present {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := present{targets: make(map[string]*snapshot, len(h.targets)), problems: []spec.Trouble{}, outdated: h.outdated, isLast: h.closed}
	for id, t := range h.targets {
		if t.snapshot != nil {
			now.targets[id] = t.snapshot
		}
	}
	for _, f := range h.failures() {
		now.problems = append(now.problems, spec.Trouble{Atlas: f.Atlas, Group: f.Group, File: f.File, Line: f.Line, Message: f.Message})
	}
	return now
}

// failures returns the errors that stand.
func (h *hub) failures() []spec.Failure {
	all := append([]spec.Failure{}, h.errors...)
	for _, id := range slices.Sorted(maps.Keys(h.targets)) {
		all = append(all, h.targets[id].errors...)
	}
	return all
}

// report takes the end of a target's build, and the snapshot that games should now see. A failure
// comes with one only if games had none.
func (h *hub) report(id string, r spec.Report, now *snapshot) {
	h.change(func() []any {
		t := h.targets[id]
		if t == nil {
			t = &shown{}
			h.targets[id] = t
		}
		before, recovered := t.snapshot, len(t.errors) > 0 && r.Status != spec.StatusFailed
		t.report = r
		if r.Status != spec.StatusFresh || recovered {
			h.builds = slices.Insert(h.builds[:min(len(h.builds), keptBuilds-1)], 0, spec.Build{Time: time.Now(), Report: r})
		}
		var messages []any
		if now != nil {
			t.snapshot = now
			h.written.noteOutputs(before, now.outputs)
			h.recent.add(id, now.blobs)
			files := fileNews(before, now)
			if before == nil {
				t.journal = newJournal()
			} else {
				t.journal.note(files)
			}
			messages = append(now.news(before, recovered), h.fewOrHello(files)...)
		}
		if build.KindOf(id).HasPages && r.Status != spec.StatusFailed {
			t.errors = nil // the atlas's own message clears them
		}
		return append(messages, h.replaceErrors(&t.errors, spec.FailuresOf(r))...)
	})
}

// fewOrHello replaces more messages than a client's queue should take by the whole state.
func (h *hub) fewOrHello(changes []spec.FileChange) (messages []any) {
	if len(changes) > queuedMessages/2 {
		return []any{h.helloLocked()}
	}
	for _, change := range changes {
		messages = append(messages, change)
	}
	return messages
}

// maxAnnounced keeps a folder of broken files from overflowing every client's queue.
const maxAnnounced = queuedMessages / 8

// replaceErrors announces the errors that are new. No message withdraws one error, so if any
// cleared, or there are many, clients get the whole state afresh.
func (h *hub) replaceErrors(standing *[]spec.Failure, now []spec.Failure) (messages []any) {
	known := make(map[spec.Failure]bool, len(*standing))
	for _, f := range *standing {
		known[f] = true
	}
	*standing = now
	for _, f := range now {
		if !known[f] {
			messages = append(messages, f)
		}
		delete(known, f)
	}
	if len(known) > 0 || len(messages) > maxAnnounced {
		messages = append(messages[:min(len(messages), maxAnnounced)], h.helloLocked())
	}
	return messages
}

// setProjectErrors reports whether they changed.
func (h *hub) setProjectErrors(problems spec.Problems) (changed bool) {
	h.change(func() []any {
		messages := h.replaceErrors(&h.errors, spec.FailuresOf(spec.Report{Errors: problems}))
		changed = len(messages) > 0
		return messages
	})
	return changed
}

// remove tells games that a target is gone, and reports whether they knew of it.
func (h *hub) remove(id string) (known bool) {
	h.change(func() []any {
		t := h.targets[id]
		known = t != nil
		if !known {
			return nil
		}
		delete(h.targets, id)
		h.recent.remove(id)
		if build.KindOf(id).HasPages {
			return []any{spec.Removal{Type: "removed", Atlas: id}}
		}
		return append(h.fewOrHello(fileNews(t.snapshot, nil)), h.replaceErrors(&t.errors, nil)...)
	})
	return known
}

func (h *hub) hello() spec.Hello {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.helloLocked()
}

func (h *hub) helloLocked() spec.Hello {
	hello := spec.Hello{Type: "hello", Protocol: spec.Protocol, Project: h.project, Atlases: []spec.Revision{}, Errors: h.failures()}
	for _, id := range slices.Sorted(maps.Keys(h.targets)) {
		t := h.targets[id]
		if t.snapshot == nil {
			continue
		}
		for i := range t.snapshot.handedOn() {
			hello.Files = append(hello.Files, t.snapshot.file(i))
		}
		if t.snapshot.revision.Revision != "" {
			hello.Atlases = append(hello.Atlases, t.snapshot.revision)
		}
	}
	return hello
}

// reports returns each target's latest report, the recent builds and the number of games.
func (h *hub) reports() (latest spec.Reports, builds []spec.Build, games int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	latest.Atlases = []spec.Report{}
	for _, id := range slices.Sorted(maps.Keys(h.targets)) {
		latest.Add(h.targets[id].report)
	}
	for c := range h.clients {
		if !c.isTool {
			games++
		}
	}
	return latest, append([]spec.Build{}, h.builds...), games + int(h.asking.Load())
}

// errorsOf returns the errors of a target that games have been told of.
func (h *hub) errorsOf(id string) []spec.Failure {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.targets[id]; t != nil {
		return t.errors
	}
	return nil
}

func (h *hub) snapshot(id string) *snapshot {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.targets[id]; t != nil {
		return t.snapshot
	}
	return nil
}

// blob reports whether a recent revision names hash, with its bytes if the hub has them.
func (h *hub) blob(hash spec.Hash) ([]byte, bool) {
	var lookups []func(spec.Hash) bool
	h.mu.Lock()
	b, listed := h.recent.blobs[hash]
	if !listed {
		for _, t := range h.targets {
			if t.snapshot != nil {
				lookups = append(lookups, t.snapshot.isOutput)
			}
		}
	}
	h.mu.Unlock()
	return b.data, listed || slices.ContainsFunc(lookups, func(has func(spec.Hash) bool) bool { return has(hash) })
}

// subscribe returns a client whose queue starts with hello and misses nothing after it, or nil
// once the hub is closed.
func (h *hub) subscribe(drop func(), isTool bool) *client {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil
	}
	c := &client{queue: make(chan outgoing, queuedMessages), drop: drop, isTool: isTool}
	c.queue <- outgoing{line: encode(h.helloLocked())}
	h.clients[c] = true
	h.streams.Add(1)
	return c
}

func (h *hub) unsubscribe(c *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.clients, c)
	h.streams.Done()
}

// close ends every stream after its last message, and waits for that.
func (h *hub) close() {
	h.mu.Lock()
	h.closed = true
	for c := range h.clients {
		close(c.queue)
	}
	clear(h.clients)
	h.outdate()
	h.mu.Unlock()
	h.listings.finish()
	h.streams.Wait()
}
