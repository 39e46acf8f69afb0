package watch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

// inChild runs the calling test again in a process of its own, and reports whether this is that
// process. With namespaces, its limits and mounts are its own too.
func inChild(t *testing.T, namespaces uintptr) bool {
	own, _ := os.Readlink("/proc/self/ns/user")
	if parent, ok := os.LookupEnv("PACKRAT_TEST_PARENT"); ok {
		if namespaces != 0 && parent == own {
			t.Fatal("not in a namespace of its own")
		}
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.timeout=1m", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "PACKRAT_TEST_PARENT="+own, "GORACE=atexit_sleep_ms=0")
	if namespaces != 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  namespaces,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
	}
	out, err := cmd.CombinedOutput()
	var exit *exec.ExitError
	switch {
	case errors.As(err, &exit):
		t.Fatalf("%v\n%s", err, out)
	case bytes.Contains(out, []byte("--- SKIP")):
		t.Skipf("skipped in the child:\n%s", out)
	}
	need.Privilege(t, "make a namespace", err)
	return false
}

// limitNamespace lowers a limit of the child's user namespace alone.
func limitNamespace(t *testing.T, name, value string) {
	need.Privilege(t, "lower a namespace's limits", os.WriteFile("/proc/sys/user/"+name, []byte(value), 0))
}

func TestRunningOutOfWatchesFallsBackToPolling(t *testing.T) {
	if !inChild(t, syscall.CLONE_NEWUSER) {
		return
	}
	limitNamespace(t, "max_inotify_watches", "30")
	m := newMirror(t, false)
	m.watch(m.tree("art"))
	if m.step("write art/f"); len(m.notices) > 0 {
		t.Fatal(<-m.notices)
	}
	for n := range 40 {
		m.do(fmt.Sprintf("write art/%d/f", n))
	}
	m.wantFallback("max_user_watches")
	m.step("write art/39/g")
}

func TestRunningOutOfInstancesFallsBackToPolling(t *testing.T) {
	if !inChild(t, syscall.CLONE_NEWUSER) {
		return
	}
	limitNamespace(t, "max_inotify_instances", "0")
	m := newMirror(t, false)
	m.watch(m.tree("art"))
	m.wantFallback("max_user_instances")
	m.step("write art/f")
}

func TestMountsAndUnmountsAreSeen(t *testing.T) {
	if !inChild(t, syscall.CLONE_NEWUSER|syscall.CLONE_NEWNS) {
		return
	}
	m := newMirror(t, false)
	m.do("write art/disk/under")
	m.watch(m.tree("art"), m.tree("flush"))
	m.flush()
	need.Privilege(t, "mount", syscall.Mount("tmpfs", m.path("art/disk"), "tmpfs", 0, ""))
	m.sync("mounting")
	m.step("write art/disk/s/f")
	m.flush()
	m.must(syscall.Unmount(m.path("art/disk"), syscall.MNT_DETACH))
	m.sync("unmounting")
	m.flush()
	m.step("write art/disk/under")
}

func TestKernelQueueOverflowRescansAndWatchesAgain(t *testing.T) {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || limit > 100_000 {
		need.Missing(t, "a kernel queue that it can fill, not one of %q events", text)
	}
	m := newMirror(t, false)
	m.do("write art/a, write art/b, write art/old/s/f")
	m.watch(m.tree("art"), m.tree("flush"))
	m.flush()

	// Nothing is read while the inbox is locked. The kernel merges repeats, so two files take turns.
	func() {
		inbox := &m.Watcher.tree.inbox
		inbox.mu.Lock()
		defer inbox.mu.Unlock()
		for n := range limit + 5000 {
			m.must(os.Chmod(m.path("art/"+string(rune('a'+n%2))), 0o644))
		}
		m.do("mv art/old art/new")
	}()
	m.sync("an overflow")
	if !slices.ContainsFunc(m.batches, func(b Batch) bool { return b.Rescan }) || len(m.notices) > 0 {
		t.Errorf("want a rescan and no fallback: %+v", m.batches)
	}
	m.flush()
	if m.step("write art/new/s/g"); !m.reported("art/new/s/g") {
		t.Errorf("the renamed folder is not watched: %+v", m.batches)
	}
}
