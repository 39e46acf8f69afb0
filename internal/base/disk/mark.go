package disk

import (
	"encoding/binary"
	"os"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

// Mark is a modification time that no write will give a file.
//
// The stamp of a file that was just written vouches for nothing, since a second write within the
// same tick of the file system's clock would leave it as it is. A file whose time was set between
// two ticks has no such twin, so it need not be read back to be known.
//
// The digits below the millisecond come from the file's hash. So a mark also tells the file that
// packrat wrote from an equal one that somebody has put in its place.
type Mark int64

// signature returns the part of a mark below the millisecond. NTFS keeps tenths of a microsecond,
// and that digit is never zero, so a coarser file system loses every mark.
func signature(h spec.Hash) time.Duration {
	n := time.Duration(binary.BigEndian.Uint32(h[:]))
	return n%1000*time.Microsecond + (1+n/1000%9)*100*time.Nanosecond
}

// SetMark gives a file that has a hash a mark within the last two milliseconds. If that fails, no
// stamp will have the mark.
func SetMark(path string, h spec.Hash) Mark {
	mark := time.Now().Truncate(time.Millisecond).Add(signature(h) - time.Millisecond)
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

// Marked reports whether a stamp has a mark that SetMark gives for a hash.
func Marked(stamp spec.Stamp, h spec.Hash) bool {
	return time.Duration(stamp.Modified)%time.Millisecond == signature(h)
}

// LosesMarks reports whether a stamp is from a file system whose times are too coarse for a mark.
func LosesMarks(stamp spec.Stamp) bool {
	return time.Duration(stamp.Modified)%time.Microsecond == 0 && time.Duration(stamp.Changed)%time.Microsecond == 0
}
