package main

import (
	"os"
	"runtime/debug"
	"sync"
)

const (
	logName  = "daemon.log"
	logLimit = 1 << 20
)

// logFile appends to a file, and moves it to NAME.1 when it would pass its limit. It is opened
// for each write, so it comes back after being deleted.
type logFile struct {
	path  string
	limit int64
	mu    sync.Mutex
}

func (l *logFile) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := text[max(0, int64(len(text))-l.limit):]
	if info, err := os.Stat(l.path); err == nil && info.Size()+int64(len(kept)) > l.limit {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // Windows cannot rename an open file
		if os.Rename(l.path, l.path+".1") != nil {
			_ = os.Truncate(l.path, 0)
		}
	}
	f, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	_ = debug.SetCrashOutput(f, debug.CrashOptions{})
	if _, err := f.Write(kept); err != nil {
		return 0, err
	}
	return len(text), nil
}
