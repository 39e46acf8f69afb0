//go:build linux

package faults_test

import (
	"bytes"
	"math/rand/v2"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// checkWhole fails unless each visible output is, byte for byte, one of the given versions of it.
func checkWhole(t *testing.T, p *testproject.Project, versions ...testart.Tree) {
	t.Helper()
	for name, data := range p.Outputs() {
		whole := path.Base(name)[0] == '.'
		for _, v := range versions {
			whole = whole || v[name] != nil && bytes.Equal(v[name], data)
		}
		if !whole {
			t.Fatalf("%s is half-written", name)
		}
	}
}

func checkRecovery(t *testing.T, p *testproject.Project, want testart.Tree) {
	t.Helper()
	if out := build(t, p); strings.Contains(out, "warning") {
		t.Fatal(out)
	}
	if err, left := p.Outputs().Equal(want), temporary(p); err != nil || len(left) > 0 {
		t.Fatalf("after the next build: %v; temporary files: %q", err, left)
	}
}

func killAtEveryStep(t *testing.T) {
	seen := map[string]bool{}
	// The cache is filled beside the other steps, so each of the two is counted by itself.
	const caching, others = "^cached", "^([^c]|created)"
	for _, sweep := range []struct {
		incremental bool
		among       string
	}{{false, caching}, {false, others}, {true, caching}, {true, others}} {
		start := project(t)
		first := start.Cold()
		if sweep.incremental {
			build(t, start)
		}
		redraw(start, 1)
		second := start.Cold()
		for step := 1; ; step++ {
			p := testproject.Copy(t, t.TempDir(), start.Dir)
			// One core, so that a step has the same number in every run.
			out, code := p.Run([]string{"GOMAXPROCS=1", "PACKRAT_KILL_AMONG=" + sweep.among, "PACKRAT_KILL_AT=" + strconv.Itoa(step)}, packrat, "build")
			if code == 0 {
				t.Logf("killed at each of %d steps", step-1)
				break
			}
			_, point, killed := strings.Cut(out, "killed at ")
			if !killed {
				t.Fatal(out)
			}
			seen[strings.Fields(point)[0]] = true
			checkWhole(t, p, first, second)
			// The art may go on, or go back, before the next run.
			back := testproject.Copy(t, t.TempDir(), p.Dir)
			checkRecovery(t, p, second)
			redraw(back, 0)
			checkRecovery(t, back, back.Cold())
		}
	}
	for _, kind := range []string{"created", "staged", "renamed", "removed", "cached", "lock", "before", "graph"} {
		if !seen[kind] {
			t.Errorf("no kill at a step of the kind %q", kind)
		}
	}
}

func killAtRandom(t *testing.T) {
	p := project(t)
	began := time.Now()
	build(t, p)
	span := time.Since(began)
	for kills, edition := 0, 1; kills < 200; edition++ {
		before := p.Outputs()
		redraw(p, edition)
		cmd := p.Command(packrat, "build")
		p.Must(cmd.Start())
		time.Sleep(rand.N(span))
		_ = cmd.Process.Kill()
		// The span follows the length of a build, so that most kills land within one.
		if cmd.Wait() == nil {
			span = span * 3 / 4
		} else {
			kills, span = kills+1, span*21/20
		}
		after := p.Cold()
		checkWhole(t, p, before, after)
		checkRecovery(t, p, after)
	}
}
