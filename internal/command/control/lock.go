// Package control keeps one packrat at a time working on a project, and lets the others find a
// running daemon and hand their work to it.
package control

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/packrat-build/packrat/internal/base/disk"
)

const ignoreAll = "# Made by packrat. This folder is only a cache, and is safe to delete.\n*\n"

// pause is the time between two looks at a lock that another process has.
const pause = 20 * time.Millisecond

// StateDir returns the folder in which the project in dir keeps its lock, graph and cache.
func StateDir(dir string) string { return filepath.Join(dir, ".packrat") }

// Lock is the right to work on a project. The system releases it when its process dies.
type Lock struct {
	file *flock.Flock
	info os.FileInfo
}

// TryLock returns the lock of the project in dir, or nil if another process has it.
func TryLock(dir string) (*Lock, error) {
	state := StateDir(dir)
	if err := disk.MakeFolder(state, dir); err != nil {
		return nil, err
	}
	l := &Lock{file: flock.New(filepath.Join(state, "lock"), flock.SetPermissions(0o666))}
	if ok, err := l.file.TryLock(); !ok {
		return nil, err
	}
	l.info, _ = l.file.Stat()
	// Whatever daemon left its card is gone.
	_ = os.Remove(cardPath(dir))
	ignore := filepath.Join(state, ".gitignore")
	if have, _ := os.ReadFile(ignore); string(have) != ignoreAll {
		_ = os.Remove(ignore)
		_ = os.WriteFile(ignore, []byte(ignoreAll), 0o666)
	}
	return l, nil
}

// Held reports whether the lock still keeps others out, which it does not once its file is deleted.
func (l *Lock) Held() bool {
	now, err := os.Stat(l.file.Path())
	return err == nil && os.SameFile(l.info, now)
}

// Replaced reports whether the lock's file was deleted, and another process has made a new one.
func (l *Lock) Replaced() bool {
	now, err := os.Stat(l.file.Path())
	return err == nil && !os.SameFile(l.info, now)
}

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Close() }

// Await returns either the project's lock or its daemon. While it has neither it calls waiting,
// once, and keeps trying.
func Await(ctx context.Context, dir string, waiting func()) (*Lock, *Daemon, error) {
	const silentTries = 10 // a daemon on its way up or down is soon past
	for tries := 0; ; tries++ {
		if lock, err := TryLock(dir); lock != nil || err != nil {
			return lock, nil, err
		}
		if d := Find(ctx, dir); d != nil {
			return nil, d, nil
		}
		if tries == silentTries {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}
