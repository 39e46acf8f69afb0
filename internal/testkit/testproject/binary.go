package testproject

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const mainPackage = "github.com/packrat-build/packrat/cmd/packrat"

// Compile builds the packrat command in dir, with the given flags for `go build`, and returns its path.
func Compile(dir string, flags ...string) (string, error) {
	// go test caches a result until a folder that the test has read changes.
	sources, err := exec.Command("go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", mainPackage).Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	for source := range strings.Lines(string(sources)) {
		_, _ = os.ReadDir(strings.TrimSpace(source))
	}
	path := filepath.Join(dir, "packrat.exe") // Windows needs the ending, and no other system minds
	args := slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", path}, flags, []string{mainPackage})
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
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
