//go:build unix

package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestReplacingMoreFilesThanAreHeldOpen(t *testing.T) {
	dir := t.TempDir()
	from, to := filepath.Join(dir, "staged"), filepath.Join(dir, "output")
	for i := range 3 * cap(heldOpen) {
		if err := os.WriteFile(from, fmt.Append(nil, i), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := Replace(from, to); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(to); string(got) != fmt.Sprint(i) {
			t.Fatalf("after replacement %d the file holds %q", i, got)
		}
	}
	if err := Replace(from, to); !Missing(err) {
		t.Errorf("replacing by a missing file: %v", err)
	}
	// This ends only if every token comes back.
	for range cap(heldOpen) {
		heldOpen <- struct{}{}
	}
	for range cap(heldOpen) {
		<-heldOpen
	}
}
