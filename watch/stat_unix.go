//go:build unix

package watch

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openToRead does not block on a named pipe that has taken a file's place.
func openToRead(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
}

func stampOf(path string) (stamp, error) {
	var st unix.Stat_t
	err := unix.Stat(path, &st)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &st)
	}
	if err != nil {
		return stamp{}, err
	}
	s := stamp{
		mode: fs.FileMode(st.Mode) & fs.ModePerm,
		id:   newFileID(uint64(st.Dev), st.Ino, path), //nolint:unconvert // its type differs between systems
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
		s.mode, s.modified = s.mode|fs.ModeDir, st.Mtim.Nano()
	case unix.S_IFREG:
		s.size, s.modified, s.changed = st.Size, st.Mtim.Nano(), st.Ctim.Nano()
	default:
		s.mode |= fs.ModeIrregular
	}
	return s, nil
}

func readable(path string) error { return unix.Access(path, unix.R_OK) }

// nameOnDisk has nothing to correct: events here are spelled as their folder was added.
func nameOnDisk(_, name string) string { return name }
