// Package need skips a test that the machine cannot run. With PACKRAT_TEST_ALL set, as .ci/run sets
// it, the test fails instead.
package need

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// T is the part of a test that this package uses.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// Missing ends a test for want of something.
func Missing(t T, format string, args ...any) {
	t.Helper()
	what := fmt.Sprintf(format, args...)
	if os.Getenv("PACKRAT_TEST_ALL") != "" {
		t.Fatalf("PACKRAT_TEST_ALL is set, and this test needs %s", what)
	} else {
		t.Skipf("needs %s", what)
	}
}

// Privilege skips a test if err says that it was refused a right, such as that to mount. Even root
// may lack one in a container, so this never fails; .ci/run lets the skip pass only if .ci/skips
// lists the test.
func Privilege(t T, right string, err error) {
	t.Helper()
	if err != nil {
		t.Skipf("needs the right to %s: %v", right, err)
	}
}

// Program returns the path of a program.
func Program(t T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s: %v", name, err)
	}
	return path
}

// Shared returns a path inside the folder "shared" beside the checkout.
func Shared(t T, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatalf("%v", err)
	}
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	path := filepath.Join(dir, "..", "shared", filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the public test files in ../shared: %v", err)
	}
	return path
}

// Symlink makes a symbolic link, which Windows lets only some users do.
func Symlink(t T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		Missing(t, "symbolic links: %v", err)
	}
}
