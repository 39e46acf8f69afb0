// Package fullclock hides AVX-512 from libraries on the processors that it slows down.
//
// On Skylake and Cascade Lake Xeons, which many CI machines have, a few AVX-512 instructions lower
// the core's clock by a quarter for about a millisecond. Package xxh3 would use them on every sprite.
//
// That package chooses its code as it is initialised. Go initialises packages in the order of their
// paths, as far as their imports allow, so this one comes first as long as it imports nothing else.
package fullclock

import "golang.org/x/sys/cpu"

func init() {
	// The later processors, which keep their clock, are those that have VBMI.
	if !cpu.X86.HasAVX512VBMI {
		cpu.X86.HasAVX512F = false
	}
}
