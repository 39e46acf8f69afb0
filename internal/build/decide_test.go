package build

import (
	"strings"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestDecide(t *testing.T) {
	inputs := func(version, content string) graph.Inputs {
		return graph.Inputs{Version: version, Root: "art", Files: []graph.File{{Path: "a.png", Hash: spec.Sum([]byte(content))}}}
	}
	record := func(in graph.Inputs, live bool) *graph.Record {
		return &graph.Record{Inputs: in, Result: graph.Result{Key: in.Sum()}, Live: live}
	}
	now := inputs("2", "new")
	const liveOutputs = "its outputs are the daemon's live ones"
	for name, c := range map[string]struct {
		record   *graph.Record
		goal     Goal
		inMemory bool
		action   action
		reasons  string
	}{
		"never built":                      {nil, Canonical, false, restore, "no earlier build is on record"},
		"never built, in a daemon":         {nil, Live, false, restore, "no earlier build is on record"},
		"unchanged":                        {record(now, false), Canonical, false, fresh, ""},
		"unchanged, in a daemon":           {record(now, false), Quick, true, fresh, ""},
		"unchanged, but forced":            {record(now, false), Forced, true, rebuild, "--force was given"},
		"edited":                           {record(inputs("2", "old"), false), Canonical, false, restore, "art/a.png changed"},
		"edited, and handed to a daemon":   {record(inputs("2", "old"), true), Canonical, true, restore, "art/a.png changed"},
		"edited, and saved under a daemon": {record(inputs("2", "old"), false), Quick, true, rebuild, "art/a.png changed"},
		"another version":                  {record(inputs("1", "new"), false), Live, false, restore, "it was built by another version of packrat"},
		"live, and good enough":            {record(now, true), Live, true, fresh, ""},
		"live, but a build is asked for":   {record(now, true), Canonical, true, restore, liveOutputs},
		"live, from a daemon that died":    {record(now, true), Live, false, restore, liveOutputs},
	} {
		got := decide(c.record, &now, now.Sum(), c.goal, c.inMemory)
		if got.action != c.action || strings.Join(got.reasons, "; ") != c.reasons {
			t.Errorf("%s: got %+v, want %v %q", name, got, c.action, c.reasons)
		}
	}
}
