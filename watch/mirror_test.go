package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

// writes makes every content new and of the same size.
var writes atomic.Int64

// mirror is a caller that reads the disk only where batches tell it to. A watcher is right when
// its mirror comes to match the disk.
type mirror struct {
	*Watcher
	t       testing.TB
	dir     string
	targets []Target
	files   map[string]string // path to mode and content
	notices chan string
	batches []Batch // since the last sync began
}

func newMirror(t testing.TB, poll bool) *mirror { return newMirrorWith(t, Options{Poll: poll}) }

func newMirrorWith(t testing.TB, o Options) *mirror {
	m := &mirror{t: t, dir: t.TempDir(), notices: make(chan string, 10)}
	o.interval = cmp.Or(o.interval, 2*time.Millisecond)
	o.Notice = func(s string) { m.notices <- s }
	m.Watcher = New(o)
	t.Cleanup(func() { m.must(m.Close()) })
	return m
}

func eachMode(t *testing.T, test func(*testing.T, *mirror)) {
	t.Run("events", func(t *testing.T) { test(t, newMirror(t, false)) })
	t.Run("polling", func(t *testing.T) { test(t, newMirror(t, true)) })
	if runtime.GOOS != "windows" {
		t.Run("rationed", func(t *testing.T) {
			m := newMirrorWith(t, Options{budget: 6})
			m.update(func() { m.Watcher.tree.guardAll = false })
			test(t, m)
		})
	}
}

func (m *mirror) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *mirror) path(name string) string { return filepath.Join(m.dir, name) }

func (m *mirror) tree(name string) Target { return Target{Path: m.path(name), Recursive: true} }

func (m *mirror) watch(targets ...Target) {
	m.targets = targets
	m.Watch(targets)
	m.files = m.disk()
}

// do runs commands separated by commas, with paths below m.dir.
func (m *mirror) do(script string) {
	m.t.Helper()
	for command := range strings.SplitSeq(script, ",") {
		err := m.try(command)
		if errors.Is(err, errNoLinks) {
			need.Missing(m.t, "symbolic links: %v", err)
		}
		// On Windows a deleted name may stay taken until whoever was looking at it lets go.
		for limit := time.Now().Add(20 * time.Second); err != nil && runtime.GOOS == "windows" && time.Now().Before(limit); {
			err = m.try(command)
		}
		m.must(err)
	}
}

func (m *mirror) try(command string) error {
	words := strings.Fields(command)
	last := m.path(words[len(words)-1])
	if words[0] != "rm" {
		if err := os.MkdirAll(filepath.Dir(last), 0o777); err != nil {
			return err
		}
	}
	switch words[0] {
	case "write":
		return os.WriteFile(last, fmt.Appendf(nil, "%08d", writes.Add(1)), 0o666)
	case "mkdir":
		return os.MkdirAll(last, 0o777)
	case "mv":
		return os.Rename(m.path(words[1]), last)
	case "ln":
		return link(strings.Replace(words[1], "$DIR", m.dir, 1), last)
	case "chmod":
		return os.Chmod(last, 0o444)
	case "rm":
		return os.RemoveAll(last)
	}
	panic(command)
}

var errNoLinks = errors.New("symlinks cannot be made here")

// link checks its work on Windows, where it takes a privilege, and where Wine only claims success.
func link(target, path string) error {
	err := os.Symlink(target, path)
	if runtime.GOOS != "windows" {
		return err
	}
	if _, err := os.Readlink(path); err != nil {
		return errNoLinks
	}
	return nil
}

// read adds the files at and below path, following symlinks but not loops.
func read(files map[string]string, t Target, path string, above []os.FileInfo) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.IsDir():
		data, _ := os.ReadFile(path)
		files[path] = fmt.Sprint(info.Mode(), string(data))
	case path != t.Path && (!t.Recursive || t.Skip != nil && t.Skip(path)):
	case !slices.ContainsFunc(above, func(a os.FileInfo) bool { return os.SameFile(a, info) }):
		entries, _ := os.ReadDir(path)
		for _, e := range entries {
			read(files, t, filepath.Join(path, e.Name()), append(above, info))
		}
	}
}

func (m *mirror) disk() map[string]string {
	files := map[string]string{}
	for _, t := range m.targets {
		read(files, t, t.Path, nil)
	}
	return files
}

func (m *mirror) apply(b Batch) {
	m.batches = append(m.batches, b)
	disk := m.disk()
	if b.Rescan {
		m.files = disk
		return
	}
	covered := func(path string) bool {
		for ; len(path) >= len(m.dir); path = filepath.Dir(path) {
			if _, ok := slices.BinarySearch(b.Paths, path); ok {
				return true
			}
		}
		return false
	}
	maps.DeleteFunc(m.files, func(path, _ string) bool { return covered(path) })
	for path, content := range disk {
		if covered(path) {
			m.files[path] = content
		}
	}
}

// sync follows batches until the mirror matches the disk.
func (m *mirror) sync(after string) {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	m.batches = nil
	for want := m.disk(); !maps.Equal(m.files, want); {
		b, err := m.Next(ctx)
		if err != nil {
			m.t.Fatalf("after %q: %v\nhave %v\nwant %v", after, err, m.files, want)
		}
		m.apply(b)
	}
	// Until its watch is opened again, Wine announces changes in a moved folder under the old name.
	if underWine() && strings.Contains(after, "mv ") {
		m.Watch(nil)
		m.Watch(m.targets)
	}
}

// step changes the disk, and expects to be told.
func (m *mirror) step(script string) {
	m.t.Helper()
	m.do(script)
	m.sync(script)
}

// flush takes every report that is on its way, so that none can stand in for a later one. It needs
// a target at m.path("flush").
func (m *mirror) flush() {
	m.t.Helper()
	m.step("write flush/f")
	m.step("write flush/f")
}

// reported says whether the last sync heard of exactly this path.
func (m *mirror) reported(name string) bool {
	return slices.ContainsFunc(m.batches, func(b Batch) bool { return slices.Contains(b.Paths, m.path(name)) })
}

func (m *mirror) wantFallback(reason string) {
	m.t.Helper()
	for !slices.ContainsFunc(m.batches, func(b Batch) bool { return b.Rescan }) {
		b, err := m.Next(m.t.Context())
		m.must(err)
		m.apply(b)
	}
	if n := len(m.notices); n != 1 {
		m.t.Fatalf("%d notices", n)
	}
	if notice := <-m.notices; !strings.Contains(notice, reason) {
		m.t.Errorf("notice %q, want %q", notice, reason)
	}
}
