package publish

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

func textOf(l ledger) []byte { return printout{}.revise(l).text }

// Ledgers are committed beside outputs, so every later release must read this one.
func TestLedgerFormat(t *testing.T) {
	const stored = "# packrat ledger 1: the files packrat wrote here, and may replace or remove\n" +
		"ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb  a b.json\n" +
		"3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d  atlas.png\n"
	want := []entry{{name: "a b.json", hash: spec.Sum([]byte("a"))}, {name: "atlas.png", hash: spec.Sum([]byte("b"))}}
	if got := string(textOf(ledger{entries: sorted([]entry{want[1], want[0]})})); got != stored {
		t.Errorf("wrote:\n%s", got)
	}
	for _, text := range []string{stored, strings.ReplaceAll(stored, "\n", "\r\n"), "\ufeff" + stored + "<<<<<<< HEAD\n"} {
		if got := parseLedger([]byte(text)).entries; !slices.Equal(got, want) {
			t.Errorf("%q reads as %v", text, got)
		}
	}
}

func TestARevisedPrintoutEqualsANewOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var last printout
	for range 2000 {
		l := ledger{project: strings.Repeat("p", r.IntN(2))}
		for _, name := range []string{"a", "bb", "bb", "c/c", "dddd"} {
			if r.IntN(4) > 0 {
				l.entries = append(l.entries, entry{name, spec.Hash{byte(r.IntN(5) / 4)}, r.IntN(9) == 0})
			}
		}
		l.entries = sorted(l.entries)
		last = last.revise(l)
		if want := textOf(l); string(last.text) != string(want) {
			t.Fatalf("revised to:\n%s\nand not:\n%s", last.text, want)
		}
	}
}

func FuzzLedger(f *testing.F) {
	hash := spec.Sum(nil).String()
	for _, name := range []string{"atlas.png", "../x.png", "/etc/x", `..\x`, "C:x", ".git", "", "a\rb"} {
		f.Add([]byte(ledgerHeader + hash + "  " + name + "\n"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries := parseLedger(data).entries
		again := parseLedger(textOf(ledger{entries: entries})).entries
		for _, e := range entries {
			if !strings.HasPrefix(filepath.Join("out", e.name), "out"+string(filepath.Separator)) || strings.Contains("/"+e.name, "/.") || strings.ContainsAny(e.name, `\:`) {
				t.Errorf("%q is no visible file in the output folder", e.name)
			}
			if !slices.Contains(again, e) {
				t.Errorf("%q does not survive being written", e.name)
			}
		}
	})
}
