package testproject

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Binary compiles the packrat command, with the given flags for `go build`, into a folder of the test's.
func Binary(t testing.TB, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "packrat.exe") // Windows needs the ending, and no other system minds
	args := append(append([]string{"build", "-buildvcs=false", "-o", path}, flags...), "github.com/packrat-build/packrat/cmd/packrat")
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return path
}

// Run runs a command in the project, and returns what it printed on both streams and its exit
// code, which is -1 if it was killed.
func (p *Project) Run(env []string, command ...string) (output string, code int) {
	p.T.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		p.Must(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}
