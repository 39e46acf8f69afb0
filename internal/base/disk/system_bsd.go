//go:build unix && !linux && !darwin

package disk

import (
	"encoding/hex"
	"errors"

	"golang.org/x/sys/unix"
)

const longestPause = stillness

func (*Cursor) askWriters(file, string) writing { return cannotTell }

func renameNew(string, string) error { return errors.ErrUnsupported }

func exchange(string, string) error { return errors.ErrUnsupported }

// Boot returns text that changes whenever the machine starts, or "" if there is no telling.
func Boot() string {
	at, _ := unix.SysctlRaw("kern.boottime")
	return hex.EncodeToString(at)
}
