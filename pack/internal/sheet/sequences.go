package sheet

import (
	"fmt"
	"math"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

func (p *parser) sequences(v *value) {
	if n := len(v.children); n > spec.MaxFileFrames {
		p.addf(v.line, "the file has %d sequences, over the limit of %d; split the sheet", n, spec.MaxFileFrames)
		return
	}
	names := map[string]int{}
	for _, item := range v.children {
		name := p.name(item, "sequence", names)
		if p.object(item, fmt.Sprintf("sequence %q", name)) {
			p.doc.sequences = append(p.doc.sequences, p.sequence(name, item))
		}
	}
	for i := range p.doc.sequences {
		q := &p.doc.sequences[i]
		if _, ok := names[q.Next]; !ok && q.Next != "" {
			p.doc.warnings = append(p.doc.warnings,
				fmt.Sprintf(`"next" of sequence %q is %q, which is no sequence of this file, so it is left out; correct the name`, q.Name, q.Next))
			q.Next = ""
		}
	}
}

// minFPS and maxFPS keep speeds and durations finite in every output format.
const minFPS, maxFPS = 1e-6, 1e6

func (p *parser) sequence(name string, v *value) sequence {
	q := sequence{Sequence: Sequence{Name: name}}
	var items []*value
	if frames := v.get("frames"); frames != nil && frames.isList() {
		items = frames.children
	} else if frames != nil {
		items = []*value{frames}
	}
	if len(items) == 0 {
		p.addf(v.line, `sequence %q has no "frames"; list at least one`, name)
	}
	for _, item := range items {
		q.Frames, q.lines = append(q.Frames, p.reference(name, item)), append(q.lines, item.line)
	}

	var ok bool
	if f := v.get("fps"); f != nil {
		q.FPS, ok = f.number()
		switch {
		case !ok || q.FPS <= 0:
			p.addf(f.line, `"fps" of sequence %q is %s; it must be a number above 0`, name, f)
		case q.FPS < minFPS || q.FPS > maxFPS:
			p.addf(f.line, `"fps" of sequence %q is %s; it must be from 0.000001 to 1000000`, name, f)
		}
	}
	if f := v.get("loop"); f != nil {
		loop, ok := f.token.(bool)
		if !ok {
			p.addf(f.line, `"loop" of sequence %q is %s; it must be true or false`, name, f)
		}
		q.Loop = &loop
	}
	if f := v.get("next"); f != nil {
		q.Next, ok = f.token.(string)
		if !ok {
			p.addf(f.line, `"next" of sequence %q is %s; it must be the name of a sequence`, name, f)
		}
		q.Next = norm.NFC.String(q.Next)
	}
	p.passes(&q.Sequence, v)
	return q
}

// reference returns the position of the frame that an item of a sequence stands for.
func (p *parser) reference(sequence string, v *value) int {
	name, isName := v.token.(string)
	if !isName {
		n, ok := v.number()
		if !ok || n != math.Trunc(n) || n < 0 || n > math.MaxInt32 {
			p.addf(v.line, "sequence %.80q lists %s; a frame is a whole number from 0, or a name", sequence, v)
			return 0
		}
		return p.position(int(n))
	}
	i, found := p.names[norm.NFC.String(name)]
	switch {
	case p.doc.Grid != nil:
		p.addf(v.line, "sequence %.80q lists %s, but the cells of a grid have no names; use numbers from 0, without quotes", sequence, v)
	case !found && p.names != nil:
		p.addf(v.line, `sequence %.80q lists %s, which is not in "packed"; correct the name`, sequence, v)
	}
	return i
}

// maxUnrolled is the most steps that "repeat" and "yoyo" may add to the sequences of one file.
const maxUnrolled = 100_000

// passes unrolls the "repeat" and "yoyo" of v into q, so that every format plays it as the engine does.
func (p *parser) passes(q *Sequence, v *value) {
	passes := spec.Passes{Length: len(q.Frames)}
	if q.Loop == nil || *q.Loop {
		passes.Repeat = -1
	}
	if f := v.get("repeat"); f != nil {
		n, ok := f.number()
		if !ok || n != math.Trunc(n) {
			p.addf(f.line, `"repeat" of sequence %q is %s; it must be a whole number, or -1 to play for ever`, q.Name, f)
		}
		passes.Repeat = int(min(max(n, -1), maxUnrolled+1))
		q.Loop = new(passes.Repeat < 0)
	}
	if f := v.get("yoyo"); f != nil {
		var ok bool
		passes.Yoyo, ok = f.token.(bool)
		if !ok {
			p.addf(f.line, `"yoyo" of sequence %q is %s; it must be true or false`, q.Name, f)
		}
	}

	added := addedSteps(passes)
	if added <= 0 {
		return
	}
	if int64(p.unrolled)+added > maxUnrolled {
		p.addf(v.line, `with sequence %q, "repeat" and "yoyo" add more than %d steps, the limit for one file; lower "repeat", or use -1 to play for ever`,
			q.Name, maxUnrolled)
		return
	}
	p.unrolled += int(added)
	period := passes.Length
	if passes.Yoyo {
		period = 2*passes.Length - 2
	}
	for range added {
		step := len(q.Frames) % period
		if step >= passes.Length {
			step = period - step
		}
		q.Frames = append(q.Frames, q.Frames[step])
	}
	q.Passes = &passes
}

// addedSteps counts the steps after the first pass. A sequence that never ends needs only one period.
func addedSteps(passes spec.Passes) int64 {
	length, repeat := int64(passes.Length), int64(passes.Repeat)
	switch {
	case length == 0:
		return 0
	case passes.Yoyo && repeat < 0:
		return length - 2
	case passes.Yoyo:
		return repeat * (length - 1)
	}
	return max(repeat, 0) * length
}
