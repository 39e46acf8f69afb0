//go:build !linux

package alloc

func limited() bool { return false }

func canMap(int64) bool { return true }
