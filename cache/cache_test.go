package cache

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func key(s string) spec.Key { return spec.Key(spec.Sum([]byte(s))) }

// blob returns 100 bytes that differ for each n.
func blob(n int) (spec.Hash, []byte) {
	data := fmt.Appendf(nil, "%0100d", n)
	return spec.Sum(data), data
}

func put(t *testing.T, c *Cache, n int) spec.Hash {
	t.Helper()
	h, data := blob(n)
	must(t, c.Put(h, data))
	return h
}

// ticking gives c a clock that moves a second each time it is read.
func ticking(c *Cache) *time.Time {
	now := time.Now()
	c.now = func() time.Time { now = now.Add(time.Second); return now }
	return &now
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func wantBytes(t *testing.T, c *Cache, want int64) {
	t.Helper()
	if info, err := c.Info(); err != nil || info.Bytes != want {
		t.Fatalf("Info = %+v, %v; want %d bytes", info, err, want)
	}
}

func TestReadingAnAbsentCacheCreatesNothing(t *testing.T) {
	c := Open("", filepath.Join(t.TempDir(), "cache"), 100)
	if _, err := c.Get(spec.Hash{}); !errors.Is(err, ErrMissing) {
		t.Errorf("Get: %v", err)
	}
	if _, err := c.Lookup(spec.Key{}); !errors.Is(err, ErrMissing) {
		t.Errorf("Lookup: %v", err)
	}
	wantBytes(t, c, 0)
	must(t, c.Tidy())
	if exists(c.dir) {
		t.Error("the folder was made")
	}
}

func TestRoundTripSurvivesDeletingTheFolder(t *testing.T) {
	c := Open("", filepath.Join(t.TempDir(), "a", "cache"), 0)
	for _, data := range [][]byte{[]byte("x"), []byte("x"), {}} {
		h := spec.Sum(data)
		must(t, c.Put(h, data))
		must(t, c.Link(key("k"), spec.Hash{1}))
		must(t, c.Link(key("k"), h))
		if got, err := c.Get(h); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("Get = %q, %v", got, err)
		}
		if got, err := c.Lookup(key("k")); err != nil || got != h {
			t.Fatalf("Lookup = %v, %v", got, err)
		}
		must(t, os.RemoveAll(filepath.Dir(c.dir)))
	}
}

func TestDamageIsReportedOnceAndRemoved(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"flipped": func(b []byte) []byte { b[90] ^= 1; return b },
		"cut":     func(b []byte) []byte { return b[:50] },
		"empty":   func([]byte) []byte { return nil },
		"longer":  func(b []byte) []byte { return append(b, '\n') },
	} {
		c := Open("", t.TempDir(), 0)
		h := put(t, c, 1)
		must(t, c.Link(key("k"), h))
		for _, path := range []string{c.path(blobName(h)), c.path(linkName(key("k")))} {
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, damage(data), 0o666))
		}
		for _, want := range []error{ErrDamaged, ErrMissing} {
			if _, err := c.Get(h); !errors.Is(err, want) {
				t.Errorf("%s: Get: %v, want %v", name, err, want)
			}
			if _, err := c.Lookup(key("k")); !errors.Is(err, want) {
				t.Errorf("%s: Lookup: %v, want %v", name, err, want)
			}
		}
	}
}

func TestLinkIsBoundToItsKey(t *testing.T) {
	if _, err := decodeLink(key("b"), encodeLink(key("a"), spec.Hash{1})); !errors.Is(err, ErrDamaged) {
		t.Errorf("another key's link gave %v", err)
	}
}

func TestPutKeepsAWholeFileAndReplacesAShortOne(t *testing.T) {
	c := Open("", t.TempDir(), 0)
	path := c.path(blobName(put(t, c, 1)))
	before, err := os.Stat(path)
	must(t, err)
	put(t, c, 1)
	if after, err := os.Stat(path); err != nil || !os.SameFile(before, after) {
		t.Errorf("the file was written again (%v)", err)
	}
	must(t, os.Truncate(path, 3))
	_, err = c.Get(put(t, c, 1))
	must(t, err)
}

func TestPruneRemovesLeastRecentlyUsed(t *testing.T) {
	c := Open("", t.TempDir(), 0)
	ticking(c)
	var hs []spec.Hash
	for n := range 5 {
		hs = append(hs, put(t, c, n))
	}
	_, err := c.Get(hs[0])
	must(t, err)
	put(t, c, 1)
	if removed, freed, err := c.Prune(300); removed != 2 || freed != 200 || err != nil {
		t.Fatalf("Prune = %d, %d, %v", removed, freed, err)
	}
	for n, want := range []bool{true, true, false, false, true} {
		if got := exists(c.path(blobName(hs[n]))); got != want {
			t.Errorf("blob %d kept: %v, want %v", n, got, want)
		}
	}
}

func TestPruneRemovesOnlyItsOwn(t *testing.T) {
	c := Open("", t.TempDir(), 0)
	hex := strings.Repeat("ab", 32)
	kept := map[string]bool{
		"notes.txt": true, hex + ".blob": true, "ab/hero.png": true, "ab/" + hex: true, "ab/x.tmp": true,
		"cd/" + hex + ".blob": true, "ab/" + hex + ".blob.tmp": true, "ab/" + hex + ".link/inside": true,
		"ab/" + hex + ".blob":                           false,
		"staging/" + hex + ".blob.0123456789abcdef.tmp": false, "staging/mine.tmp": true,
	}
	for name := range kept {
		path := filepath.Join(c.dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, nil, 0o666))
	}
	_, _, err := Open("", c.dir, 0).Prune(0)
	must(t, err)
	for name, want := range kept {
		if got := exists(filepath.Join(c.dir, name)); got != want {
			t.Errorf("%s kept: %v, want %v", name, got, want)
		}
	}
}

func TestTidyHoldsTheLimitAcrossProcesses(t *testing.T) {
	dir := t.TempDir()
	for n := range 40 {
		c := Open("", dir, 1000)
		put(t, c, n)
		must(t, c.Tidy())
		if info, err := c.Info(); err != nil || info.Bytes > 1000 || info.Entries < min(n+1, 9) {
			t.Fatalf("after %d blobs: %+v, %v", n+1, info, err)
		}
	}
}

func TestTidyListsOnlyWhenTheTallyIsInDoubt(t *testing.T) {
	for name, doubt := range map[string]func(c *Cache, now *time.Time){
		"old":     func(_ *Cache, now *time.Time) { *now = now.Add(recountAfter) },
		"lost":    func(c *Cache, _ *time.Time) { must(t, os.Remove(c.tallyPath())) },
		"damaged": func(c *Cache, _ *time.Time) { c.appendTally("\x00") },
	} {
		t.Run(name, func(t *testing.T) {
			c := Open("", t.TempDir(), 1000)
			now := ticking(c)
			put(t, c, 0)
			must(t, c.Tidy())
			killed := Open("", c.dir, 1000)
			for n := range 20 {
				put(t, killed, n)
			}
			must(t, c.Tidy())
			wantBytes(t, c, 2000)
			doubt(c, now)
			must(t, c.Tidy())
			wantBytes(t, c, 900)
		})
	}
}

func TestSharersNeverSeePartOfAnEntry(t *testing.T) {
	dir := t.TempDir()
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for n := range 100 {
				c := Open("", dir, 500) // which sweeps away what the others are writing
				h, data := blob(n % 10)
				errs := []error{c.Put(h, data), c.Link(key("k"), h), c.Tidy()}
				_, getErr := c.Get(h)
				_, lookupErr := c.Lookup(key("k"))
				for _, err := range append(errs, getErr, lookupErr) {
					// Windows may refuse a file that is in use, but must not damage it.
					if errors.Is(err, ErrDamaged) || err != nil && !errors.Is(err, ErrMissing) && filepath.Separator == '/' {
						t.Error(err)
					}
				}
			}
		})
	}
	wg.Wait()
}

func FuzzLink(f *testing.F) {
	f.Add(encodeLink(key("k"), spec.Hash{1}))
	f.Add([]byte(linkHeader))
	f.Fuzz(func(t *testing.T, data []byte) {
		if h, err := decodeLink(key("k"), data); err == nil && !bytes.Contains(data, []byte(h.String())) {
			t.Errorf("%q gave %v", data, h)
		}
	})
}

func FuzzTally(f *testing.F) {
	f.Add("100 1700000000\n25\n")
	f.Add("9223372036854775807 0\n1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if total, _, _ := parseTally(text); total < 0 {
			t.Errorf("%q gave %d", text, total)
		}
	})
}

func TestACacheMakesItsFoldersAgainButNotItsProject(t *testing.T) {
	home := t.TempDir()
	c := Open(home, filepath.Join(home, "state", "cache"), 0)
	put(t, c, 1)
	must(t, os.RemoveAll(filepath.Join(home, "state")))
	put(t, c, 1)
	must(t, os.RemoveAll(home))
	err := c.Put(blob(1))
	if _, statErr := os.Stat(home); err == nil || statErr == nil {
		t.Errorf("a write gave %v, and a look for the project %v", err, statErr)
	}
}
