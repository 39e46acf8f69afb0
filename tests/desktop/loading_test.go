package desktop_test

import "strings"

// saveLevel adds a file to the group, and waits until the daemon tells games of it.
func (s *stage) saveLevel(name string) {
	s.Write("levels/"+name, []byte("saved"))
	s.daemon.Until(s.T, name, func() bool { return strings.Contains(string(s.read("/follow")), name) })
}

// hearsFilesSavedAsItLoads holds a game back before it first calls its client, and saves a file meanwhile.
func (s *stage) hearsFilesSavedAsItLoads(command ...string) {
	s.serve()
	s.saveLevel("before.txt")
	s.play(s.url, append([]string{"env", "SLOW_LOAD=1"}, command...)...)
	s.untilPrinted("loading", 1)
	s.saveLevel("during.txt")
	s.order("load")
	s.untilPrinted("file during.txt: saved", 1)
	s.untilDrawn()
	if strings.Contains(s.game.Output(), "before.txt") {
		s.Error("the game heard of a file that it had loaded")
	}
}
