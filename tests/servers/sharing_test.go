//go:build servers

package servers

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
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

func runSuite(t *testing.T, s *server) {
	for _, test := range []struct {
		name string
		run  func(team)
	}{
		{"second-checkout", secondCheckout},
		{"next-commit", nextCommit},
		{"slow-encodings", slowEncodings},
		{"late-upload", lateUpload},
		{"read-only", readOnly},
		{"wrong-credentials", wrongCredentials},
		{"shards", shards},
		{"damaged-entries", damagedEntries},
		{"expired-entries", expiredEntries},
		{"escaping-entries", escapingEntries},
		{"saved-results", savedResults},
		{"saves-never-wait", savesNeverWait},
		{"server-stops", serverStops}, // last, since it kills the server
	} {
		t.Run(test.name, func(t *testing.T) { test.run(team{s, t, test.name}) })
	}
}

func secondCheckout(t team) {
	first, second := t.seed(), t.job(reader, "read")
	second.PackratBuild().WantWork(restored, restored, restored)
	check(t.T, second.Outputs().Equal(first.Outputs()))

	second.Write("art/items/e.png", checkout.Sprite(100))
	second.PackratBuild().WantWork(fresh, oneSprite, fresh)
	second.WantCold()

	t.job(reader, "read").PackratBuild("--force").WantWork(cold, cold, cold)
	t.job(reader, "off").PackratBuild().WantWork(cold, cold, cold)
}

// A job with no cache of its own meets a commit that nobody has built.
func nextCommit(t team) {
	t.seed()
	for _, work := range []testproject.Work{oneSprite, restored} {
		c := t.job(writer, "read-write")
		c.Write("art/items/e.png", checkout.Sprite(100))
		c.PackratBuild().WantWork(restored, work, restored)
		c.WantCold()
	}
}

// The server has no lossless pages, so the page that changes is drawn from its sources.
func slowEncodings(t team) {
	first := t.job(writer, "read-write")
	first.Configure(checkout.Config + "image = 'png8'\n")
	first.PackratBuild().WantWork(cold, cold, cold)
	c := first.Clone(t.TempDir(), t.via(t.addr, reader, "read")...)
	c.Write("art/items/e.png", checkout.Sprite(100))
	onePage := oneSprite
	onePage.Decoded = checkout.Sprites / checkout.Pages
	c.PackratBuild().WantWork(restored, onePage, restored)
	c.WantCold()
}

func lateUpload(t team) {
	c := t.job(writer, "off")
	c.PackratBuild()
	c.PackratBuild("--remote-mode", "read-write").WantWork(fresh, fresh, fresh)
	t.job(reader, "read").PackratBuild().WantWork(restored, restored, restored)
}

func readOnly(t team) {
	t.job(writer, "read").PackratBuild().WantWork(cold, cold, cold)
	t.job(writer, "").PackratBuild().WantWork(cold, cold, cold)
	t.job(reader, "read-write").Packrat("build").WantExit(0).WantWarnings("refused an upload")
	if names := t.entries(); len(names) > 0 {
		t.Fatalf("uploaded %q", names)
	}
	if t.seed(); len(t.entries()) == 0 {
		t.Fatal("the listing shows no uploads")
	}
}

func wrongCredentials(t team) {
	t.seed()
	before := t.entries()
	secrets := []string{stranger.name, stranger.secret, base64.StdEncoding.EncodeToString([]byte(stranger.name + ":" + stranger.secret))}
	c := t.job(stranger, "read-write")
	c.Write("art/hero/a.png", checkout.Sprite(100))
	c.Packrat("build", "--json", "--strict").WantExit(0).WantWork(cold, cold, cold).WantWarnings("refused a download (40").WantNoText(secrets...)
	c.WantCold()
	c.Packrat("build", "--remote", "http://"+stranger.name+":"+stranger.secret+"@"+t.addr+"/").WantExit(2).WantNoText(secrets...)
	for name, data := range c.Tree(".") {
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(string(data), secret) }) {
			t.Errorf("%s holds a credential", name)
		}
	}
	if !slices.Equal(t.entries(), before) {
		t.Error("something was uploaded")
	}
}

func shards(t team) {
	var waits []func() testproject.Result
	for i := range 2 {
		waits = append(waits, t.job(writer, "read-write").Start("build", "--json", "--shard", fmt.Sprint(i+1, "/2")))
	}
	waits[0]().WantExit(0).WantWarnings().WantWork(cold, cold)
	waits[1]().WantExit(0).WantWarnings().WantWork(cold)
	collector := t.job(reader, "read")
	collector.PackratBuild().WantWork(restored, restored, restored)
	collector.WantCold()
}
