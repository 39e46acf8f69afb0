package store

import (
	"io"
	"os"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// streamedBytes is the size past which a blob is better read from its file than held in memory.
const streamedBytes = 32 << 20

// OpenLarge returns an output that has a hash and is too large for memory, or nil. It reads the
// file to check it only when its stamp has changed.
func (m *Memory) OpenLarge(h spec.Hash) *os.File {
	for _, f := range m.locate(h) {
		if f.size < streamedBytes {
			return nil
		}
		if !f.untouched() && !f.check(h) {
			continue
		}
		if opened, err := os.Open(f.path()); err == nil {
			return opened
		}
	}
	return nil
}

func (f *file) check(want spec.Hash) bool {
	hash, _, stamp, err := new(disk.Cursor).Copy(io.Discard, f.path())
	if err != nil || hash != want {
		return false
	}
	f.checked.Store(&stamp)
	return true
}
