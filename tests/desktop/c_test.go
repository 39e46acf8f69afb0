package desktop_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const (
	cWarnings   = "-Wall -Wextra -Wpedantic -Wshadow -Werror"
	cSanitizers = "-g -fsanitize=address,undefined -fno-sanitize-recover=all"
)

func run(t *testing.T, command ...string) string {
	t.Helper()
	out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, out)
	}
	return string(out)
}

// compile returns a program made of a file in c/, which stops at the first fault that a sanitizer finds.
func compile(t *testing.T, compiler, source, flags string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	command := fmt.Sprintf("%s %s %s -I../../client/c -I../../examples/sdl2 c/%s %s -o", compiler, cWarnings, cSanitizers, source, flags)
	run(t, append(strings.Fields(command), program)...)
	return program
}

func TestCLookUp(t *testing.T) {
	t.Parallel()
	run(t, compile(t, "clang -std=c99 -Wconversion", "lookup.c", ""))
	run(t, compile(t, "clang -x c++ -std=c++11 -fno-sanitize=vptr,function", "lookup.c", "-lstdc++"))
	run(t, compile(t, "clang -std=c99 -DPACKRAT_NO_LIVE", "lookup.c", ""))
}

func TestCGame(t *testing.T) {
	t.Parallel()
	game := compile(t, "clang -std=c99", "game.c", run(t, "pkg-config", "--cflags", "--libs", "sdl2", "SDL2_image"))
	for name, story := range map[string]func(*stage){
		"reloads":  func(s *stage) { s.reloads(game) },
		"files":    func(s *stage) { s.hearsFiles(game) },
		"garbled":  func(s *stage) { s.survivesGarbledMessages(game) },
		"recorded": func(s *stage) { s.followsRecordedSequences(game) },
		"a wrong token": func(s *stage) {
			s.serve()
			s.play("http://"+s.addr+"/?token=wrong", game)
			s.untilState("a problem", problems, 1)
		},
		"maps, and a daemon that hangs": func(s *stage) {
			s.configure("maps = ['_n']\nscales = [1, 0.5]")
			s.Write("art/a_n.png", testart.PNG(testart.Sprite(12, 12, 40)))
			s.serve()
			s.daemon.Signal(syscall.SIGSTOP)
			s.play(s.url, game)
			s.shows("the game's own files")
			s.untilDrawn()
			s.daemon.Signal(syscall.SIGCONT)
			s.untilPrinted("map _n page", 1)
			s.Write("art/a_n.png", testart.PNG(testart.Sprite(12, 12, 41)))
			s.untilPrinted("map _n patch", 1)
			s.shows("the art itself")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			story(s)
			s.game.Stop()
			if !s.game.ProcessState.Success() {
				t.Error("the game did not end cleanly")
			}
		})
	}
}

// TestCFuzz starts from a manifest, and from a whole conversation with a daemon.
func TestCFuzz(t *testing.T) {
	t.Parallel()
	const (
		ok       = "HTTP/1.0 200 OK\r\n\r\n"
		manifest = `{"format":"packrat","version":1,"pages":[{"image":"\u00e9","width":8,"height":8,"maps":{"_n":"n"}}],` +
			`"frames":[{"key":"a","frame":{"width":1,"height":1},"slices":{"s":{"x":-1.5e1}}}],` +
			`"animations":[{"name":"a","frames":["a"],"durations":[5],"loop":false,"next":"a"}]}`
	)
	png := func(side int) string {
		return fmt.Sprintf("HTTP/1.0 200 OK\r\nContent-Length: 24\r\n\r\n\x89PNG............\x00\x00\x00%c\x00\x00\x00%[1]c", side)
	}
	events := ok + "data: " + strings.Join(sampleMessages, "\n\n\x02\x02data: ") + "\n\n\x02\x02"
	conversation := []string{
		"http://[::1]:7225/prefix/?token=x", events,
		ok + manifest, png(8), ok + manifest, png(3), png(8), ok + "a level",
	}
	corpus := t.TempDir()
	testart.Tree{"manifest": []byte(manifest), "conversation": []byte(strings.Join(conversation, "\x01"))}.Write(t, corpus)
	fuzzer := compile(t, "clang -fsanitize=fuzzer", "fuzz.c", "")
	// The search is only worth its time if the conversation gets as far as a patch and a file.
	heard := run(t, "env", "PRINT_EVENTS=1", fuzzer, filepath.Join(corpus, "conversation"))
	if !strings.Contains(heard, "patch\n") || !strings.Contains(heard, "file\n") {
		t.Fatal(heard)
	}
	out := run(t, fuzzer, "-runs="+strconv.Itoa(3*fuzzRounds()), "-timeout=60", "-artifact_prefix="+os.TempDir()+"/", corpus)
	t.Log(regexp.MustCompile("#.*DONE.*").FindString(out))
}
