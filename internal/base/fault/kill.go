//go:build faults

package fault

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"sync/atomic"
)

var (
	passed atomic.Int64
	among  = regexp.MustCompile(os.Getenv("PACKRAT_KILL_AMONG"))
)

// Point kills the process if this is the moment that PACKRAT_KILL_AT counts to, from 1. It counts only
// those whose names match the regular expression in PACKRAT_KILL_AMONG.
func Point(name string) {
	if !among.MatchString(name) {
		return
	}
	if strconv.FormatInt(passed.Add(1), 10) != os.Getenv("PACKRAT_KILL_AT") {
		return
	}
	fmt.Fprintln(os.Stderr, "killed at", name)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Kill() == nil {
		select {}
	}
	os.Exit(137)
}
