package disk

import (
	"errors"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

// ErrUnfinished is the error for a file that somebody is still writing.
var ErrUnfinished = errors.New("another program is still writing it")

// Demand says what a Cursor asks of a file before it takes the bytes for finished.
type Demand uint8

// The demands.
const (
	// Nothing takes a file as it is.
	Nothing Demand = iota
	// Closed refuses a file that is open for writing, where the system can be asked.
	Closed
	// ClosedOrStill also refuses, where it cannot be asked, a file that was written a moment ago.
	ClosedOrStill
)

// stillness is how long a file must go unwritten where nobody can say whether it is open.
const stillness = 300 * time.Millisecond

// writing is the answer to whether a file is open for writing.
type writing uint8

const (
	cannotTell writing = iota
	noWriter
	hasWriter
)

// checkFinished returns ErrUnfinished for an open file that does not meet the cursor's demand. One
// that has not been written for longestPause meets any: some programs keep their documents open.
func (c *Cursor) checkFinished(f file, path string, stamp spec.Stamp) error {
	age := time.Since(time.Unix(0, stamp.Modified)).Abs()
	if c.Demand == Nothing || age > longestPause {
		return nil
	}
	answer := c.askWriters(f, path)
	if answer == hasWriter || answer == cannotTell && c.Demand == ClosedOrStill && age < stillness {
		return ErrUnfinished
	}
	return nil
}

// checkUnchanged returns ErrUnfinished if a file that has been read was written meanwhile.
func (c *Cursor) checkUnchanged(f file, stamp spec.Stamp) error {
	if c.Demand == Nothing {
		return nil
	}
	now, err := f.stamp()
	if err == nil && !stamp.SameFile(now) {
		return ErrUnfinished
	}
	return err
}

// HasWriter reports whether the system says that the file at path is open for writing.
func HasWriter(path string) bool {
	c := new(Cursor)
	f, _, err := c.open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return c.askWriters(f, path) == hasWriter
}
