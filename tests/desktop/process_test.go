package desktop_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs a program in a group of its own, so that what it starts ends with it.
func start(t *testing.T, dir string, env []string, command ...string) *testproject.Process {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, append(os.Environ(), env...), &syscall.SysProcAttr{Setpgid: true}
	return testproject.Spawn(t, cmd)
}
