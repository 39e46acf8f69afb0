// Package fault words what can be wrong with an art file, the same way for every format.
package fault

import (
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
)

// Format is the name of a file format as a person knows it.
type Format string

// CutOff reports a file that ends too early.
func (f Format) CutOff() error {
	return fmt.Errorf("the %s file is cut off: it may still be being written, or a copy was interrupted; save it again", f)
}

// Damaged reports a file that breaks the rules of its format.
func (f Format) Damaged(format string, args ...any) error {
	return fmt.Errorf("the %s file is damaged (%s); save it again, or restore it from version control", f, fmt.Sprintf(format, args...))
}

// Unsupported reports a sound file that uses something packrat cannot read.
func (f Format) Unsupported(format string, args ...any) error {
	return fmt.Errorf("the %s file uses %s, which packrat does not read; save it as PNG", f, fmt.Sprintf(format, args...))
}

// CheckSize refuses a picture or an animation that is empty or past a limit.
func (f Format) CheckSize(w, h, frames int) error {
	switch {
	case w <= 0 || h <= 0:
		return f.Damaged("its size is %dx%d", w, h)
	case w > spec.MaxSide || h > spec.MaxSide:
		return fmt.Errorf("the image is %dx%d, over the limit of %d pixels a side; scale it down or split it", w, h, spec.MaxSide)
	case frames <= 0:
		return f.Damaged("it has no frames")
	case frames > spec.MaxFileFrames:
		return fmt.Errorf("the file has %d frames, over the limit of %d; split it into several files", frames, spec.MaxFileFrames)
	case int64(w)*int64(h)*int64(frames) > spec.MaxFilePixels:
		return fmt.Errorf("%d frames of %dx%d are over the limit of %d million pixels a file; split it, or make the canvas smaller",
			frames, w, h, spec.MaxFilePixels/1_000_000)
	}
	return nil
}
