//go:build unix

package api_test

import (
	"bytes"
	"encoding/hex"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/packrat-build/packrat"
	"github.com/packrat-build/packrat/daemon"
)

// The released clients know nothing of lists of encodings, groups, indexes or their messages.
const newerConfig = `
[[atlas]]
root = "plain"

[[atlas]]
root = "slow"
image = ["bc7", "png8"]

[[files]]
root = "loose"
image = "webp"

[[index]]
file = "dist/index.json"
`

// studio is a project, and what its games should show.
type studio struct {
	t        *testing.T
	dir      string
	want     screen
	messages chan []byte
}

func (s *studio) write(file string, data []byte) {
	file = filepath.Join(s.dir, file)
	must(s.t, os.MkdirAll(filepath.Dir(file), 0o777))
	must(s.t, os.WriteFile(file, data, 0o666))
}

// paint saves an opaque picture of few colours, which png8 and a canvas both keep exactly.
func (s *studio) paint(name string, side int, red uint8) []byte {
	m := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		m.SetNRGBA(i%side, i/side, color.NRGBA{red, uint8(i), 90, 255})
	}
	var file bytes.Buffer
	must(s.t, png.Encode(&file, m))
	s.write(name+".png", file.Bytes())
	return m.Pix
}

func (s *studio) saveSprite(name string, side int, red uint8) {
	s.want[name] = hex.EncodeToString(s.paint(name, side, red))
}

func (s *studio) serve() string {
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		ended <- daemon.Run(s.t.Context(), daemon.Options{
			Config:  filepath.Join(s.dir, "packrat.toml"),
			Addr:    "127.0.0.1:0",
			Ready:   func(url string) { ready <- url },
			Message: func(json []byte) { s.messages <- bytes.Clone(json) },
		})
	}()
	select {
	case url := <-ready:
		s.t.Cleanup(func() { must(s.t, <-ended) })
		return url
	case err := <-ended:
		s.t.Fatal(err)
		return ""
	}
}

// awaitMessage waits until games have been sent a message of this type.
func (s *studio) awaitMessage(kind string) {
	timeout := time.After(patience)
	for {
		select {
		case message := <-s.messages:
			if bytes.Contains(message, []byte(`"type":"`+kind+`"`)) {
				return
			}
		case <-timeout:
			s.t.Fatalf("no %s message was sent", kind)
		}
	}
}

func TestTheReleasedClientsFollowThisDaemon(t *testing.T) {
	s := &studio{t: t, dir: t.TempDir(), want: screen{}, messages: make(chan []byte, 1000)}
	s.write("packrat.toml", []byte(newerConfig))
	for i, name := range []string{"plain/a", "plain/b", "slow/a", "slow/b"} {
		s.saveSprite(name, 4, uint8(i))
	}
	s.paint("loose/sky", 2, 0)
	_, err := packrat.Build(t.Context(), packrat.Options{Dir: s.dir})
	must(t, err)
	g := startGames(t, filepath.Join(s.dir, "dist"), s.serve())
	g.show(t, s.want)

	// A recolour travels as a patch, and the larger sprites as whole pages.
	for i, side := range []int{4, 4, 9} {
		s.saveSprite("plain/a", side, uint8(10+i))
		s.saveSprite("slow/a", side, uint8(20+i))
		g.show(t, s.want)
		s.awaitMessage("published")
		s.paint("loose/sky", 2, uint8(30+i))
		s.awaitMessage("file")
	}

	s.saveSprite("slow/new", 3, 40)
	must(t, os.Remove(filepath.Join(s.dir, "plain/b.png")))
	delete(s.want, "plain/b")
	g.show(t, s.want)

	// A group's error names no atlas, and must still leave the screen once it is mended.
	s.write("loose/sky.png", []byte("not a picture"))
	s.want["problem"] = "shown"
	g.show(t, s.want)
	s.paint("loose/sky", 2, 50)
	delete(s.want, "problem")
	g.show(t, s.want)
}
