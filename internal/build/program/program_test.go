package program

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// roleVariable makes the test binary one of the programs below.
const roleVariable = "PACKRAT_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		m.Run()
	case "printer":
		fmt.Print(os.Getenv("AWS_SECRET_ACCESS_KEY"), "|", os.Getenv("OTHER_TOKEN"), "|", os.Getenv("PLAIN"), "|", os.Args[1])
		os.Exit(1)
	case "packrat":
		_ = os.Setenv(roleVariable, "parent")
		_ = runSelf(context.Background(), os.Args[1])
	case "parent":
		_ = os.Setenv(roleVariable, "child")
		words := []string{os.Args[0], os.Args[1]}
		if runtime.GOOS == "linux" {
			words = append([]string{"timeout", "1h"}, words...) // which leaves the process group
		}
		_ = exec.Command(words[0], words[1:]...).Run()
	case "child": // it holds a connection for as long as it lives
		if conn, err := net.Dial("tcp", os.Args[1]); err == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
	}
}

func runSelf(ctx context.Context, argument string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	batch := NewPool(1).Batch(false)
	defer batch.Close()
	_, err = batch.Run(ctx, Call{Path: self, Words: []string{"tool", argument}, Timeout: time.Hour, Keeps: func(string) bool { return false }})
	return err
}

func TestNoChildOutlivesPackratOrItsBuild(t *testing.T) {
	for _, role := range []string{"parent", "packrat"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		t.Setenv(roleVariable, role)
		ctx, end := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			if role == "parent" {
				ended <- runSelf(ctx, listener.Addr().String())
			} else {
				ended <- exec.CommandContext(ctx, os.Args[0], listener.Addr().String()).Run() // which kills it outright
			}
		}()
		child, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		defer child.Close()
		end()
		<-ended
		_ = child.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := child.Read(make([]byte, 1)); os.IsTimeout(err) {
			t.Errorf("the program's child outlived the end of its %s", role)
		}
	}
}

func TestAProgramGetsNoCredentialsAndShowsNone(t *testing.T) {
	t.Setenv(roleVariable, "printer")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "storage-key")
	t.Setenv("OTHER_TOKEN", "its-own-token")
	t.Setenv("PLAIN", "plain-value")
	t.Setenv("SIGNING_KEY", "first-line\nsecond-line")
	err := runSelf(t.Context(), "storage-key, second-line, http://user:word@host")
	if want := "its output ends: |***|plain-value|***, ***, http://***@host"; err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestASecretThatIsCutOffStaysHidden(t *testing.T) {
	const secret = "ZZZZZZZZZZZZ"
	for after := keptBytes - 2*len(secret); after < keptBytes+2*len(secret); after++ {
		output := newTail([]string{secret})
		for _, c := range []byte("before" + secret + strings.Repeat(".", after)) {
			_, _ = output.Write([]byte{c})
		}
		if strings.Contains(output.String(), "Z") {
			t.Fatalf("with %d bytes after it: %.60s", after, output)
		}
	}
}

func TestASaveGetsASlotBesideAFullPool(t *testing.T) {
	pool := NewPool(1)
	if _, err := pool.Batch(false).Await(t.Context()); err != nil {
		t.Fatal(err)
	}
	save := pool.Batch(true)
	if _, err := save.Await(t.Context()); err != nil {
		t.Fatal(err)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	for name, batch := range map[string]*Batch{"a build": pool.Batch(false), "the save's second program": save} {
		if _, err := batch.Await(ended); err == nil {
			t.Errorf("%s got a slot", name)
		}
	}
}

func TestTheFilesThatArgumentsMayName(t *testing.T) {
	dir := t.TempDir()
	for argument, want := range map[string]string{
		"conv.py":                       "conv.py",
		"my tools/conv.cfg":             "my tools/conv.cfg",
		"../shared/conv.cfg":            "../shared/conv.cfg",
		"--palette=my art/p.gpl":        "my art/p.gpl",
		"@flags.txt":                    "flags.txt",
		"lut3d=file=a.cube:interp=near": "a.cube",
		filepath.Join(dir, "abs.cfg"):   "abs.cfg",
		`python3 conv.py "$0" > "$1"`:   "conv.py",
		`cd . && ./tool "$0"`:           "tool",
		`sh tools/conv "$0"`:            "tools/conv",
		"-Iinc/a.h":                     "inc/a.h",
		"over.png[0]":                   "over.png",
	} {
		if files := NamedFiles(dir, []string{argument}); !slices.Contains(files, filepath.Join(dir, want)) {
			t.Errorf("%s names %q, and not %s", argument, files, want)
		}
	}
	for _, argument := range []string{"{in}", "--out={out}", "-y", "tool.log", `echo $$ >> logs/count; cp "$0" "$1"`} {
		if files := NamedFiles(dir, []string{argument}); len(files) > 0 {
			t.Errorf("%s names %q", argument, files)
		}
	}
}

func TestTheFilesThatAShellCommandMayName(t *testing.T) {
	dir := t.TempDir()
	for command, want := range map[string]string{
		`"tools/my c.sh" "$0" "$1"`:           "tools/my c.sh",
		`tools/my\ c "$0"`:                    "tools/my c",
		`"$PWD/tools/c" "$0"`:                 "tools/c",
		`"$(pwd)"/tools/c "$0"`:               "tools/c",
		`cd tools && ./c "$0"`:                "tools/c",
		`cd a; cd b; sh c`:                    "a/b/c",
		`(cd a; true); sh conv`:               "conv",
		`export T=tools; "${T}/c" <(cat $0)`:  "tools/c",
		`x=$(cat "my list")`:                  "my list",
		`tool < flags > "$1"`:                 "flags",
		`cd a && bash -ec 'cd b; sh "my c"'`:  "a/b/my c",
		`python3 -m tools.c "$0"`:             "tools/c.py",
		`X='sh -c "$X"'; sh -c "$X"; sh conv`: "conv",
	} {
		if files := NamedFiles(dir, []string{"-c", command}); !slices.Contains(files, filepath.Join(dir, want)) {
			t.Errorf("%s names %q, and not %s", command, files, want)
		}
	}
	if files := NamedFiles(dir, []string{"-c", `echo $$ >> logs/count; touch ran; "$TOOL_THAT_IS_UNSET" "$0" "$(basename "$1")"`}); len(files) > 0 {
		t.Errorf("a command with no file names %q", files)
	}
}
