// Package ci tests what a CI job relies on, through the binary and without a server.
package ci

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

var (
	cold      = checkout.Cold
	oneSprite = checkout.OneSprite
	restored  = checkout.Restored
	fresh     = checkout.Fresh
)

func TestMain(m *testing.M) { testproject.Main(m) }

func built(t *testing.T) *testproject.Project {
	t.Helper()
	c := checkout.New(t, checkout.Art())
	c.PackratBuild().WantWork(cold, cold, cold)
	return c
}

func TestRestoredFolderSavesTheWork(t *testing.T) {
	first := built(t)
	for _, folder := range []string{".packrat", ".packrat/cache"} {
		t.Run(folder, func(t *testing.T) {
			same := checkout.New(t, checkout.Art())
			same.Restore(first, folder)
			same.PackratBuild().WantWork(restored, restored, restored)
			same.PackratBuild().WantWork(fresh, fresh, fresh)
			same.WantCold()

			changed := checkout.New(t, checkout.Art())
			changed.Restore(first, folder)
			changed.Write("art/items/e.png", checkout.Sprite(100))
			changed.PackratBuild().WantWork(restored, oneSprite, restored)
			changed.WantCold()
		})
	}
}

func TestGraphWithoutCacheGivesRightOutputs(t *testing.T) {
	c := checkout.New(t, checkout.Art())
	c.Restore(built(t), ".packrat")
	c.Remove(".packrat/cache")
	c.PackratBuild().WantWork(cold, cold, cold)
	c.WantCold()
}

func TestEarlierBranchIsRestored(t *testing.T) {
	c := built(t)
	main, lock := c.Outputs(), c.Read("packrat.lock")
	c.Write("art/hero/a.png", checkout.Sprite(100))
	c.Write("art/world/extra.png", checkout.Sprite(101))
	c.PackratBuild()
	branch := c.Outputs()

	c.Remove("art")
	checkout.Art().Write(t, c.Dir)
	c.Write("packrat.lock", lock)
	c.PackratBuild().WantWork(restored, fresh, restored)
	if err := c.Outputs().Equal(main); err != nil {
		t.Fatal(err)
	}

	c.Write("art/hero/a.png", checkout.Sprite(100))
	c.Write("art/world/extra.png", checkout.Sprite(101))
	c.PackratBuild().WantWork(restored, fresh, restored)
	if err := c.Outputs().Equal(branch); err != nil {
		t.Fatal(err)
	}
}

func TestCacheCanBeMoved(t *testing.T) {
	dir, unused := t.TempDir(), filepath.Join(t.TempDir(), "unused")
	configured := func(dir string, env ...string) *testproject.Project {
		c := checkout.New(t, checkout.Art(), env...)
		c.Write("packrat.toml", fmt.Appendf(nil, "%s[cache]\ndir = %q\n", checkout.Config, filepath.ToSlash(dir)))
		return c
	}
	c := configured(unused, "PACKRAT_CACHE_DIR="+unused)
	c.PackratBuild("--cache-dir", dir).WantWork(cold, cold, cold)
	configured(unused, "PACKRAT_CACHE_DIR="+dir).PackratBuild().WantWork(restored, restored, restored)
	configured(dir).PackratBuild().WantWork(restored, restored, restored)
	if _, err := os.Stat(unused); err == nil || len(c.Tree(".packrat/cache")) > 0 {
		t.Fatal("a folder that was overruled was written to")
	}
}

// The projects have the same atlas names and settings, and all but one sprite in common.
func TestProjectsShareOneCacheAtOnce(t *testing.T) {
	for name, limit := range map[string]string{"roomy": "1 GiB", "evicting": "64 KiB"} {
		t.Run(name, func(t *testing.T) {
			env := "PACKRAT_CACHE_DIR=" + t.TempDir()
			var projects []*testproject.Project
			for i := range 4 {
				c := checkout.New(t, checkout.Art(), env)
				c.Write("packrat.toml", fmt.Appendf(nil, "%s[cache]\nmax_size = %q\n", checkout.Config, limit))
				c.Write("art/hero/a.png", checkout.Sprite(uint64(100+i)))
				projects = append(projects, c)
			}
			for range 3 {
				var waits []func() testproject.Result
				for _, c := range projects {
					c.Remove("dist")
					waits = append(waits, c.Start("build"))
				}
				for _, wait := range waits {
					wait().WantExit(0).WantWarnings()
				}
			}
			for _, c := range projects {
				c.WantCold()
				if name == "roomy" {
					c.Clone(t.TempDir(), env).PackratBuild().WantWork(restored, restored, restored)
				}
			}
		})
	}
}
