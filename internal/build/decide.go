package build

import (
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
)

// trust says how far a job believes that what was made before is still there.
type trust uint8

const (
	trustAll     trust = iota
	trustChecked       // the last job found something lost, so each file is read before it is counted on
	trustNothing       // no record and no cache counts
)

// plan is what a job will do, and why.
type plan struct {
	// stands says that the recorded result is that of the inputs, so its outputs only need checking.
	stands  bool
	trust   trust
	reasons []string
}

// facts is all that a plan follows from.
type facts struct {
	record *graph.Record // may be nil
	inputs *graph.Inputs
	key    spec.Key // of the inputs

	force, repack bool // as the user asked
	lost          bool // as in State
}

// decide works out the least work that gives the right outputs.
func decide(f facts) plan {
	isRecorded := f.record != nil && f.record.Key == f.key
	var reasons []string
	switch {
	case f.force:
		return plan{trust: trustNothing, reasons: []string{"--force was given"}}
	case isRecorded:
	case f.repack:
		reasons = []string{"--repack was given"}
	default:
		reasons = f.record.Stale(f.inputs)
	}
	if f.lost {
		return plan{trust: trustChecked, reasons: reasons}
	}
	return plan{stands: isRecorded, reasons: reasons}
}
