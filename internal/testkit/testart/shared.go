// Package testart gives tests their pictures: ones made on the spot, and the public art and
// conformance files that are kept beside the checkout.
package testart

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns a path inside the folder "shared" beside the checkout. Without that folder the
// test is skipped, except under CI, where it fails.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	path := filepath.Join(append([]string{dir, "..", "shared"}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI must have the shared test files: %v", err)
		}
		t.Skipf("needs the public test files in ../shared: %v", err)
	}
	return path
}
