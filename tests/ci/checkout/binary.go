// Package checkout lets tests be a CI job: a working copy of a project, and the real binary.
package checkout

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const command = "github.com/packrat-build/packrat/cmd/packrat"

var binDir string

// Main runs a package's tests, and removes the binary that they built.
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "packrat-bin"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var binary = sync.OnceValues(func() (string, error) {
	// go test caches a result until a folder that the test has read changes.
	dirs, err := exec.Command("go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", command).Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	for dir := range strings.Lines(string(dirs)) {
		_, _ = os.ReadDir(strings.TrimSpace(dir))
	}
	path := filepath.Join(binDir, "packrat.exe") // Windows needs the extension, and no other system minds it
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, command).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})
