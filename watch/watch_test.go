package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// Each story is a set-up and then steps, seen through the target p/art.
var stories = map[string][]string{
	"write in place":        {"write p/art/a", "write p/art/a", "write p/art/a"},
	"temporary and rename":  {"write p/art/a", "write p/art/t, mv p/art/t p/art/a", "write t, mv t p/art/a", "write p/art/a"},
	"delete and create":     {"write p/art/a", "rm p/art/a, write p/art/a", "rm p/art/a", "write p/art/a"},
	"chmod":                 {"write p/art/a", "chmod p/art/a"},
	"new folders":           {"mkdir p/art", "write p/art/a/b/c/d", "write p/art/a/b/c/e"},
	"folder renamed":        {"write p/art/a/s/f", "mv p/art/a p/art/b", "write p/art/b/s/g", "write p/art/b/g", "write p/art/a/s/f", "write p/art/a/s/f"},
	"folder renamed twice":  {"write p/art/a/s/f", "mv p/art/a p/art/b, mv p/art/b p/art/a", "write p/art/a/s/g", "write p/art/a/g"},
	"folder into a new one": {"write p/art/a/s/f", "mv p/art/a p/art/n/a", "write p/art/n/a/s/g", "write p/art/n/a/g"},
	"folders swapped":       {"write p/art/a/s/f, write p/art/b/s/g", "mv p/art/a t, mv p/art/b p/art/a, mv t p/art/b", "write p/art/a/s/h", "write p/art/b/s/i"},
	"folder in and out":     {"mkdir p/art, write x/s/f", "mv x p/art/x", "write p/art/x/s/g", "mv p/art/x y", "mv y p/art/z", "write p/art/z/s/h"},
	"folder made again":     {"write p/art/a/s/f", "rm p/art/a, write p/art/a/s/f", "write p/art/a/s/g", "rm p/art/a"},
	"file becomes folder":   {"write p/art/a", "rm p/art/a, write p/art/a/f", "write p/art/a/g", "rm p/art/a, write p/art/a"},
	"root comes late":       {"mkdir q", "mkdir p", "write p/art/s/f", "write p/art/s/g"},
	"root made again":       {"write p/art/s/f", "rm p/art", "write p/art/s/f", "rm p/art, write p/art/s/g", "write p/art/s/h"},
	"root replaced":         {"write p/art/f, write n/s/g", "mv p/art o, mv n p/art", "write p/art/s/h"},
	"ancestor made again":   {"write p/art/f", "rm p", "write p/art/g", "write p/art/h"},
	"ancestor renamed":      {"write p/art/f", "mv p q", "write p/art/g", "rm p, mv q p", "write p/art/h"},
	"root is a link":        {"write x/f, write y/g, ln ../x p/art", "write x/f", "ln ../y p/t, mv p/t p/art", "write y/h", "rm y", "write y/i"},
	"ancestor is a link":    {"write x/art/f, write y/art/g, ln x p", "write x/art/f", "rm p, ln y p", "write y/art/h"},
	"linked file":           {"write x/f, ln $DIR/x/f p/art/l", "write x/f", "write x/t, mv x/t x/f", "write x/f", "mv x y", "write x/f"},
	"linked file inside":    {"write p/art/f, ln f p/art/l", "write p/art/f"},
	"chain of links":        {"write x/f, write y/f, ln ../x/f z/l, ln ../../z/l p/art/l", "write x/f", "rm z/l, ln ../y/f z/l", "write y/f"},
	"dots after a link":     {"write x/f, mkdir x/s, ln x/s z, ln ../../z/../f p/art/l", "write x/f"},
	"dangling links":        {"ln ../../x/y/f p/art/l, ln ../../z p/art/d", "write x/y/f", "write z/s/f", "write z/s/g"},
	"linked folder":         {"mkdir p/art, write x/s/f, write y/s/f", "ln ../../x p/art/l", "write x/s/g", "rm p/art/l, ln ../../y p/art/l", "write y/s/g"},
	"one folder, two paths": {"write p/art/a/s/f, ln a p/art/b", "write p/art/a/s/g", "rm p/art/b", "write p/art/a/s/h", "ln a p/art/c", "mv p/art/a p/art/d", "write p/art/d/s/i"},
	"loops":                 {"write p/art/a/f, ln .. p/art/a/up, ln self p/art/self, ln .. p/art/out", "write p/art/a/g", "write p/f", "ln . p/art/here", "write p/art/h"},
}

func TestEveryWayOfSavingConverges(t *testing.T) {
	for name, steps := range stories {
		t.Run(name, func(t *testing.T) {
			if underWine() && (name == "ancestor made again" || name == "ancestor renamed") {
				t.Skip("Wine does not end a watch whose folder is deleted, and the folder then stays")
			}
			tell := func(m *mirror, beside ...Target) {
				m.do(steps[0])
				m.watch(append(beside, m.tree("p/art"), m.tree("flush"))...)
				for _, step := range steps[1:] {
					m.flush()
					m.step(step)
				}
			}
			eachMode(t, func(_ *testing.T, m *mirror) {
				if t := m.Watcher.tree; t == nil || t.guardAll {
					tell(m)
				} else {
					tell(m, Target{Path: m.dir})
				}
			})
			t.Run("few guards", func(t *testing.T) {
				m := newMirror(t, false)
				m.update(func() { m.Watcher.tree.guardAll = runtime.GOOS == "windows" }) // which needs them all
				tell(m, Target{Path: m.dir})                                             // as a project's folder is
			})
		})
	}
}

func TestRandomChangesConverge(t *testing.T) {
	eachMode(t, func(t *testing.T, m *mirror) {
		seed := rand.Uint64()
		t.Log("seed", seed)
		r := rand.New(rand.NewPCG(seed, 0))
		name := func() string {
			path := []string{"art", "art", "art", "out"}[r.IntN(4)]
			for range r.IntN(4) {
				path += "/" + string(rune('a'+r.IntN(3)))
			}
			return path
		}
		m.watch(Target{Path: m.dir}, m.tree("art"), m.tree("art/a"), m.tree("flush"))
		for range 30 {
			var script []string
			for range 1 + r.IntN(20) {
				a, b := name(), name()
				script = append(script, []string{
					"write " + a + "/f", "write " + a + "/g", "mv " + a + " " + b, "mv " + a + " " + b, "rm " + a, "ln $DIR/" + a + " " + b + "/c",
				}[r.IntN(6)])
				_ = m.try(script[len(script)-1]) // many make no sense for the tree as it stands
			}
			m.sync(strings.Join(script, ", "))
			m.flush()
			for _, path := range slices.Sorted(maps.Keys(m.files)) {
				m.do("write " + strings.TrimPrefix(path, m.dir))
			}
			m.sync("rewriting all after " + strings.Join(script, ", "))
		}
	})
}

func TestASaveNamesOnlyItsFile(t *testing.T) {
	eachMode(t, func(t *testing.T, m *mirror) {
		m.do("write art/s/a, write art/s/b")
		m.watch(m.tree("art"), m.tree("art"), m.tree("art/s"))
		m.step("write beside, write art/s/a")
		for _, b := range m.batches {
			if b.Rescan || !slices.Equal(b.Paths, []string{m.path("art/s/a")}) {
				t.Errorf("batch %+v", b)
			}
		}
	})
}

func TestAHalfFinishedWriteIsReportedAgain(t *testing.T) {
	eachMode(t, func(_ *testing.T, m *mirror) {
		m.watch(m.tree("."))
		f, err := os.Create(m.path("a"))
		m.must(err)
		defer f.Close()
		for range 3 {
			_, err := f.WriteString("more")
			m.must(errors.Join(err, f.Sync()))
			m.sync("a partial write")
		}
	})
}

func TestSkipAndDepthAreObeyedAndSkipIsReplaced(t *testing.T) {
	eachMode(t, func(t *testing.T, m *mirror) {
		m.do("write art/a/f, write art/b/f, write top/s/f, write real, ln ../real top/link")
		for _, skipped := range []string{"a", "b", "a"} {
			art := m.tree("art")
			art.Skip = func(path string) bool { return filepath.Base(path) == skipped }
			m.watch(art, Target{Path: m.path("top")}, m.tree("flush"))
			m.flush()
			m.step("write top/s/f, write art/a/f, write art/b/f, write top/f, write real")
			if m.reported("art/"+skipped+"/f") || m.reported("top/s/f") {
				t.Errorf("skipping %s: %+v", skipped, m.batches)
			}
			m.flush()
		}
	})
}

func TestReplacingTargetsLosesNothing(t *testing.T) {
	eachMode(t, func(t *testing.T, m *mirror) {
		m.do("write art/s/f, write other/f")
		m.watch(m.tree("art"))
		for range 20 {
			m.do("write art/s/f")
			m.Watch([]Target{m.tree("art"), m.tree("art/s"), m.tree("other")})
			m.Watch([]Target{m.tree("art")})
			m.sync("a change before Watch")
		}
		if m.step("write other/f, write art/g"); m.reported("other/f") {
			t.Error("a dropped target was reported")
		}
		m.Watch(nil)
		m.mu.Lock()
		defer m.mu.Unlock()
		if tree := m.Watcher.tree; tree != nil && len(systemWatches(tree))+len(tree.byPath) > 0 {
			t.Errorf("watches left: %v", systemWatches(tree))
		}
	})
}

func TestFoldersThatAllLinkToEachOther(t *testing.T) {
	eachMode(t, func(t *testing.T, m *mirror) {
		for a := range 12 {
			for b := range 12 {
				m.do(fmt.Sprintf("ln ../%d art/%d/to%d", b, a, b))
			}
		}
		m.Watch([]Target{m.tree("art")})
		m.do("write art/9/f")
		b, err := m.Next(t.Context())
		if err != nil || !slices.Equal(b.Paths, []string{m.path("art")}) {
			t.Errorf("Next = %+v, %v", b, err)
		}
	})
}

func TestABranchSwitchConverges(t *testing.T) {
	eachMode(t, func(_ *testing.T, m *mirror) {
		m.do("write art/old/f, mkdir art/0")
		m.watch(m.tree("art"))
		for n := range 1500 {
			m.do(fmt.Sprintf("write art/%d/%d", n%7, n))
		}
		m.step("rm art/old")
	})
}

func TestCancellingLosesNothingAndCloseEndsNext(t *testing.T) {
	eachMode(t, func(t *testing.T, m *mirror) {
		m.watch(m.tree("."))
		filled := m.queue.filled
		m.do("write a")
		<-filled
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := m.Next(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("Next: %v", err)
		}
		m.sync("a cancelled Next")

		go m.Close()
		var err error
		for err == nil {
			_, err = m.Next(t.Context())
		}
		if m.Watch(m.targets); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("Next: %v", err)
		}
	})
}

func TestPollingSeesARewriteWithinOneTick(t *testing.T) {
	m := newMirror(t, true)
	m.do("write a")
	tick := time.Now().Truncate(time.Second).Add(time.Second).UnixNano()
	m.update(func() {
		m.poller.stat = func(path string) (stamp, error) {
			s, err := stampOf(path)
			s.modified, s.changed = tick, tick
			return s, err
		}
	})
	m.watch(m.tree("."))
	m.step("write a")
}

func TestPollingSeesAFileThatCameAndWent(t *testing.T) {
	m := newMirror(t, true)
	m.do("write art/s/f")
	m.must(os.Chtimes(m.path("art/s"), time.Time{}, time.Unix(1e9, 0)))
	m.watch(m.tree("art"))
	m.update(func() {
		m.do("write art/s/brief")
		m.files = m.disk()
		m.do("rm art/s/brief")
	})
	m.sync("a file that no poll saw")
}

func TestPollingSeesARewriteThatKeepsItsTime(t *testing.T) {
	m := newMirror(t, true)
	m.do("write a")
	m.update(func() {
		m.poller.stat = func(path string) (stamp, error) {
			s, err := stampOf(path)
			s.changed -= int64(time.Hour) // never young, so the content is not compared
			return s, err
		}
	})
	long := time.Unix(1e9, 0)
	m.must(os.Chtimes(m.path("a"), long, long))
	m.watch(m.tree("."))
	m.update(func() {
		before, _ := stampOf(m.path("a"))
		for after := before; after.changed == before.changed; after, _ = stampOf(m.path("a")) {
			_ = errors.Join(m.try("write a"), os.Chtimes(m.path("a"), long, long))
		}
	})
	m.sync("a write with the old modification time")
}

// Each level holds two links to the next, so 2^24 paths lead to the last.
func TestADiamondOfLinksIsWalkedABoundedNumberOfTimes(t *testing.T) {
	const depth = 24
	eachMode(t, func(t *testing.T, m *mirror) {
		m.do("ln ../0 art/top")
		for n := range depth {
			m.do(fmt.Sprintf("ln ../%d %d/a, ln ../%[1]d %[2]d/b", n+1, n))
		}
		m.do(fmt.Sprintf("write %d/f", depth))
		seen := map[string]bool{} // guarded by the watcher's lock
		art := m.tree("art")
		art.Skip = func(path string) bool {
			seen[path] = true
			return false
		}
		m.Watch([]Target{art})
		m.update(func() {
			if len(seen) > 2*depth*maxVisits {
				t.Errorf("%d paths were looked at", len(seen))
			}
		})
		m.do(fmt.Sprintf("write %d/f", depth))
		b, err := m.Next(t.Context())
		if err != nil || !slices.Equal(b.Paths, []string{m.path("art")}) {
			t.Errorf("Next = %+v, %v", b, err)
		}
	})
}

// BenchmarkSave measures from the start of a save to its batch.
func BenchmarkSave(b *testing.B) {
	m := newMirror(b, false)
	m.watch(m.tree("."))
	for b.Loop() {
		m.do("write a")
		_, err := m.Next(b.Context())
		m.must(err)
	}
}

// BenchmarkBurst counts the batches that a caller who never pauses gets for 5,000 new files.
func BenchmarkBurst(b *testing.B) {
	m := newMirror(b, false)
	m.watch(m.tree("."))
	batches, round := 0, 0
	for b.Loop() {
		round++
		go func() {
			for n := range 5000 {
				_ = os.WriteFile(m.path(fmt.Sprint(round, "-", n)), nil, 0o666)
			}
		}()
		for done := false; !done; batches++ {
			batch, err := m.Next(b.Context())
			m.must(err)
			done = slices.Contains(batch.Paths, m.path(fmt.Sprint(round, "-", 4999)))
		}
	}
	b.ReportMetric(float64(batches)/float64(round), "batches/op")
}
