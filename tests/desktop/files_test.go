package desktop_test

import (
	"os"
	"strings"
)

// hearsFiles checks that a game hears of each change to a group, and not of what it started with.
// The names are hashed here, and plain in the recorded sequences.
func (s *stage) hearsFiles(command ...string) {
	s.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\n" +
		"[[files]]\nname = 'levels'\nroot = 'levels'\nhashed_names = true\n[[files]]\nname = 'notes'\nroot = 'notes'\n")
	for _, name := range []string{"levels/one.txt", "levels/still.txt", "notes/other.txt"} {
		s.Write(name, []byte("first"))
	}
	s.serve()
	s.play(s.url, command...)
	s.untilState("a connection", connected, 1)

	s.Write("notes/other.txt", []byte("second"))
	s.Write("levels/one.txt", []byte("second"))
	s.untilPrinted("file one.txt: second", 1)
	s.Write("levels/deep/é 2.txt", []byte("new"))
	s.untilPrinted("file deep/é 2.txt: new", 1)
	s.Must(os.Remove(s.Path("levels/one.txt")))
	s.untilPrinted("file one.txt: removed", 1)

	s.daemon.Stop()
	s.untilState("the daemon to go", connected, 0)
	s.Write("levels/one.txt", []byte("while away"))
	s.Must(os.RemoveAll(s.Path("levels/deep")))
	s.serve()
	s.untilPrinted("file one.txt: while away", 1)
	s.untilPrinted("file deep/é 2.txt: removed", 1)
	if out := s.game.Output(); strings.Contains(out, "still.txt") || strings.Contains(out, "other.txt") {
		s.Error("the game heard of a file that did not change, or of another group")
	}
}
