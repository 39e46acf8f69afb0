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
		"reloads":        func(s *stage) { s.reloads(game) },
		"files":          func(s *stage) { s.hearsFiles(game) },
		"garbled":        func(s *stage) { s.survivesGarbledMessages(game) },
		"recorded":       func(s *stage) { s.followsRecordedSequences(game) },
		"a slow load":    func(s *stage) { s.hearsFilesSavedAsItLoads(game) },
		"one connection": func(s *stage) { s.keepsOneConnection(game) },
		"a bad relay":    func(s *stage) { s.outlastsABadRelay(game) },
		"following again": func(s *stage) {
			s.configure("scales = [1, 0.5]")
			s.serve()
			s.play(s.url, game)
			s.untilPrinted("changed hero at scale 1", 1)
			s.order("loseTextures")
			s.untilPrinted("changed hero at scale 1", 2)
			s.untilDrawn()
			s.shows("every page anew")
			s.order("halve")
			s.untilPrinted("changed hero at scale 0.5", 1)
		},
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

// TestCFuzz starts from a manifest, and from a whole conversation with a daemon: a refusal, a lost blob, a page, and then
// a patch and files over a connection that closes half way.
func TestCFuzz(t *testing.T) {
	t.Parallel()
	const (
		manifest = `{"format":"packrat","version":1,"pages":[{"image":"\u00e9","width":8,"height":8,"maps":{"_n":"n"}}],` +
			`"frames":[{"key":"a","frame":{"width":1,"height":1},"slices":{"s":{"x":-1.5e1}}}],` +
			`"animations":[{"name":"a","frames":["a"],"durations":[5],"loop":false,"next":"a"}]}`
	)
	reply := func(status int, body string) string {
		return fmt.Sprintf("HTTP/1.0 %d Any\r\nContent-Length: %d\r\n\r\n%s", status, len(body), body)
	}
	png := func(side int) string {
		return reply(200, fmt.Sprintf("\x89PNG............\x00\x00\x00%c\x00\x00\x00%[1]c", side))
	}
	first := reply(200, `{"protocol":1,"cursor":"a","files":[],"problems":[{"atlas":"x","file":"f","line":1,"message":"m"}],`+
		`"atlases":[{"atlas":"hero","manifest":"/m","images":[{"page":0,"whole":true,"url":"/p"}]}]}`)
	second := reply(200, `{"cursor":"b","problems":[],`+
		`"files":[{"group":"levels","path":"p","url":"/f"},{"group":"levels","path":"q","removed":true}],`+
		`"atlases":[{"atlas":"hero","images":[{"page":0,"x":1,"y":1,"url":"/p"}],"maps":{"_n":[{"whole":true,"url":"/n"}]}}]}`)
	conversation := []string{
		"http://[::1]:7225/prefix/?token=x",
		reply(401, "a token is needed\n"),
		first + "\x02" + reply(404, ""),
		first + "\x02" + reply(200, manifest) + png(8) + "\x02\x02" + second + "\x02" + png(3),
		png(8) + reply(200, "a level"),
	}
	corpus := t.TempDir()
	testart.Tree{"manifest": []byte(manifest), "conversation": []byte(strings.Join(conversation, "\x01"))}.Write(t, corpus)
	fuzzer := compile(t, "clang -fsanitize=fuzzer", "fuzz.c", "")
	// The search is only worth its time if the conversation gets as far as a patch and a file.
	heard := run(t, "env", "PRINT_EVENTS=1", fuzzer, filepath.Join(corpus, "conversation"))
	if !strings.Contains(heard, "page\npatch\nfile\nfile\n") {
		t.Fatal(heard)
	}
	out := run(t, fuzzer, "-runs="+strconv.Itoa(3*fuzzRounds()), "-timeout=60", "-artifact_prefix="+os.TempDir()+"/", corpus)
	t.Log(regexp.MustCompile("#.*DONE.*").FindString(out))
}
