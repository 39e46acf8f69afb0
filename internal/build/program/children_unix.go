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

// guardScript is told "running" with a list of sessions, and "end" with one. It ends those that are
// running when its input ends, which happens however packrat does, so a crash or a SIGKILL leaves no
// program behind. Where /proc tells, it also finds the groups that `timeout` and shells split off.
const guardScript = `
end() {
	kill -s KILL -- "-$1"
	for stat in /proc/[0-9]*/stat; do
		read -r line <"$stat" || continue
		set -- "$1" ${line##*) }
		[ "$5" != "$1" ] || kill -s KILL -- "-$4"
	done
}
while read -r order sessions; do
	if [ "$order" = end ]; then end "$sessions"; else running=$sessions; fi
done
for session in $running; do end "$session"; done`

// family is the running programs of a pool, and the process that outlives packrat to end them.
type family struct {
	started sync.Once
	guard   *exec.Cmd // nil on a system with no /bin/sh
	orders  io.WriteCloser

	mu       sync.Mutex
	sessions []string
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

// report tells the guard that a session has begun or ended.
func (f *family) report(session int, running bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	id := strconv.Itoa(session)
	f.sessions = slices.DeleteFunc(f.sessions, func(other string) bool { return other == id })
	if running {
		f.sessions = append(f.sessions, id)
	}
	f.order("running", strings.Join(f.sessions, " "))
}

func (f *family) order(words ...any) {
	if f.guard != nil {
		_, _ = fmt.Fprintln(f.orders, words...)
	}
}

// run runs a command in a session of its own, and ends that afterwards.
func (f *family) run(cmd *exec.Cmd) error {
	f.started.Do(f.startGuard)
	killGroup := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.SysProcAttr, cmd.Cancel = ownSession(), killGroup
	runtime.LockOSThread() // on Linux, the program dies with the thread that started it
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	f.report(cmd.Process.Pid, true)
	err := cmd.Wait()
	_ = killGroup()
	if err != nil { // the search takes longer than a quick program, and one that succeeds has waited for its children
		f.order("end", cmd.Process.Pid)
	}
	f.report(cmd.Process.Pid, false)
	return err
}

func (f *family) close() {
	if f.guard != nil {
		_ = f.orders.Close()
		_ = f.guard.Wait()
	}
}
