//go:build unix

package testproject

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Process is a program that runs beside a test, and ends with it.
type Process struct {
	*exec.Cmd
	Exited chan struct{}
	log    string
}

// Spawn starts cmd. Its output is kept, with its standard error unless that goes elsewhere, and is
// shown if the test fails.
func Spawn(t *testing.T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{cmd, make(chan struct{}), filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(p.log)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if p.Stdout = log; p.Stderr == nil {
		p.Stderr = log
	}
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait()
		close(p.Exited)
	}()
	t.Cleanup(func() {
		if p.Stop(); t.Failed() {
			t.Logf("%s: %v\n%s", p.Path, p.ProcessState, p.Output())
		}
	})
	return p
}

// Output returns what it has printed so far.
func (p *Process) Output() string {
	data, _ := os.ReadFile(p.log)
	return string(data)
}

// Running reports whether it has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.Exited:
		return false
	default:
		return true
	}
}

// Signal signals the process, or its whole group if it was given one.
func (p *Process) Signal(s syscall.Signal) {
	pid := p.Process.Pid
	if p.SysProcAttr != nil && p.SysProcAttr.Setpgid {
		pid = -pid
	}
	if p.Running() {
		_ = syscall.Kill(pid, s)
	}
}

// Kill ends it at once, and waits.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.Exited
}

// Stop asks it to end, and waits.
func (p *Process) Stop() {
	p.Signal(syscall.SIGTERM)
	p.Signal(syscall.SIGCONT)
	defer time.AfterFunc(30*time.Second, p.Kill).Stop()
	<-p.Exited
}

// Until waits for reached, and fails at once if the process ends first. The limit leaves time to
// compile an example, or to start a server on a busy machine.
func (p *Process) Until(t *testing.T, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		running := p.Running()
		if reached() {
			return
		} else if !running || time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Serve starts the compiled command's daemon, and returns its URL once it is ready.
func (p *Project) Serve(t *testing.T, addr string, env ...string) (*Process, *url.URL) {
	t.Helper()
	cmd := p.Command("packrat", "serve", "--json", "--addr", addr)
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), os.Stderr
	daemon := Spawn(t, cmd)
	u, err := url.Parse(daemon.Await(t, "ready").URL)
	p.Must(err)
	return daemon, u
}

// Message is a line of `packrat serve --json`.
type Message struct {
	Type, URL string
	Added     []string
}

// Await waits until a daemon has printed a message of a kind that adds the given frames.
func (p *Process) Await(t *testing.T, kind string, added ...string) (m Message) {
	t.Helper()
	p.Until(t, "the daemon to say "+kind+" "+strings.Join(added, " "), func() bool {
		out := p.Output()
		for line := range strings.Lines(out[:strings.LastIndex(out, "\n")+1]) {
			m = Message{}
			if err := json.Unmarshal([]byte(line), &m); err != nil {
				t.Fatalf("%v: %s", err, line)
			}
			if m.Type == kind && !slices.ContainsFunc(added, func(key string) bool { return !slices.Contains(m.Added, key) }) {
				return true
			}
		}
		return false
	})
	return m
}
