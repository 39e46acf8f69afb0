//go:build faults

package fault

import (
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
)

var passed atomic.Int64

// Point kills the process if this is the moment that PACKRAT_KILL_AT counts to, from 1.
func Point(name string) {
	if strconv.FormatInt(passed.Add(1), 10) != os.Getenv("PACKRAT_KILL_AT") {
		return
	}
	fmt.Fprintln(os.Stderr, "killed at", name)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Kill() == nil {
		select {}
	}
	os.Exit(137)
}
