package publish

import (
	"errors"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// ErrDisturbed is the cause of an Error that another try is likely to get past.
var ErrDisturbed = errors.New("another program changed it meanwhile")

var (
	errFolder = errors.New("a folder has that name")
	errLink   = errors.New("a folder on the way to it is a link")
)

// Error says that the file system refused something.
type Error struct {
	Name string // within the output folder; empty for the folder itself
	Err  error
}

func (e *Error) Error() string { return disk.Cause(e.Err).Error() }

func (e *Error) Unwrap() error { return e.Err }

// RivalError says that another target of the project writes a file, or has yet to give it up. Dir
// and Basename are that target's.
type RivalError struct{ Name, Dir, Basename string }

func (e *RivalError) Error() string { return e.Name + " is also an output of " + e.Basename }

// ProjectError says that a file belongs to the project whose config file is Project.
type ProjectError struct{ Name, Project string }

func (e *ProjectError) Error() string { return e.Name + " belongs to " + e.Project }
