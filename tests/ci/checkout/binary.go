// Package checkout lets tests be a CI job: a working copy of a project, and the real binary.
package checkout

import (
	"os"
	"sync"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

var binDir string

// Main runs a package's tests, and removes the binary that they built.
func Main(m *testing.M) {
	var err error
	binDir, err = os.MkdirTemp("", "packrat-bin")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var binary = sync.OnceValues(func() (string, error) { return testproject.Compile(binDir) })
