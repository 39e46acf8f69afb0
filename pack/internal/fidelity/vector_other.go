//go:build !amd64 || purego

package fidelity

func (t *tally) add(wanted, shown []byte, asIs bool) { t.addPortable(wanted, shown, asIs) }
