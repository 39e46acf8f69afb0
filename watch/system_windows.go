package watch

import "time"

const (
	watchesAreCheap  = false
	foldersGetWrites = true
	descriptorLimits = "the limit on open handles"
)

func descriptorBudget() int { return 0 }

func nap(d time.Duration) { time.Sleep(d) }

// onMountChange does nothing: a watch on a volume that goes away fails with an error.
func onMountChange(func()) (stop func()) { return func() {} }
