// Package model_test applies random changes to a project, and checks after each that every frame
// equals its source and that the outputs are those of a cold build with the same lock.
//
// It is seeded and quick by default. PACKRAT_MODEL_RUNS=N makes it N runs of about 100 steps, from
// random seeds and side by side.
package model_test

import (
	"flag"
	"image"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// workers is how many runs go on at once.
var workers = 1

func TestMain(m *testing.M) {
	defaults := map[string]string{"rapid.checks": "8", "rapid.seed": "1", "rapid.steps": "20", "rapid.shrinktime": "10s"}
	runs, _ := strconv.Atoi(os.Getenv("PACKRAT_MODEL_RUNS"))
	if runs > 0 {
		// A daemon spends most of a step in its grace periods, so one run cannot fill a core.
		workers = min(runs, 12*runtime.NumCPU(), 48)
		defaults["rapid.checks"] = strconv.Itoa((runs + workers - 1) / workers)
		defaults["rapid.seed"] = "0"
		defaults["rapid.steps"] = "100"
	}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	// The live heap is so small that the usual pace would collect at every step.
	debug.SetGCPercent(800)
	m.Run()
}

// world is a project, and a plain model of what it holds.
type world struct {
	*testproject.Project
	art        map[string]*image.NRGBA // by path below art/, without the extension
	folders    map[string]bool         // the atlases
	fixed, raw map[string]*image.NRGBA // by path below art/fixed and raw
	extra      testart.Tree            // the inputs of the group "extra", by path in the project
	lettered   testart.Tree            // likewise, of the atlas "lettered"
	badge      *image.NRGBA            // its sprite
	encoded    map[*image.NRGBA][]byte
	usersBytes map[string]string // what the user wrote among the outputs, and where it was last seen
	written    int
	settings   settings
	parts      map[string]*part // as of the last check
	server     *server          // nil unless a daemon runs
	commit     *commit          // the last that can be gone back to, or nil
}

func newWorld(t *rapid.T, dir string) *world {
	w := &world{
		Project:    &testproject.Project{T: t, Dir: dir},
		art:        map[string]*image.NRGBA{},
		folders:    map[string]bool{},
		fixed:      map[string]*image.NRGBA{},
		raw:        map[string]*image.NRGBA{},
		extra:      testart.Tree{},
		encoded:    map[*image.NRGBA][]byte{},
		usersBytes: map[string]string{},
		settings:   drawSettings(t),
	}
	w.Must(os.Mkdir(w.Path(".git"), 0o777))
	w.writeConfig()
	w.furnishFixed()
	w.furnishGroups()
	w.furnishLettered()
	for range 12 {
		w.add(t)
	}
	return w
}

func (w *world) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"add":                    w.add,
		"add or delete":          w.addOrDelete,
		"recolour":               w.recolour,
		"redraw":                 w.redraw,
		"copy":                   w.copy,
		"delete":                 w.delete,
		"rename":                 w.rename,
		"move a folder":          w.moveFolder,
		"delete an atlas":        w.deleteAtlas,
		"configure":              w.configure,
		"configure again":        w.configure,
		"break and repair":       w.breakAndRepair,
		"lose the cache":         w.loseCache,
		"spoil an output":        w.spoilOutput,
		"start or stop":          w.toggle,
		"restart":                w.restart,
		"build":                  w.handOver,
		"repaint a fixed file":   w.repaintFixed,
		"change a chained file":  w.changeRaw,
		"change a group's input": w.changeExtra,
		"change a font's input":  w.changeLettered,
		"intrude":                w.intrude,
		"move over a copy":       w.moveOverCopy,
		"write during a build":   w.writeDuringBuild,
		"reset the outputs":      w.resetOutputs,
		"add beside the others":  w.addBeside,
		"commit or go back":      w.commitOrGoBack,
		"merge":                  w.merge,
		"repack":                 w.repack,
	}
}

// tally counts steps over all workers.
type tally struct{ steps, served atomic.Int64 }

func (count *tally) run(t *rapid.T) {
	dir, err := os.MkdirTemp("", "packrat-model")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	w := newWorld(t, dir)
	defer w.stop()
	actions := w.actions()
	actions[""] = func(*rapid.T) {
		count.steps.Add(1)
		if w.server != nil {
			count.served.Add(1)
		}
		w.check()
	}
	t.Repeat(actions)
	// Each step was compared part by part. This covers the bytes of the indexes too.
	w.stop()
	w.Must(w.ownOutputs().Equal(w.Cold()))
}

func TestIncrementalEqualsCold(t *testing.T) {
	need.Program(t, "sh")
	need.Program(t, "git")
	var count tally
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			t.Run(strconv.Itoa(worker), func(t *testing.T) { rapid.Check(t, count.run) })
		})
	}
	group.Wait()
	t.Logf("%d steps, %d of them through the daemon", count.steps.Load(), count.served.Load())
}

func (w *world) check() {
	w.settle()
	if w.server == nil {
		w.Must(w.equalsCold())
	} else {
		w.server.await(w, w.equalsCold)
	}
	w.keepsUsersBytes()
}
