package disk

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteFileReplacesAFileWhateverItsNumberOfPieces(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, size := range []int{3*writeBytes + 1, writeBytes, writeBytes - 1, 0} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		if err := WriteFile(path, data); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, data) {
			t.Errorf("wrote %d bytes, and read %d that differ: %v", size, len(got), err)
		}
	}
}
