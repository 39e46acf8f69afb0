package watch

import (
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

const (
	// A watch says nothing when its own folder is renamed, so the folders above need theirs. They
	// lock nothing that the watch below them does not.
	watchesAreCheap  = true
	foldersGetWrites = true
	descriptorLimits = "the limit on open handles"
)

func descriptorBudget() int { return 0 }

func nap(d time.Duration) { time.Sleep(d) }

// onMountChange does nothing: a watch on a volume that goes away fails with an error.
func onMountChange(func()) (stop func()) { return func() {} }

// nameOnDisk returns the spelling that events use for an entry of dir, which a caller may have
// named in another letter case or by its 8.3 name.
func nameOnDisk(dir, name string) string {
	path, err := windows.UTF16PtrFromString(longPath(filepath.Join(dir, name)))
	if err != nil {
		return name
	}
	var found windows.Win32finddata
	search, err := windows.FindFirstFile(path, &found)
	if err != nil {
		return name
	}
	_ = windows.FindClose(search)
	return windows.UTF16ToString(found.FileName[:])
}
