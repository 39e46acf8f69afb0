package build

import (
	"strings"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestDecide(t *testing.T) {
	inputs := func(version, content string, lock byte) *graph.Inputs {
		files := graph.NewFiles([]graph.File{{Path: "a.png", Hash: spec.Sum([]byte(content))}})
		return &graph.Inputs{Version: version, Root: "art", Files: files, Lock: spec.Hash{lock}}
	}
	record := func(in *graph.Inputs) *graph.Record {
		return &graph.Record{Inputs: *in, Result: graph.Result{Key: in.Sum()}}
	}
	now := inputs("2", "new", 1)
	for name, c := range map[string]struct {
		facts
		stands  bool
		trust   trust
		reasons string
	}{
		"never built":           {facts{}, false, trustAll, "no earlier build is on record"},
		"unchanged":             {facts{record: record(now)}, true, trustAll, ""},
		"unchanged, but forced": {facts{record: record(now), force: true, lost: true}, false, trustNothing, "--force was given"},
		"unchanged, but lost":   {facts{record: record(now), lost: true}, false, trustChecked, ""},
		"edited":                {facts{record: record(inputs("2", "old", 1))}, false, trustAll, "art/a.png changed"},
		"edited, and lost":      {facts{record: record(inputs("2", "old", 1)), lost: true}, false, trustChecked, "art/a.png changed"},
		"relocked":              {facts{record: record(inputs("2", "new", 2))}, false, trustAll, "its lines in packrat.lock changed"},
		"repacked":              {facts{record: record(inputs("2", "new", 2)), repack: true}, false, trustAll, "--repack was given"},
		"another version":       {facts{record: record(inputs("1", "new", 1))}, false, trustAll, "it was built by another version of packrat"},
	} {
		c.inputs, c.key = now, now.Sum()
		if got := decide(c.facts); got.stands != c.stands || got.trust != c.trust || strings.Join(got.reasons, "; ") != c.reasons {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
