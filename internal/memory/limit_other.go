//go:build !linux

package memory

func limited() bool { return false }

func hasRoom(int64) bool { return true }
