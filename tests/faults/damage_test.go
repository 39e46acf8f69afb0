//go:build linux

package faults_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

var damages = map[string]func([]byte) []byte{
	"emptied":   func([]byte) []byte { return nil },
	"cut short": func(data []byte) []byte { return data[:len(data)/2] },
	"zeroed":    func(data []byte) []byte { return make([]byte, len(data)) },
	"flipped": func(data []byte) []byte {
		data = slices.Clone(data)
		for i := len(data) / 3; i < len(data); i += 1 + len(data)/7 {
			data[i] ^= 0x04
		}
		return data
	},
	"another schema": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("records 7"), []byte("records 9")) },
}

func damagedState(t *testing.T) {
	start := project(t)
	build(t, start)
	state := start.Tree(".packrat")
	// One atlas is then restored from the cache, and the other builds on its stored state.
	start.Remove("dist")
	start.Write("art/a/run_1.png", testart.PNG(testart.Sprite(40, 40, 99)))
	want := start.Cold()
	for kind, damage := range damages {
		all := testart.Tree{}
		trial := func(damaged testart.Tree, mustWarn bool) {
			p := testproject.Copy(t, t.TempDir(), start.Dir)
			damaged.Write(t, p.Path(".packrat"))
			out := build(t, p)
			if warnings := strings.Count(out, "warning:"); warnings > 1 || mustWarn && warnings == 0 || p.Outputs().Equal(want) != nil {
				t.Fatalf("%d files %s: %v\n%s", len(damaged), kind, p.Outputs().Equal(want), out)
			}
			p.Remove("dist")
			if out := build(t, p); strings.Contains(out, "warning") || strings.Count(out, "restored") != 2 || p.Outputs().Equal(want) != nil {
				t.Fatalf("%d files %s: the cache did not heal:\n%s", len(damaged), kind, out)
			}
		}
		for name, data := range state {
			if bad := damage(data); !bytes.Equal(bad, data) {
				all[name] = bad
				trial(testart.Tree{name: bad}, strings.HasPrefix(name, "graph"))
			}
		}
		trial(all, true)
	}

	// Things of the wrong kind, and a card left by a daemon that is gone.
	for _, name := range []string{"", "cache", "lock", "graph.1.db", "graph.1.db.sum", "graph.new", "daemon.json"} {
		p := testproject.Copy(t, t.TempDir(), start.Dir)
		info, err := os.Stat(p.Path(".packrat/" + name))
		if p.Remove(".packrat/" + name); err == nil && info.IsDir() || name == "daemon.json" {
			p.Write(".packrat/"+name, []byte("{"))
		} else {
			p.Write(".packrat/"+name+"/inside", nil)
		}
		if out := build(t, p); strings.Count(out, "warning:") > 2 || p.Outputs().Equal(want) != nil {
			t.Errorf(".packrat/%s of the wrong kind:\n%s", name, out)
		}
	}
}
