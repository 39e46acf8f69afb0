package lock

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec/places"
)

const (
	page  = "a 1x page 1 64x64\n"
	one   = "a 1x sprite one.png 1 0,0 8x8\n"
	two   = "a 1x sprite two.png 1 10,0 8x8\n"
	other = "b 1x page 1 32x32\n"
)

// open returns a lock that has read some text, and the path of its file.
func open(t *testing.T, text string) (*File, string) {
	dir := t.TempDir()
	path := filepath.Join(dir, places.FileName)
	write(t, path, text)
	f := Beside(filepath.Join(dir, "packrat.toml"))
	f.Refresh()
	return f, path
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestEverySpellingGivesTheSameLines(t *testing.T) {
	clean := header + page + one + two + other
	for name, text := range map[string]string{
		"as written":       clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"mixed line ends":  strings.Replace(clean, "8x8\n", "8x8\r\n", 1),
		"byte order mark":  "\uFEFF" + clean,
		"no last line end": header + other + page + one + strings.TrimSpace(two),
		"a union merge":    header + two + other + page + one + header + page,
		"indented":         strings.ReplaceAll(clean, "\n", " \n\t"),
		"a conflict":       header + page + "<<<<<<< ours\n" + two + "||||||| base\na 1x page 2 8x8\n=======\n" + one + ">>>>>>> theirs\n" + other,
	} {
		f, _ := open(t, text)
		lines, err := f.Get("a")
		if err != nil || string(lines.Text) != page+one+two || !slices.Equal(f.Atlases(), []string{"a", "b"}) {
			t.Errorf("%s: got %q of %q, and %v", name, lines.Text, f.Atlases(), err)
		}
	}
}

func TestLinesMadeFromOlderOnesAreNotSaved(t *testing.T) {
	f, path := open(t, header+page+other)
	for name, now := range map[string]string{"a": page + one, "b": "b 1x page 1 16x16\n"} {
		was, _ := f.Get(name)
		f.Put(name, was, NewLines([]byte(now)))
	}
	write(t, path, header+page+two+other) // as a checkout does
	if err := f.Save(); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); string(got) != header+page+two+"b 1x page 1 16x16\n" {
		t.Errorf("the lock is %q", got)
	}
	if news := f.TakeNews(); len(news) != 1 || !news["a"] {
		t.Errorf("the news are of %v", news)
	}
}
