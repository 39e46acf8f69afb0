package desktop_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// screen is an X server of a window's size, whose frame buffer is a file.
type screen struct {
	t    *testing.T
	file string
	size image.Point
	env  []string // for the programs that use it
}

func newScreen(t *testing.T, width, height int) *screen {
	dir := t.TempDir()
	server := start(t, dir, nil, "Xvfb", "-displayfd", "1", "-fbdir", dir, "-nocursor", "-noreset", "-nolisten", "tcp",
		"-screen", "0", fmt.Sprintf("%dx%dx24", width, height))
	var number []string
	server.Until(t, "a display", func() bool {
		number = regexp.MustCompile(`(?m)^(\d+)\n`).FindStringSubmatch(server.Output())
		return number != nil
	})
	return &screen{t, filepath.Join(dir, "Xvfb_screen0"), image.Pt(width, height), []string{"DISPLAY=:" + number[1], "WAYLAND_DISPLAY=", "SDL_VIDEODRIVER=x11"}}
}

// parse reads the XWD format: a header, a colour table, and rows of blue, green, red and padding.
func (s *screen) parse() (data []byte, firstRow, stride int) {
	data, err := os.ReadFile(s.file)
	check(s.t, err)
	field := func(n int) int { return int(binary.BigEndian.Uint32(data[4*n:])) }
	headerSize, stride, colours := field(0), field(12), field(19)
	return data, headerSize + 12*colours, stride
}

// watchRed returns a function that reads the red of one pixel, and takes almost no time.
func (s *screen) watchRed(x, y int) func() uint8 {
	_, firstRow, stride := s.parse()
	file, err := os.Open(s.file)
	check(s.t, err)
	s.t.Cleanup(func() { _ = file.Close() })
	return func() uint8 {
		var red [1]byte
		_, err := file.ReadAt(red[:], int64(firstRow+y*stride+4*x+2))
		check(s.t, err)
		return red[0]
	}
}

func (s *screen) read() *image.NRGBA {
	data, firstRow, stride := s.parse()
	m := image.NewNRGBA(image.Rectangle{Max: s.size})
	for y := range s.size.Y {
		from, to := data[firstRow+y*stride:], m.Pix[y*m.Stride:]
		for i := 0; i < m.Stride; i += 4 {
			to[i], to[i+1], to[i+2], to[i+3] = from[i+2], from[i+1], from[i], 255
		}
	}
	return m
}

// keep saves the screen in $KEEP, if that is set.
func (s *screen) keep() {
	if dir := os.Getenv("KEEP"); dir != "" {
		testart.Tree{strings.ReplaceAll(s.t.Name(), "/", "-") + ".png": testart.PNG(s.read())}.Write(s.t, dir)
	}
}
