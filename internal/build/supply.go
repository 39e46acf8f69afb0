package build

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxRemembered is the largest copy that a save also keeps in memory.
const maxRemembered = 4 << 20

// supply writes the bytes of an output: a copy's from its source, and any other's from the stash.
func (j *Job) supply(w io.Writer, o *spec.Output) error {
	if o.Source != "" && o.Step == (spec.Key{}) {
		return j.copy(w, disk.Absolute(j.Target.Root, o.Source), o)
	}
	if file, isLarge := j.stash.large[o.Hash]; isLarge {
		return j.stream(w, file, o.Hash)
	}
	return j.stash.copy(w, o.Hash)
}

// copy writes a source to w as the output o. Games are about to hear of a saved one, and may ask
// for it only after the next save has replaced it on disk.
func (j *Job) copy(w io.Writer, source string, o *spec.Output) error {
	if !j.session.IsSave || o.Size > maxRemembered {
		return j.stream(w, source, o.Hash)
	}
	kept := bytes.NewBuffer(make([]byte, 0, o.Size))
	err := j.stream(io.MultiWriter(w, kept), source, o.Hash)
	if err == nil {
		j.session.Store.Remember(o.Hash, kept.Bytes())
	}
	return err
}

// stream copies a file that should have a hash to w, in little memory.
func (j *Job) stream(w io.Writer, file string, want spec.Hash) error {
	hash, _, _, err := new(disk.Cursor).Copy(w, file)
	switch {
	case errors.As(err, new(*publish.Error)) || errors.Is(err, context.Canceled):
		return err
	case err != nil && !disk.Missing(err):
		return spec.Problem{File: j.project.Relative(file), Message: scan.Unreadable(err)}
	case err != nil || hash != want:
		j.stash.raced.Store(true)
		return spec.Problem{File: j.project.Relative(file), Message: errRaced.Error()}
	}
	return nil
}

// cancellable is a writer that fails once its context is done.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := parallel.Yield(c.ctx); err != nil {
		return 0, err
	}
	return c.w.Write(data)
}
