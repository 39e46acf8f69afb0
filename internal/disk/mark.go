package disk

import (
	"os"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

// Mark is a modification time that no write will give a file.
//
// The stamp of a file that was just written vouches for nothing, since a second write within the
// same tick of the file system's clock would leave it as it is. A file whose time was set between
// two ticks has no such twin, so it need not be read back to be known.
type Mark int64

// SetMark gives a file a mark that is the present time to within a microsecond. If that fails, no
// stamp will have the mark.
func SetMark(path string) Mark {
	// NTFS keeps tenths of a microsecond. A coarser file system loses them, and with them the mark.
	mark := time.Now().Truncate(time.Microsecond).Add(700 * time.Nanosecond)
	_ = os.Chtimes(path, time.Time{}, mark)
	return Mark(mark.UnixNano())
}

// Stamp returns the stamp of the file at path if it still has the mark, and otherwise the zero one.
func (m Mark) Stamp(path string) spec.Stamp {
	stamp, err := Stat(path)
	if err != nil || stamp.Modified != int64(m) {
		return spec.Stamp{}
	}
	return stamp
}
