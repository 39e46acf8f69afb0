//go:build !amd64 || purego

package raster

func differingUnits(pix []byte) uint64 { return differingUnitsPortable(pix) }

func prefetch([]byte) {}

func markVisibleVector(_ []uint64, _ []byte) int { return 0 }
