package desktop_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// process is a program in a group of its own, which ends with the test.
type process struct {
	*exec.Cmd
	log    string
	exited chan struct{}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, dir string, env []string, command ...string) *process {
	t.Helper()
	p := &process{exec.Command(command[0], command[1:]...), filepath.Join(t.TempDir(), "log"), make(chan struct{})}
	log, err := os.Create(p.log)
	check(t, err)
	defer log.Close()
	p.Dir, p.Env, p.Stdout, p.Stderr = dir, append(os.Environ(), env...), log, log
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		if p.stop(); t.Failed() {
			t.Logf("%s: %v\n%s", command[0], p.ProcessState, p.output())
		}
	})
	return p
}

func (p *process) output() string {
	data, _ := os.ReadFile(p.log)
	return string(data)
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) signal(s syscall.Signal) {
	if p.running() {
		_ = syscall.Kill(-p.Process.Pid, s)
	}
}

func (p *process) stop() {
	p.signal(syscall.SIGTERM)
	p.signal(syscall.SIGCONT)
	select {
	case <-p.exited:
	case <-time.After(30 * time.Second):
		p.signal(syscall.SIGKILL)
		<-p.exited
	}
}

// until waits for reached, and fails at once if the process ends first. The limit leaves time to
// compile an example.
func (p *process) until(t *testing.T, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		running := p.running()
		if reached() {
			return
		} else if !running || time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
