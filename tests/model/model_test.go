// Package model_test applies random changes to a project, and checks after each that every frame
// equals its source and that canonical outputs equal a cold build's.
//
// It is seeded and quick by default. PACKRAT_MODEL_RUNS=N makes it N runs from a random seed.
package model_test

import (
	"flag"
	"fmt"
	"image"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/testart"
	"github.com/packrat-build/packrat/internal/testproject"
)

func TestMain(m *testing.M) {
	defaults := map[string]string{"rapid.checks": "8", "rapid.seed": "1", "rapid.steps": "40", "rapid.shrinktime": "10s"}
	if runs := os.Getenv("PACKRAT_MODEL_RUNS"); runs != "" {
		defaults["rapid.checks"], defaults["rapid.seed"] = runs, "0"
	}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// choices are the values that a config change can give each key; the first is where it starts.
var choices = map[string][]string{
	"padding": {"2", "0", "3"}, "border": {"0", "2"}, "extrude": {"0", "1"}, "max_size": {"96", "64", "[64, 256]"},
	"trim": {"true", "false"}, "rotate": {"true", "false"}, "dedupe": {"true", "false"}, "power_of_two": {"false", "true"},
	"alpha": {`"clear"`, `"keep"`, `"bleed"`, `"premultiply"`}, "animations": {`"numbered"`, `"folders"`, `"none"`}, "scales": {"[1]", "[1, 0.5]"},
	"image": {`"png"`, `"webp"`, `["bc7", "png"]`}, "compression": {`"fast"`, `"best"`}, "hashed_names": {"false", "true"}, "maps": {"[]", `["_n"]`}, "align": {"1", "4"},
	"formats": {`["packrat"]`, `["packrat", "pixi", "json-hash"]`, `["libgdx"]`, `["packrat", "godot-files"]`},
	"sprite":  {"[]", `[{ match = "**/run_*", extrude = 2, pivot = [0.5, 1] }]`, `[{ match = "a", trim = false, rotate = false }]`},
	"layout":  {`"packed"`, `"grid"`}, "exclude": {"[]", `["b"]`},
}

// world is a project, and a plain model of what it holds.
type world struct {
	*testproject.Project
	art        map[string]*image.NRGBA // by path below art/, without the extension
	folders    map[string]bool         // the atlases
	fixed, raw map[string]*image.NRGBA // by path below art/fixed and raw
	usersBytes map[string]bool
	written    int
	settings   map[string]string
	server     *server // nil unless a daemon runs
	// drifted says that a daemon has had changes to follow, so its outputs need not be canonical.
	drifted bool
}

func TestIncrementalEqualsCold(t *testing.T) {
	steps, served := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp("", "packrat-model")
		w := &world{Project: &testproject.Project{T: t, Dir: dir}, art: map[string]*image.NRGBA{}, folders: map[string]bool{}, settings: map[string]string{}}
		w.fixed, w.raw, w.usersBytes = map[string]*image.NRGBA{}, map[string]*image.NRGBA{}, map[string]bool{}
		w.Must(err)
		defer os.RemoveAll(dir)
		defer w.stop()
		for key, values := range choices {
			w.settings[key] = values[0]
		}
		w.writeConfig()
		w.furnish()
		for range 12 {
			w.add(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"add": w.add, "add again": w.add, "recolour": w.recolour, "redraw": w.redraw, "copy": w.copy, "delete": w.delete, "rename": w.rename,
			"move a folder": w.moveFolder, "delete an atlas": w.deleteAtlas, "configure": w.configure, "break and repair": w.breakAndRepair,
			"lose the cache": w.loseCache, "spoil an output": w.spoilOutput, "start or stop": w.toggle, "restart": w.restart, "build": w.handOver,
			"repaint a map or a sheet": w.repaintFixed, "change a group's file": w.changeRaw, "intrude": w.intrude, "configure again": w.configure,
			"": func(*rapid.T) {
				if steps++; w.server != nil {
					served++
				}
				w.check()
			},
		})
	})
	t.Logf("%d steps, %d of them through the daemon", steps, served)
}

func (w *world) writeConfig() {
	text := "[[atlas]]\neach = \"art/*\"\nkeys = \"path\"\n"
	for _, key := range slices.Sorted(maps.Keys(w.settings)) {
		// A grid is never trimmed or rotated, Godot rotates nothing, and asking for that is an error.
		impossible := w.settings["layout"] == `"grid"` && (key == "trim" || key == "rotate")
		if !impossible && (key != "rotate" || !strings.Contains(w.settings["formats"], "godot")) {
			text += key + " = " + w.settings[key] + "\n"
		}
	}
	w.Write("packrat.toml", []byte(text+chainConfig))
}

// wanted returns the pictures that each atlas should hold, by key.
func (w *world) wanted() map[string]map[string]*image.NRGBA {
	atlases := map[string]map[string]*image.NRGBA{}
	for name := range w.folders {
		atlases[name] = map[string]*image.NRGBA{}
	}
	for file, m := range w.art {
		if atlas, key, _ := strings.Cut(file, "/"); w.settings["exclude"] == "[]" || !strings.HasPrefix(key, "b/") {
			atlases[atlas][key] = m
		}
	}
	atlases["fixed"] = w.wantedFixed()
	for _, pictures := range atlases {
		for key, m := range pictures {
			if w.settings["alpha"] == `"premultiply"` {
				pictures[key] = premultiplied(m)
			}
		}
	}
	atlases["chained"] = w.raw
	return atlases
}

func (w *world) onDisk() error {
	for name, want := range w.wanted() {
		if name != "chained" && !strings.Contains(w.settings["formats"], "packrat") {
			continue // these are checked as they are served, and against a cold build
		}
		a, err := testart.Load(w.Path(path.Join("dist", name, "atlas.json")))
		if err == nil {
			err = a.Holds(want)
		}
		if err != nil {
			return fmt.Errorf("dist/%s: %w", name, err)
		}
	}
	return nil
}

func (w *world) check() {
	if w.server == nil {
		w.Build()
	} else {
		w.server.await(w)
	}
	if w.server == nil || !w.drifted {
		w.Must(w.onDisk())
		w.Must(w.ownOutputs().Equal(w.Cold()))
	}
	w.keepsUsersBytes()
	w.drifted = true
}
