package font

import (
	"errors"
	"fmt"
	"slices"

	ps "github.com/go-text/typesetting/font/cff/interpreter"
	"github.com/go-text/typesetting/font/opentype"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
)

// maxOperations ends a program whose subroutines call each other without bound.
const maxOperations = 1 << 18

// The operators that do more than pass their numbers to the pen.
const (
	opCallLocal  = 10
	opReturn     = 11
	opEnd        = 14
	opVariations = 15
	opBlend      = 16
	opHintMask   = 19
	opCounters   = 20
	opCallGlobal = 29
	opDotSection = escaped + 0
	opDivide     = escaped + 12
)

type pen = ps.CharstringReader

var (
	penOperators = map[int]func(*pen, *ps.Machine){
		1: (*pen).Hstem, 18: (*pen).Hstem, 3: (*pen).Vstem, 23: (*pen).Vstem,
		5: (*pen).Rlineto, 6: (*pen).Hlineto, 7: (*pen).Vlineto,
		8: (*pen).Rrcurveto, 26: (*pen).Vvcurveto, 27: (*pen).Hhcurveto, 30: (*pen).Vhcurveto, 31: (*pen).Hvcurveto,
		opHintMask: (*pen).Hintmask, opCounters: (*pen).Hintmask, opDotSection: func(*pen, *ps.Machine) {},
	}
	checkedPenOperators = map[int]func(*pen, *ps.Machine) error{
		4: (*pen).Vmoveto, 21: (*pen).Rmoveto, 22: (*pen).Hmoveto, 24: (*pen).Rcurveline, 25: (*pen).Rlinecurve,
		escaped + 34: (*pen).Hflex, escaped + 35: (*pen).Flex, escaped + 36: (*pen).Hflex1, escaped + 37: (*pen).Flex1,
	}
)

// A charstring is one run of a glyph's program.
type charstring struct {
	*cff
	glyphGroup
	pen        pen
	operations int
	// called is the only subroutine that the machine knows of. Each call puts the right one there.
	called [1][]byte
	// accented is x, y, base and accent, if the program ended by asking for two other glyphs.
	accented []float64
}

func (c *cff) outline(id glyphID) (shape.Path, error) {
	whole, err := c.run(id)
	if err != nil {
		return nil, err
	}
	path := pathOf(whole.pen.Segments)
	if whole.accented == nil {
		return path, nil
	}
	for i, shift := range []shape.Vec{{}, {X: whole.accented[0], Y: whole.accented[1]}} {
		id := c.standardGlyph(int(whole.accented[2+i]))
		if id == 0 {
			return nil, errMissingPart
		}
		run, err := c.run(id)
		if err != nil {
			return nil, err
		}
		part := pathOf(run.pen.Segments)
		for v := range part.Points {
			*v = shape.Vec{X: v.X + shift.X, Y: v.Y + shift.Y}
		}
		path = append(path, part...)
	}
	return path, nil
}

func (c *cff) run(id glyphID) (*charstring, error) {
	program, group := c.programs.item(int(id)), c.groupOf(id)
	if program == nil || group >= len(c.groups) {
		return nil, errMissingPart
	}
	s := &charstring{cff: c, glyphGroup: c.groups[group]}
	s.pen.Segments = make([]opentype.Segment, 0, 128)
	return s, new(ps.Machine).Run(slices.Concat(program, table{opEnd}), s.called[:], nil, s)
}

func (*charstring) Context() ps.Context { return ps.Type2Charstring }

func (s *charstring) Apply(m *ps.Machine, op ps.Operator) (err error) {
	if s.operations++; s.operations > maxOperations || len(s.pen.Segments) > maxPoints {
		return errors.New("it does not end")
	}
	stack := &m.ArgStack
	switch code := codeOf(op); code {
	case opCallLocal:
		return s.call(m, s.locals)
	case opCallGlobal:
		return s.call(m, s.globals)
	case opReturn:
		return m.Return()
	case opEnd:
		if stack.Top >= 4 && !s.second {
			s.accented = stack.Vals[stack.Top-4 : stack.Top]
		}
		return ps.ErrInterrupt
	case opBlend:
		return s.blend(stack)
	case opDivide:
		divisor := stack.Pop()
		if divisor == 0 {
			return errors.New("it divides by zero")
		}
		stack.Vals[stack.Top-1] /= divisor
		return nil
	case opVariations:
		s.variations = int(stack.Pop())
	default:
		if draw := penOperators[code]; draw != nil {
			draw(&s.pen, m)
		} else if draw := checkedPenOperators[code]; draw != nil {
			err = draw(&s.pen, m)
		} else {
			err = fmt.Errorf("it has an unknown %s", op)
		}
	}
	stack.Clear()
	return err
}

// blend adds to some numbers their shares of the deltas that follow them, and drops those.
func (s *charstring) blend(stack *ps.ArgStack) error {
	count, regions := int(stack.Pop()), s.regions(s.variations)
	if err := stack.PopN(int32(count * regions)); err != nil || s.shares == nil {
		return err
	}
	numbers, deltas := stack.Vals[int(stack.Top)-count:stack.Top], stack.Vals[stack.Top:]
	for i := range numbers {
		for region, share := range s.shares[max(s.variations, 0)] {
			numbers[i] += float64(share * deltas[i*regions+region])
		}
	}
	return nil
}

func (s *charstring) call(m *ps.Machine, subroutines index) error {
	routine := subroutines.item(int(m.ArgStack.Pop()) + biasOf(subroutines.count))
	if routine == nil {
		return errMissingPart
	}
	s.called[0] = slices.Concat(routine, table{opReturn}) // in CFF2, to end is to return
	return m.CallSubroutine(int32(-biasOf(len(s.called))), true)
}

// biasOf returns what is added to the number of a subroutine, given how many there are.
func biasOf(count int) int {
	switch {
	case count < 1240:
		return 107
	case count < 33900:
		return 1131
	}
	return 32768
}

func pathOf(segments []opentype.Segment) shape.Path {
	var path shape.Path
	var at shape.Vec
	contour := make([]shape.Curve, 0, len(segments))
	for i, s := range segments {
		points := s.ArgsSlice()
		c := shape.Curve{Degree: len(points), Points: [4]shape.Vec{at}}
		for j, p := range points {
			at = shape.Vec{X: float64(p.X), Y: float64(p.Y)}
			c.Points[j+1] = at
		}
		if s.Op == opentype.SegmentOpMoveTo {
			continue
		}
		contour = append(contour, c)
		if i+1 == len(segments) || segments[i+1].Op == opentype.SegmentOpMoveTo {
			path, contour = append(path, contour), contour[len(contour):]
		}
	}
	return path
}
