//go:build !linux && !darwin

package watch

// silentFileSystem cannot tell here. Windows shares do pass their events on.
func silentFileSystem(string) string { return "" }
