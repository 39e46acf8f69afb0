package ci

import (
	"fmt"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

// cacheInfo returns what `cache info` says, having held it against the folder.
func cacheInfo(t *testing.T, c *testproject.Project) (info cache.Info) {
	t.Helper()
	c.Packrat("cache", "info", "--json").WantExit(0).Decode(&info)
	var entries, bytes int
	for name, data := range c.Tree(".packrat/cache") {
		if strings.HasSuffix(name, ".blob") || strings.HasSuffix(name, ".link") {
			entries, bytes = entries+1, bytes+len(data)
		}
	}
	if info.Entries != entries || info.Bytes != int64(bytes) {
		t.Fatalf("cache info says %+v, but the folder has %d entries of %d bytes", info, entries, bytes)
	}
	return info
}

func TestCacheEvictsTheLeastRecentlyUsed(t *testing.T) {
	const limit = 80 << 10 // about five revisions
	c := checkout.New(t, testart.Tree{"packrat.toml": []byte(checkout.Config + "[cache]\nmax_size = \"80 KiB\"\n")})
	revision := func(n uint64) testproject.Result {
		c.Write("art/hero/a.png", checkout.Sprite(n))
		return c.PackratBuild()
	}
	revision(0)
	for n := range uint64(10) {
		revision(n + 1).WantWork(oneSprite)
		revision(0).WantWork(restored) // the oldest, but in use
		if info := cacheInfo(t, c); info.Bytes > limit || info.MaxBytes != limit {
			t.Fatalf("the cache is past its limit: %+v", info)
		}
	}
	revision(10).WantWork(restored)
	revision(1).WantWork(oneSprite)
	c.WantCold()
}

func TestPrune(t *testing.T) {
	c := built(t)
	c.Write(".packrat/cache/notes.txt", []byte("not the cache's"))
	full := cacheInfo(t, c)
	c.Packrat("cache", "prune").WantExit(0).WantText("removed 0 entries")

	var pruned struct{ Removed, Freed, Bytes int64 }
	c.Packrat("cache", "prune", "--max-size", "200KiB", "--json").WantExit(0).Decode(&pruned)
	left := cacheInfo(t, c)
	if left.Bytes == 0 || left.Bytes > 200<<10 || pruned.Bytes != left.Bytes ||
		pruned.Freed != full.Bytes-left.Bytes || pruned.Removed != int64(full.Entries-left.Entries) {
		t.Fatalf("%+v was pruned to %+v, and prune said %+v", full, left, pruned)
	}
	c.Remove("dist")
	c.PackratBuild()
	c.WantCold()

	c.Packrat("cache", "prune", "--max-size", "plenty").WantExit(2).WantText("500MB")
	c.Packrat("cache", "prune", "--all").WantExit(0)
	if cacheInfo(t, c).Entries != 0 || c.Tree(".packrat/cache")["notes.txt"] == nil {
		t.Fatal("--all must remove every entry, and nothing else")
	}
	c.PackratBuild().WantWork(fresh, fresh, fresh)
}

func TestGraphForgetsAndShrinks(t *testing.T) {
	c := checkout.New(t, testart.Tree{"packrat.toml": []byte(checkout.Config)})
	dot := testart.PNG(testart.Sprite(1, 1, 0))
	size := func() (bytes int) {
		for name, data := range c.Tree(".packrat") {
			if strings.HasPrefix(name, "graph.") {
				bytes += len(data)
			}
		}
		return bytes
	}
	// Long paths make a large record out of few files.
	deep := strings.Repeat(strings.Repeat("d", 200)+"/", 3)
	for i := range 2000 {
		c.Write(fmt.Sprintf("art/large/%s%d.png", deep, i), dot)
	}
	c.PackratBuild()
	large := size()

	for i := range 10 {
		c.Remove("art")
		c.Write(fmt.Sprintf("art/level%d/a.png", i), dot)
		c.PackratBuild()
	}
	if small := size(); large < 1<<20 || small > 128<<10 {
		t.Errorf("the graph went from %d to %d bytes", large, small)
	}
	g, err := graph.Open(control.StateDir(c.Dir))
	if names := g.Names(); err != nil || len(names) != 1 || names[0] != "level9" {
		t.Errorf("the graph knows %q (%v)", names, err)
	}
	c.WantCold()
}
