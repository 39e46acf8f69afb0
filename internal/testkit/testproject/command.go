package testproject

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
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

var (
	binDir string
	binary = sync.OnceValues(func() (string, error) {
		if binDir == "" {
			return "", errors.New("call testproject.Main from TestMain, or set the project's Binary")
		}
		return Compile(binDir)
	})
)

// Main runs a package's tests. They share one binary, which is compiled when it is first needed.
func Main(m *testing.M) {
	var err error
	binDir, err = os.MkdirTemp("", "packrat-bin")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

// Command prepares to run a program in the project, where "packrat" stands for the compiled command.
// It gets none of the user's settings for packrat, and is killed when the test ends.
func (p *Project) Command(program string, args ...string) *exec.Cmd {
	p.T.Helper()
	if program == "packrat" {
		if program = p.Binary; program == "" {
			var err error
			program, err = binary()
			p.Must(err)
		}
	}
	cmd := exec.CommandContext(p.T.Context(), program, args...)
	cmd.Dir = p.Dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		prefix, _, _ := strings.Cut(name, "_")
		return prefix == "PACKRAT" || prefix == "AWS" || prefix == "GITHUB" || strings.HasSuffix(name, "_PROXY")
	}), p.Env...)
	return cmd
}

// exitCode takes what waiting for cmd returned. The code is -1 if it was killed.
func (p *Project) exitCode(cmd *exec.Cmd, err error) int {
	p.T.Helper()
	if !errors.As(err, new(*exec.ExitError)) {
		p.Must(err)
	}
	return cmd.ProcessState.ExitCode()
}

// Run runs a Command with more variables, and returns what it printed on both streams and its exit code.
func (p *Project) Run(env []string, command ...string) (output string, code int) {
	p.T.Helper()
	cmd := p.Command(command[0], command[1:]...)
	cmd.Env = append(cmd.Env, env...)
	out, err := cmd.CombinedOutput()
	return string(out), p.exitCode(cmd, err)
}

// Start starts packrat, and returns a function that waits for it.
func (p *Project) Start(args ...string) (wait func() Result) {
	p.T.Helper()
	var stdout, stderr strings.Builder
	cmd := p.Command("packrat", args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	p.Must(cmd.Start())
	return func() Result {
		p.T.Helper()
		code := p.exitCode(cmd, cmd.Wait())
		return Result{Stdout: stdout.String(), Stderr: stderr.String(), code: code, args: args, t: p.T}
	}
}

// Packrat runs packrat to its end.
func (p *Project) Packrat(args ...string) Result {
	p.T.Helper()
	return p.Start(args...)()
}

// PackratBuild runs `packrat build --json`, which must succeed without a warning.
func (p *Project) PackratBuild(args ...string) Result {
	p.T.Helper()
	return p.Packrat(append([]string{"build", "--json"}, args...)...).WantExit(0).WantWarnings()
}
