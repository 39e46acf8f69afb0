// Package sheet cuts existing sprite sheets into frames: by a grid, or by a NacatamalOn .atlas
// document. Its problems leave File for the caller to fill in.
package sheet

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// Document is a .atlas file, checked as far as is possible without its image.
type Document struct {
	Texture string     // the image, relative to the document: clean, with forward slashes
	Grid    *spec.Grid // nil when it lists its frames

	gridLine  int
	packed    []packedFrame
	sequences []sequence
	points    []framePoints
	warnings  []string
}

type packedFrame struct {
	Frame
	line int
}

type sequence struct {
	Sequence
	lines []int // of each frame of the first pass
}

// Sheet is a document measured against its image.
type Sheet struct {
	Frames    []Frame    // in the order listed in the file
	Sequences []Sequence // likewise
	Warnings  []string
}

// Frame is a part of the image.
type Frame struct {
	Name   string // in Unicode NFC; "" for a grid cell
	Rect   image.Rectangle
	Points *spec.Points // from the top left of Rect; nil when it has none
}

// Sequence is an animation.
type Sequence struct {
	Name   string
	Frames []int        // positions in Sheet.Frames, as played: "repeat" and "yoyo" are unrolled; not empty
	Passes *spec.Passes // how they were unrolled, if they were
	FPS    float64      // 0 if not given
	Loop   *bool
	Next   string // "", or the name of a sequence of the same sheet
}

// Resolve cuts an image of w by h pixels. The error is a spec.Problems with every mistake.
func (d *Document) Resolve(w, h int) (*Sheet, error) {
	var r report
	s := &Sheet{Warnings: slices.Clone(d.warnings)}
	if d.Grid != nil {
		cells, err := Cells(*d.Grid, w, h)
		if err != nil {
			for _, p := range spec.ProblemsOf("", err) {
				r.addf(d.gridLine, "%s", p.Message)
			}
			return nil, r.err()
		}
		for _, cell := range cells {
			s.Frames = append(s.Frames, Frame{Rect: cell})
		}
		d.checkNumbers(&r, len(cells))
	}
	for _, f := range d.packed {
		if !f.Rect.In(image.Rect(0, 0, w, h)) {
			r.addf(f.line, "frame %q (%dx%d at %d, %d) reaches outside %s, which is %dx%d; correct the frame or the image",
				f.Name, f.Rect.Dx(), f.Rect.Dy(), f.Rect.Min.X, f.Rect.Min.Y, d.Texture, w, h)
		}
		s.Frames = append(s.Frames, f.Frame)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	d.addPoints(s)
	for _, q := range d.sequences {
		q.Frames = slices.Clone(q.Frames)
		s.Sequences = append(s.Sequences, q.Sequence)
	}
	return s, nil
}

// checkNumbers reports the sequences that go past the sheet's n frames.
func (d *Document) checkNumbers(r *report, n int) {
	for _, q := range d.sequences {
		for i, frame := range q.Frames[:len(q.lines)] {
			if frame >= n {
				r.addf(q.lines[i], "sequence %q uses frame %d, but the sheet has %d, numbered from 0; correct the number", q.Name, frame, n)
			}
		}
	}
}

// maxProblems keeps the report on a file that is wrong throughout readable.
const maxProblems = 100

// report collects the mistakes in one document.
type report struct {
	problems spec.Problems
	omitted  int
}

func (r *report) addf(line int, format string, args ...any) {
	if len(r.problems) == maxProblems {
		r.omitted++
		return
	}
	r.problems = append(r.problems, spec.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

// err returns the mistakes in the order of their lines, or nil.
func (r *report) err() error {
	slices.SortStableFunc(r.problems, func(a, b spec.Problem) int { return cmp.Compare(a.Line, b.Line) })
	if r.omitted > 0 {
		return append(r.problems, problemf("and %d more mistakes", r.omitted)...)
	}
	return r.problems.Err()
}
