package watch

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"regexp"
	"sync"
	"unicode/utf16"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"
)

const (
	// changeBufferBytes is the most that a network share accepts.
	changeBufferBytes = 64 << 10

	changeFilter = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_ATTRIBUTES | windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
)

// shortName finds the mark of an 8.3 name, by which a program may have opened a file.
var shortName = regexp.MustCompile(`~\d`)

// dirWatch is one handle with ReadDirectoryChangesW pending on it.
type dirWatch struct {
	path      string
	id        fileID
	recursive bool
	users     int // guarded by subtrees.mu

	overlapped windows.Overlapped
	buffer     []byte
	done       chan struct{} // closed once the handle is

	mu       sync.Mutex
	handle   windows.Handle
	stopping bool
}

// openDirWatch returns once the system is recording changes. The caller must call run.
func openDirWatch(path string, recursive bool) (*dirWatch, error) {
	id, err := identify(path)
	if err != nil {
		return nil, err
	}
	w := &dirWatch{path: path, id: id, recursive: recursive, buffer: make([]byte, changeBufferBytes), done: make(chan struct{})}
	w.handle, err = openShared(path, windows.FILE_LIST_DIRECTORY, windows.FILE_FLAG_OVERLAPPED)
	if err != nil {
		return nil, err
	}
	w.overlapped.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	if err == nil {
		err = w.ask()
	}
	if err != nil {
		w.release()
		return nil, err
	}
	return w, nil
}

// ask starts the next read, unless the watch is stopping. Changes between two reads are kept.
func (w *dirWatch) ask() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopping {
		return windows.ERROR_OPERATION_ABORTED
	}
	return windows.ReadDirectoryChanges(w.handle, &w.buffer[0], uint32(len(w.buffer)), w.recursive, changeFilter, nil, &w.overlapped, 0)
}

// run calls deliver with each lot of changes, and returns nil after stop. It closes the handle at
// once on any error, because a deleted folder keeps its name for as long as it is open.
func (w *dirWatch) run(deliver func(events []fsnotify.Event, overflow bool)) error {
	defer w.release()
	for {
		var size uint32
		err := windows.GetOverlappedResult(w.handle, &w.overlapped, &size, true)
		if err == nil || errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR) {
			deliver(w.parse(w.buffer[:size]), size == 0)
			err = w.ask()
		}
		if err != nil && w.ended() {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// parse reads FILE_NOTIFY_INFORMATION records: the distance to the next, an action, the length of
// a name in bytes, and the name.
func (w *dirWatch) parse(records []byte) []fsnotify.Event {
	const headerBytes = 12
	var events []fsnotify.Event
	for len(records) >= headerBytes {
		next := binary.LittleEndian.Uint32(records)
		action := binary.LittleEndian.Uint32(records[4:])
		name := make([]uint16, min(int(binary.LittleEndian.Uint32(records[8:])), len(records)-headerBytes)/2)
		for i := range name {
			name[i] = binary.LittleEndian.Uint16(records[headerBytes+2*i:])
		}
		e := fsnotify.Event{Name: w.fullPath(string(utf16.Decode(name))), Op: fsnotify.Create}
		if action == windows.FILE_ACTION_MODIFIED {
			e.Op = fsnotify.Write
		}
		events = append(events, e)
		if next == 0 || int(next) > len(records) {
			break
		}
		records = records[next:]
	}
	return events
}

// fullPath spells a path below the watch with long names, as the tree does.
func (w *dirWatch) fullPath(relative string) string {
	if !shortName.MatchString(relative) {
		return filepath.Join(w.path, relative)
	}
	path, names := split(w.path, relative)
	for _, name := range names {
		path = filepath.Join(path, nameOnDisk(path, name))
	}
	return path
}

func (w *dirWatch) ended() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stopping
}

// stop returns once the handle is closed.
func (w *dirWatch) stop() {
	w.mu.Lock()
	if !w.stopping {
		w.stopping = true
		_ = windows.CancelIoEx(w.handle, &w.overlapped) // fails between two reads, where ask notices
	}
	w.mu.Unlock()
	<-w.done
}

func (w *dirWatch) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopping = true
	_ = windows.CloseHandle(w.handle)
	if w.overlapped.HEvent != 0 {
		_ = windows.CloseHandle(w.overlapped.HEvent)
	}
	close(w.done)
}

// folderIsGone recognises how a watch ends when its folder is deleted.
func folderIsGone(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_DELETE_PENDING)
}
