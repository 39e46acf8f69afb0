//go:build unix

package watch

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func underWine() bool { return false }

// systemWatches returns the paths on which the system holds a watch for t.
func systemWatches(t *tree) []string {
	n := t.notify
	if t.ration != nil {
		n = t.ration.events
	}
	return n.(*folderWatches).watcher.WatchList()
}

// newRationedMirror polls only when the test says so, so any other report came from an event.
func newRationedMirror(t *testing.T, budget int) *mirror {
	m := newMirrorWith(t, Options{budget: budget, interval: time.Hour})
	m.update(func() { m.Watcher.tree.guardAll = false })
	return m
}

func (m *mirror) pollOnce() {
	m.update(func() {
		r := m.Watcher.tree.ration
		for _, path := range r.polledFolders() {
			r.poll(path)
		}
	})
}

func (m *mirror) fill(folder string, files int) {
	for n := range files {
		m.do(fmt.Sprintf("write %s/%d", folder, n))
	}
}

// wantEvents checks which of the folders below art have a watch, and that kqueue could hold them.
func (m *mirror) wantEvents(budget int, folders ...string) {
	m.t.Helper()
	var watches, got []string
	m.update(func() { watches = systemWatches(m.Watcher.tree) })
	descriptors := 0
	for _, path := range watches {
		entries, _ := os.ReadDir(path)
		descriptors += 1 + len(entries)
		if name, ok := strings.CutPrefix(path, m.path("art")+"/"); ok {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, folders) || descriptors > budget {
		m.t.Errorf("%d descriptors on %v, want at most %d on %v", descriptors, got, budget, folders)
	}
}

func TestTheFoldersLastSavedInGetEvents(t *testing.T) {
	const budget = 30
	m := newRationedMirror(t, budget)
	for _, folder := range []string{"a", "b", "c", "d", "e"} {
		m.fill("art/"+folder, 10)
	}
	m.watch(m.tree("art"))
	m.wantEvents(budget, "a", "b")
	for _, c := range []struct{ folder, withEvents string }{{"e", "a e"}, {"d", "d e"}, {"a", "a d"}} {
		m.do("write art/" + c.folder + "/0")
		m.pollOnce()
		m.sync("the first save in " + c.folder)
		m.step("write art/" + c.folder + "/1")
		m.step("write t, mv t art/" + c.folder + "/2")
		m.wantEvents(budget, strings.Fields(c.withEvents)...)
	}
	if len(m.notices) != 1 || !strings.Contains(<-m.notices, "polling some folders") {
		t.Error("want one notice of the shortage")
	}
}

func TestAFolderThatOutgrowsTheBudgetKeepsEventsForItsSavedFiles(t *testing.T) {
	const budget = 20
	m := newRationedMirror(t, budget)
	m.do("write art/big/0, write art/small/0")
	m.watch(m.tree("art"))
	m.fill("art/big", 2*budget)
	for watched := true; watched; {
		b, err := m.Next(t.Context())
		m.must(err)
		m.apply(b)
		m.update(func() { watched = m.Watcher.tree.ration.folders[m.path("art/big")].place != nil })
	}
	m.pollOnce()
	m.sync("filling the folder")
	m.do("write art/big/7")
	m.pollOnce()
	m.sync("the first save")
	m.step("write art/big/7")
	m.step("write t, mv t art/big/7")
	m.step("write art/big/7")
}

func TestDescriptorsAreGivenBack(t *testing.T) {
	m := newRationedMirror(t, 10)
	m.do("write art/f")
	m.watch(m.tree("art"))
	for range 30 {
		m.step("write art/s/f")
		m.step("write art/t, mv art/t art/f")
		m.step("rm art/s")
	}
	if len(m.notices) > 0 {
		t.Error(<-m.notices)
	}
}

func TestAFolderThatWasAwayWhileTheTreeLookedIsWatchedAgain(t *testing.T) {
	for _, folder := range []string{"p/art", "p/art/s"} {
		m := newRationedMirror(t, 1)
		m.do("write p/art/s/f")
		for _, parent := range []string{"p", "p/art"} {
			m.must(os.Chtimes(m.path(parent), time.Time{}, time.Unix(1e9, 0)))
		}
		m.watch(Target{Path: m.path("p")}, m.tree("p/art"))
		m.do("mv " + folder + " away")
		m.update(func() { m.Watcher.tree.ration.poll(m.path(folder)) })
		m.sync("moving the folder away")
		m.do("mv away " + folder)
		m.pollOnce()
		m.sync("moving it back")
		m.do("write p/art/s/g")
		m.pollOnce()
		m.sync("a save in it")
	}
}

// deaf stands for kqueue at its worst: it accepts every folder and announces nothing.
type deaf struct{ notifier }

func (deaf) add(string, bool) error { return nil }

func TestOnlyAFolderWithALinkIsPolledBesideItsEvents(t *testing.T) {
	m := newRationedMirror(t, 1000)
	m.do("write x/f, write y/g, write art/plain/f, write art/links/f, ln ../../x art/links/l, ln nowhere art/links/broken")
	m.watch(m.tree("art"))
	m.wantEvents(1000, "links", "plain")
	m.step("write art/links/f, write x/f")
	m.update(func() {
		r := m.Watcher.tree.ration
		polled := r.polledFolders()
		if !slices.Contains(polled, m.path("art/links")) || slices.Contains(polled, m.path("art/plain")) {
			t.Errorf("polled: %v", polled)
		}
		r.events.remove(m.path("art/links"))
		r.events = deaf{r.events}
	})
	for _, script := range []string{"rm art/links/l, ln ../../y art/links/l", "write art/links/new", "rm art/links/l"} {
		m.do(script)
		m.pollOnce()
		m.sync(script)
	}
	if len(m.notices) > 0 {
		t.Error(<-m.notices)
	}
}
