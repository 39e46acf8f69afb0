package disk

import (
	"path/filepath"
	"testing"
)

func TestRebaseAgreesWithRelative(t *testing.T) {
	top := t.TempDir()
	folders := []string{".", "a", "a/b", "a/c", "ab"}
	for _, from := range folders {
		for _, to := range folders {
			from, to := Absolute(top, from), Absolute(top, to)
			rebase := Rebase(from, to)
			for _, rel := range []string{"x", "y", "a/x", "a/y", "a/b/x", "x", "../x", "../a/.x", "../../x", Absolute(top, "a/x")} {
				rel = filepath.ToSlash(rel)
				if got, want := rebase(rel), Relative(to, Absolute(from, rel)); got != want {
					t.Errorf("%s from %s is %s from %s, want %s", rel, from, got, to, want)
				}
			}
		}
	}
}
