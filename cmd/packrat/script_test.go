package main

import (
	"context"
	"encoding/json"
	"image"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"packrat": main}) }

// TestScripts runs the user's stories in testdata/script.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Defer(func() { // a failed story must not leave its daemon behind
				if d := control.Find(context.Background(), env.WorkDir); d != nil && d.Call(context.Background(), "stop", nil, &struct{}{}) == nil {
					_ = d.AwaitExit(context.Background())
				}
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sprite": sprite, "holds": holds, "exits": exits, "daemon": findDaemon, "get": get, "slay": slay,
		},
	})
}

// picture is the sprite that "WxH SEED" stands for.
func picture(ts *testscript.TestScript, size, seed string) *image.NRGBA {
	number := func(text string) int {
		n, err := strconv.Atoi(text)
		ts.Check(err)
		return n
	}
	w, h, _ := strings.Cut(size, "x")
	return testart.Sprite(number(w), number(h), uint64(number(seed)))
}

// sprite FILE WxH SEED saves a picture.
func sprite(ts *testscript.TestScript, _ bool, args []string) {
	testart.Tree{args[0]: testart.PNG(picture(ts, args[1], args[2]))}.Write(fataler{ts}, ts.MkAbs("."))
}

type fataler struct{ *testscript.TestScript }

func (fataler) Helper()             {}
func (f fataler) Fatal(args ...any) { f.Fatalf("%v", args) }

// eventually polls, for what another process does in its own time.
func eventually(ts *testscript.TestScript, what string, wait bool, done func() bool) {
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if !wait || time.Now().After(deadline) {
			ts.Fatalf("not so: %s", what)
		}
	}
}

// holds [-soon] MANIFEST KEY WxH SEED checks a frame's pixels.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	soon := args[0] == "-soon"
	args = args[len(args)-4:]
	eventually(ts, strings.Join(args, " "), soon, func() bool {
		a, err := testart.Load(ts.MkAbs(args[0]))
		return err == nil && testart.Same(a.Cut[args[1]], picture(ts, args[2], args[3]))
	})
}

// exits CODE ARG... runs packrat, which must fail with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("packrat", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

// daemon waits for the project's daemon, and sets $URL, $ADDR and $PID.
func findDaemon(ts *testscript.TestScript, _ bool, _ []string) {
	var card control.Daemon
	eventually(ts, "a daemon runs", true, func() bool {
		data, err := os.ReadFile(ts.MkAbs(".packrat/daemon.json"))
		return err == nil && json.Unmarshal(data, &card) == nil
	})
	ts.Setenv("URL", card.URL)
	ts.Setenv("ADDR", card.Addr)
	ts.Setenv("PID", strconv.Itoa(card.PID))
}

// get URL prints the status and body of a response.
func get(ts *testscript.TestScript, _ bool, args []string) {
	resp, err := http.Get(args[0])
	ts.Check(err)
	defer resp.Body.Close()
	_, err = io.Copy(ts.Stdout(), io.MultiReader(strings.NewReader(resp.Status+"\n"), resp.Body))
	ts.Check(err)
}

// slay kills the daemon that `daemon` found, and waits until it is gone.
func slay(ts *testscript.TestScript, _ bool, _ []string) {
	pid, err := strconv.Atoi(ts.Getenv("PID"))
	ts.Check(err)
	process, err := os.FindProcess(pid)
	ts.Check(err)
	ts.Check(process.Kill())
	eventually(ts, "the daemon is gone", true, func() bool { return ts.Exec("packrat", "status") != nil })
}
