//go:build unix

package resvg

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestAHangIsEnded(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nsleep 1000\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	defer func(usual time.Duration) { timeout = usual }(timeout)
	timeout = 50 * time.Millisecond
	programs := program.NewPool(1).Batch(false)
	defer programs.Close()
	if _, _, err := Renderer(t.Context(), programs)(spec.Drawing{}); err == nil || !strings.Contains(err.Error(), "time limit of 50ms; simplify") {
		t.Errorf("got %v", err)
	}
}
