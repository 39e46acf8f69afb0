package files_test

import (
	"bytes"
	"image"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// recipe returns the config in docs/guides/other-files.md that runs a program, which must be installed.
func recipe(t *testing.T, program string) string {
	need.Program(t, program)
	page, err := os.ReadFile("../../docs/guides/other-files.md")
	for _, block := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], `run = ["`+program) {
			return block[1]
		}
	}
	t.Fatal("the docs have no recipe for", program, err)
	return ""
}

func TestSoundsWithFFmpeg(t *testing.T) {
	header := "RIFF\x44\x1f\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x20\x1f\x00\x00"
	p := project(t, recipe(t, "ffmpeg"), tree{"raw/audio/-jump 1.WAV": append([]byte(header), bytes.Repeat([]byte{0, 30, 0, 60, 0, 0, 0, 226}, 996)...)})
	build(p) // which also shows that two runs give the same bytes
	wantNames(t, p, "sounds/-jump 1.m4a sounds/-jump 1.ogg")
	if !bytes.HasPrefix(p.Read("dist/sounds/-jump 1.ogg"), []byte("OggS")) || !bytes.HasPrefix(p.Read("dist/sounds/-jump 1.m4a")[4:], []byte("ftypM4A")) {
		t.Error("the files are not Ogg and M4A")
	}
}

func TestWOFF2WithFontTools(t *testing.T) {
	p := project(t, recipe(t, "fonttools"), tree{"raw/fonts/Go Mono.ttf": gomono.TTF})
	build(p)
	if woff := p.Read("dist/fonts/Go Mono.woff2"); !bytes.HasPrefix(woff, []byte("wOF2")) || len(woff) > len(gomono.TTF)/2 {
		t.Errorf("the font has %d bytes, and begins %q", len(woff), woff[:4])
	}
}

func TestAColourSwapWithImageMagick(t *testing.T) {
	knight := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	copy(knight.Pix, []byte{0xc0, 0x30, 0x30, 255, 9, 9, 9, 255, 0, 0, 0, 0})
	p := project(t, recipe(t, "convert"), tree{"art/knight/idle.png": testart.PNG(knight)})
	p.Build()
	copy(knight.Pix, []byte{0x30, 0x60, 0xc0})
	p.Must(p.Atlas("blue-knight").Holds(map[string]*image.NRGBA{"idle": knight}))
}
