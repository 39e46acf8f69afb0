//go:build !faults

// Package fault marks the moments at which a crash must do no harm. Built with the tag "faults",
// the process kills itself at the one that PACKRAT_KILL_AT counts to; otherwise the marks cost
// nothing.
package fault

// Point marks one such moment.
func Point(string) {}
