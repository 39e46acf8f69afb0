package watch

import (
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

var seed = maphash.MakeSeed()

// fileID tells files apart whatever they are called.
type fileID struct{ device, inode uint64 }

// newFileID goes by name on a file system that numbers no files, where all would look like one.
func newFileID(device, inode uint64, path string) fileID {
	if inode == 0 {
		inode = maphash.String(seed, path)
	}
	return fileID{device, inode}
}

// stamp is what a file's metadata says about its content. That of a folder has no size, and its
// modification time only says that names came or went.
type stamp struct {
	mode              fs.FileMode
	id                fileID
	size              int64
	modified, changed int64 // Unix nanoseconds
}

// youngAt reports whether the file system's clock may still show the time of the last write.
// Round times betray a coarse clock: FAT's ticks every two seconds.
func (s stamp) youngAt(now time.Time) bool {
	for _, t := range [...]int64{s.modified, s.changed} {
		tick := 50 * time.Millisecond
		if t%int64(10*time.Millisecond) == 0 {
			tick = 3 * time.Second
		}
		if now.Sub(time.Unix(0, t)).Abs() < tick {
			return true
		}
	}
	return false
}

// digest is 0 for a file that cannot be read.
func digest(path string) uint64 {
	f, err := openToRead(path)
	if err != nil {
		return 0
	}
	defer f.Close()
	var h maphash.Hash
	h.SetSeed(seed)
	if _, err := io.CopyN(&h, f, spec.MaxFileBytes); err != nil && !errors.Is(err, io.EOF) {
		return 0
	}
	return h.Sum64()
}
