package font

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

const (
	python = "/usr/bin/python3" // the one that Debian's packages are for
	dejaVu = "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"
)

// folder holds the fonts of testdata/make_fonts.py, once a test has asked for one.
var folder string

func TestMain(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "fonts"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

var haveTools = sync.OnceValue(func() error {
	if _, err := os.Stat(dejaVu); err != nil {
		return err
	}
	return exec.Command(python, "-c", "import fontTools, freetype, PIL").Run()
})

var makeFonts = sync.OnceValues(func() ([]byte, error) {
	for name, data := range map[string][]byte{"go.ttf": goregular.TTF, "goitalic.ttf": goitalic.TTF} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	return exec.Command(python, "testdata/make_fonts.py", folder).CombinedOutput()
})

// pathOfFont returns the path of a generated font. An absolute one stays as it is.
func pathOfFont(t testing.TB, name string) string {
	t.Helper()
	if err := haveTools(); err != nil {
		need.Missing(t, "python3-fonttools, python3-freetype, python3-pil and fonts-dejavu-core are needed: %v", err)
	}
	if said, err := makeFonts(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(pathOfFont(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t testing.TB, data []byte) *Font {
	t.Helper()
	f, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func draw(t testing.TB, f *Font, r rune, s Style) Glyph {
	t.Helper()
	g, err := f.Draw(r, s)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func output(t *testing.T, input string, command ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = bytes.NewBufferString(input), &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, &complaints)
	}
	return out
}

// channel returns one channel of a glyph at a place from the pen, or 0 outside its picture.
func (g Glyph) channel(x, y, c int) int {
	if x, y = x-g.X, y-g.Y; g.Picture == nil || x < 0 || y < 0 || x >= g.Picture.W || y >= g.Picture.H {
		return 0
	}
	return int(g.Picture.Pix[4*(y*g.Picture.W+x)+c])
}

func (g Glyph) alpha(x, y int) int { return g.channel(x, y, 3) }

func ascii() (chars []rune) {
	for r := ' '; r <= '~'; r++ {
		chars = append(chars, r)
	}
	return chars
}
