//go:build !purego

package fidelity

import "golang.org/x/sys/cpu"

// addAVX2 needs a multiple of eight pixels, and at least eight. A channel is weighted by its pixel's
// alpha, or by 255 where the word of full that matches it says so.
//
//go:noescape
func addAVX2(t *tally, wanted []byte, shown *byte, full uint64)

// add gives exactly what addPortable gives.
func (t *tally) add(wanted, shown []byte, asIs bool) {
	whole := 0
	if cpu.X86.HasAVX2 && len(wanted) >= 32 {
		whole = len(wanted) &^ 31
		full := uint64(0x00ff_0000_0000_0000)
		if asIs {
			full = 0x00ff_00ff_00ff_00ff
		}
		addAVX2(t, wanted[:whole], &shown[:whole][0], full)
	}
	t.addPortable(wanted[whole:], shown[whole:], asIs)
}
