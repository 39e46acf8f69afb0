//go:build unix

package program

import (
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

func refuseShell(string) error { return nil }

// guardScript reads lists of process groups, and kills the last one when its input ends. That
// happens however packrat ends, so a crash or a SIGKILL leaves no program running.
const guardScript = `while read -r list; do groups=$list; done; for group in $groups; do kill -s KILL -- "-$group"; done`

// family is the running programs of a pool, and the process that outlives packrat to end them.
type family struct {
	started sync.Once
	guard   *exec.Cmd // nil on a system with no /bin/sh
	orders  io.WriteCloser

	mu     sync.Mutex
	groups []string
}

func (f *family) startGuard() {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	// In a group of its own, the guard is spared the signals that a terminal sends packrat.
	guard.Dir, guard.Env, guard.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setpgid: true}
	orders, err := guard.StdinPipe()
	if err == nil && guard.Start() == nil {
		f.guard, f.orders = guard, orders
	}
}

// report tells the guard that a process group has begun or ended.
func (f *family) report(group int, running bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	id := strconv.Itoa(group)
	f.groups = slices.DeleteFunc(f.groups, func(other string) bool { return other == id })
	if running {
		f.groups = append(f.groups, id)
	}
	if f.guard != nil {
		_, _ = fmt.Fprintln(f.orders, strings.Join(f.groups, " "))
	}
}

// run runs a command in a process group of its own, and kills the group afterwards.
func (f *family) run(cmd *exec.Cmd) error {
	f.started.Do(f.startGuard)
	killGroup := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.SysProcAttr, cmd.Cancel = ownGroup(), killGroup
	runtime.LockOSThread() // on Linux, the program dies with the thread that started it
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	f.report(cmd.Process.Pid, true)
	err := cmd.Wait()
	_ = killGroup()
	f.report(cmd.Process.Pid, false)
	return err
}

func (f *family) close() {
	if f.guard != nil {
		_ = f.orders.Close()
		_ = f.guard.Wait()
	}
}
