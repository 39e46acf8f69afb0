// These tests run each client in its engine, against the real daemon, and read the screen.
package desktop_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestEbitengine(t *testing.T) {
	t.Parallel()
	game := ebitengineGame(t)
	t.Run("reloads", func(t *testing.T) { newStage(t).reloads(game) })
	t.Run("files", func(t *testing.T) { newStage(t).hearsFiles(game) })
	t.Run("garbled", func(t *testing.T) { newStage(t).survivesGarbledMessages(game) })
	t.Run("recorded", func(t *testing.T) { newStage(t).followsRecordedSequences(game) })
	t.Run("lossy", func(t *testing.T) { newStage(t).drawsAndReloads("image = ['astc', 'webp-lossy']\nquality = 100", game) })
}

func TestLove(t *testing.T) {
	t.Parallel()
	loveStage(t).reloads("love", ".")
}

func TestLoveHearsFiles(t *testing.T) {
	t.Parallel()
	loveStage(t).hearsFiles("love", ".")
}

func TestLoveFollowsRecordedSequences(t *testing.T) {
	t.Parallel()
	loveStage(t).followsRecordedSequences("love", ".")
}

func loveStage(t *testing.T) *stage {
	s := newStage(t)
	testart.ReadTree(t, "love").Write(t, s.Dir)
	testart.ReadTree(t, "../../client/love").Write(t, s.Dir)
	return s
}

func (s *stage) reloads(command ...string) {
	s.serve()
	s.daemon.Stop()
	s.play(s.url, command...)
	s.shows("the game's own files, with no daemon")
	if s.untilDrawn(); s.state(connected) != 0 || s.state(problems) != 0 {
		s.Error("with no daemon, the game is connected or has a problem")
	}
	s.serve()
	s.untilState("a connection", connected, 1)

	s.save("a", testart.Sprite(12, 12, 10))
	s.shows("a recolour")
	if !strings.Contains(s.game.Output(), "patched") {
		s.Error("the recolour took a whole page")
	}
	s.save("b", testart.Sprite(20, 18, 11))
	s.shows("a resize")
	s.save("e", testart.Pad(testart.Sprite(7, 9, 12), 3, 0, 0, 5))
	s.shows("an added frame")
	s.remove("a")
	s.shows("a removed frame")
	s.save("f", testart.Sprite(48, 64, 13))
	s.shows("an added page")
	s.untilState("two pages", pages, 2)
	s.remove("f")
	s.shows("a removed page")
	s.untilState("one page", pages, 1)

	s.configure("padding = 4\nborder = 1\nalpha = 'premultiply'")
	s.Packrat("build").WantExit(0)
	s.save("e", testart.Sprite(8, 8, 14))
	s.shows("a full repack, premultiplied")

	s.Write("art/b.png", []byte("not a picture"))
	s.untilState("an error", problems, 1)
	s.shows("the last good art, beside a broken file")
	s.save("b", testart.Sprite(20, 18, 15))
	s.shows("its repair")
	s.untilState("no error", problems, 0)

	for i := range 30 {
		s.save([]string{"b", "e"}[i%2], testart.Sprite(8+i/10*2, 8, uint64(100+i)))
		builds := strings.Count(s.daemon.Output(), `"type":"atlas"`)
		if i%3 == 0 {
			s.save("g", testart.Sprite(4, 4, uint64(200+i)))
			s.daemon.Until(s.T, "a build", func() bool { return strings.Count(s.daemon.Output(), `"type":"atlas"`) > builds })
		}
	}
	s.shows("the last of many rapid saves")

	for i, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		s.daemon.Signal(signal)
		s.untilState("the daemon to go", connected, 0)
		<-s.daemon.Exited
		s.shows("the art it had, once the daemon is " + signal.String())
		s.save("a", testart.Sprite(14, 10, uint64(20+i)))
		s.serve()
		s.shows("what was saved while the daemon was away")
	}
}

func (s *stage) order(name string) {
	before := strings.Count(s.game.Output(), "obeyed "+name)
	s.Write(name, nil)
	s.untilPrinted("obeyed "+name, before+1)
}

func TestLoveLifeCycle(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.serve()
	s.play(s.url, "love", ".")
	s.untilState("a connection", connected, 1)
	s.save("a", testart.Sprite(12, 12, 30))
	s.shows("a patch")
	if n := strings.Count(s.game.Output(), "changed hero"); n != 1 {
		t.Errorf("onChange was called %d times for one save", n)
	}
	s.order("setMode")
	s.untilDrawn()
	s.shows("the patch, after the window's mode changed")

	s.daemon.Signal(syscall.SIGSTOP)
	s.order("restart")
	s.untilPrinted("started", 2)
	s.untilDrawn()
	s.shows("a restarted game, while the daemon hangs")
	s.order("restart")
	s.untilPrinted("started", 3)
	s.daemon.Signal(syscall.SIGCONT)
	s.save("a", testart.Sprite(16, 16, 31))
	s.shows("a save after that")

	s.order("close")
	s.untilState("the connection to end", connected, 0)
	s.game.Until(t, "the daemon to lose its client", func() bool {
		status, _ := s.Command("packrat", "status", "--json").Output()
		return strings.Contains(string(status), `"clients":0`)
	})
	s.order("quit")
	s.game.Until(t, "a clean exit", func() bool { return !s.game.Running() && s.game.ProcessState.Success() })
}

func TestLoveReportsAWrongToken(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.serve()
	s.play("http://"+s.addr+"/?token=wrong", "love", ".")
	s.untilState("a problem", problems, 1)
	s.shows("the game's own files")
}

func TestLoveReportsAnAtlasThatTheDaemonLacks(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.serve()
	s.play(s.url, "love", ".")
	s.untilState("a connection", connected, 1)
	s.Configure(strings.Replace(string(s.Read("packrat.toml")), "'hero'", "'other'", 1))
	s.untilState("a problem", problems, 1)
	s.shows("the last good art")
	s.configure("")
	s.untilState("no problem", problems, 0)
	s.save("a", testart.Sprite(12, 12, 32))
	s.shows("a save after that")
}

func TestLoveHearsFilesSavedAsItLoads(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.hearsFilesSavedAsItLoads("love", ".")

	// A game that restarts for each file would otherwise never stop.
	s.order("restart")
	s.order("load")
	s.untilPrinted("started", 2)
	s.saveLevel("later.txt")
	s.untilPrinted("file later.txt", 1)
	s.untilDrawn()
	if strings.Count(s.game.Output(), "file during.txt") != 1 {
		t.Error("the restarted game heard of a file that it had loaded")
	}
}

func TestLoveKeepsOneConnection(t *testing.T) {
	t.Parallel()
	loveStage(t).keepsOneConnection("love", ".")
}

func TestLoveOutlastsABadRelay(t *testing.T) {
	t.Parallel()
	loveStage(t).outlastsABadRelay("love", ".")
}

func TestLoveFetchesOnlyWhatItLacks(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.serve()
	r := s.relay()
	s.play(r.url, "love", ".")
	s.untilState("a connection", connected, 1)
	if n := r.blobs.Load(); n != 0 {
		t.Errorf("the game fetched %d blobs that it had loaded", n)
	}

	loaded := s.art["a"]
	s.save("a", testart.Sprite(12, 12, 33))
	s.shows("a patch")
	s.daemon.Stop()
	s.save("a", loaded)
	s.serve()
	s.shows("the page that it loaded, which it has patched since")
}

func TestLoveFollowsItsScale(t *testing.T) {
	t.Parallel()
	s := loveStage(t)
	s.configure("scales = [1, 0.5]")
	s.serve()
	s.play(s.url, "env", "MANIFEST=dist/hero/atlas@0.5x.json", "love", ".")
	s.untilState("a connection", connected, 1)
	s.save("a", testart.Sprite(12, 12, 34))
	s.untilPrinted("changed hero at scale 0.5", 1)
}

// With this density the manifest that has no mark is not the first.
func TestLoveFollowsADenseAtlas(t *testing.T) {
	t.Parallel()
	for manifest, scale := range map[string]string{"atlas.json": "1", "atlas@2x.json": "2"} {
		s := loveStage(t)
		s.configure("density = 2\nscales = [1, 0.5]")
		s.serve()
		s.play(s.url, "env", "MANIFEST=dist/hero/"+manifest, "love", ".")
		s.untilState("a connection", connected, 1)
		s.save("a", testart.Sprite(12, 12, 34))
		s.untilPrinted("changed hero at scale "+scale, 1)
	}
}
