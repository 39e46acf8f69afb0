//go:build !purego

package raster

// differingUnitsAVX2 needs at least two units.
//
//go:noescape
func differingUnitsAVX2(pix []byte) uint64

// prefetch asks the processor to start loading some bytes.
//
//go:noescape
func prefetch(pix []byte)

// markVisibleAVX2 sets a byte of marks for each eight pixels, of which there must be some.
//
//go:noescape
func markVisibleAVX2(marks *uint64, row []byte)

func differingUnits(pix []byte) uint64 {
	if !useAVX2 || len(pix) < 2*unitBytes {
		return differingUnitsPortable(pix)
	}
	return differingUnitsAVX2(pix)
}

// markVisibleVector returns how many pixels it has marked.
func markVisibleVector(marks []uint64, row []byte) int {
	pixels := len(row) / 4 &^ 7
	if !useAVX2 || pixels == 0 {
		return 0
	}
	_ = marks[(pixels-1)/64]
	markVisibleAVX2(&marks[0], row[:4*pixels])
	return pixels
}
