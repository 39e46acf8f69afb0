package ci

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

// wantWarningInJSON checks that a command succeeded with one warning, which both streams have.
func wantWarningInJSON(t *testing.T, r testproject.Result, phrase string) {
	t.Helper()
	r.WantExit(0).WantWarnings(phrase)
	var object struct{ Warnings spec.Problems }
	err := json.Unmarshal([]byte(r.Stdout), &object)
	if err != nil || len(object.Warnings) != 1 || !strings.Contains(object.Warnings[0].Message, phrase) {
		t.Errorf("want %q in %s (%v)", phrase, r.Stdout, err)
	}
}

func TestJSONHoldsTheWarningsThatFailNoBuild(t *testing.T) {
	server, env := serveCache(t)
	first := checkout.New(t, oneAtlas(`"png8"`), env...)
	first.PackratBuild()
	server.change(func() { server.entries[blobOf(first.Read("dist/hero/atlas_1.png"))] = []byte("junk") })
	wantWarningInJSON(t, first.Clone(t.TempDir(), env...).Packrat("build", "--json", "--strict"), "damaged")

	first.Write("dist/hero/atlas_1.png", []byte("mine"))
	wantWarningInJSON(t, first.Packrat("build", "--json", "--strict"), "has been put back")

	for _, command := range []string{"build", "why hero", "graph", "clean"} {
		c := first.Clone(t.TempDir())
		c.Write(".packrat", nil)
		wantWarningInJSON(t, c.Packrat(strings.Fields(command+" --json")...), ".packrat cannot be used")
	}
}
