package font

import (
	"errors"
	"sort"

	ps "github.com/go-text/typesetting/font/cff/interpreter"
)

// A cff finds the programs that draw glyphs in a CFF or CFF2 table.
//
// The library's own reader is not used, though its interpreter is. It draws nothing, and reports nothing, for a CFF2
// glyph that calls a subroutine and for a letter made from a base and an accent.
type cff struct {
	data     table
	second   bool // it is CFF2
	top      dict
	programs index
	globals  index
	groups   []glyphGroup
	shares   [][]float64 // as instance.shares gives them; nil at the default weight
}

// A glyphGroup is what some of the glyphs share.
type glyphGroup struct {
	locals     index
	variations int // which set of variation data
}

// The keys of dicts.
const (
	keyCharset     = 15
	keyPrograms    = 17
	keyPrivate     = 18
	keyLocals      = 19
	keyVariations  = 22
	keyStore       = 24
	keyGroups      = escaped + 36
	keyGroupChoice = escaped + 37
)

func (f *Font) readCFF() (outlines, error) {
	c := &cff{data: f.tables["CFF "]}
	_, rest := c.readIndex(c.data.from(c.data.uint8(2))) // names
	tops, rest := c.readIndex(rest)
	_, rest = c.readIndex(rest) // strings
	c.globals, _ = c.readIndex(rest)
	return c.outline, c.readTop(tops.item(0))
}

func (f *Font) readCFF2() (outlines, error) {
	c := &cff{data: f.tables["CFF2"], second: true}
	rest, length := c.data.from(c.data.uint8(2)), c.data.uint16(3)
	c.globals, _ = c.readIndex(rest.from(length))
	err := c.readTop(rest.until(length))
	if err == nil && c.top.last(keyStore) > 0 {
		c.shares, err = f.instance.shares(c.store())
	}
	return c.outline, err
}

func (c *cff) store() table { return c.data.from(c.top.last(keyStore) + 2) }

// regions returns how many deltas a set of variation data has for each number.
func (c *cff) regions(set int) int {
	store := c.store()
	return store.from(store.uint32(8 + 4*max(set, 0))).uint16(4)
}

func (c *cff) readTop(data table) (err error) {
	if c.top, err = readDict(data); err != nil {
		return err
	}
	if c.top[keyPrograms] == nil {
		return errors.New("it lists no glyphs")
	}
	c.programs, _ = c.readIndex(c.data.from(c.top.last(keyPrograms)))
	if c.top[keyGroups] == nil {
		return c.addGroup(data)
	}
	const maxGroups = 256
	groups, _ := c.readIndex(c.data.from(c.top.last(keyGroups)))
	for i := range min(groups.count, maxGroups) {
		if err := c.addGroup(groups.item(i)); err != nil {
			return err
		}
	}
	return nil
}

func (c *cff) addGroup(data table) error {
	d, err := readDict(data)
	if err != nil {
		return err
	}
	var g glyphGroup
	if place := d[keyPrivate]; len(place) == 2 {
		start := c.data.from(int(place[1]))
		if d, err = readDict(start.until(int(place[0]))); err != nil {
			return err
		}
		if d[keyLocals] != nil {
			g.locals, _ = c.readIndex(start.from(d.last(keyLocals)))
		}
		g.variations = d.last(keyVariations)
	}
	c.groups = append(c.groups, g)
	return nil
}

// groupOf returns the index of a glyph's group.
func (c *cff) groupOf(id glyphID) int {
	if c.top[keyGroupChoice] == nil {
		return 0
	}
	choice := c.data.from(c.top.last(keyGroupChoice))
	const byGlyph, byRange = 0, 3
	format, wide, narrow := choice.uint8(0), 4, 2
	switch format {
	case byGlyph:
		return choice.uint8(1 + int(id))
	case byRange:
		wide, narrow = 2, 1
	}
	ranges, size := choice.from(1+wide), wide+narrow
	after := sort.Search(choice.uint(1, wide), func(i int) bool { return ranges.uint(i*size, wide) > int(id) })
	return ranges.uint(max(after-1, 0)*size+wide, narrow)
}

// standardCodes are the codes in Adobe's standard encoding, in the order of their names among the standard strings.
var standardCodes = [][2]int{
	{32, 126}, {161, 175}, {177, 180}, {182, 189}, {191, 191}, {193, 200}, {202, 203},
	{205, 208}, {225, 225}, {227, 227}, {232, 235}, {241, 241}, {245, 245}, {248, 251},
}

// standardGlyph returns the glyph for a code in the standard encoding, or 0.
func (c *cff) standardGlyph(code int) glyphID {
	name := 1
	for _, codes := range standardCodes {
		if codes[0] <= code && code <= codes[1] {
			return c.glyphNamed(name + code - codes[0])
		}
		name += codes[1] - codes[0] + 1
	}
	return 0
}

// glyphNamed returns the glyph whose name is a standard string, or 0.
func (c *cff) glyphNamed(name int) glyphID {
	if c.top.last(keyCharset) == 0 {
		return glyphID(name)
	}
	// The names come in runs. The format is the size of the field that says how many follow a run's first.
	charset := c.data.from(c.top.last(keyCharset))
	size := charset.uint8(0)
	for id, runs := 1, charset.from(1); id < c.programs.count && len(runs) > 0; runs = runs.from(2 + size) {
		first, more := runs.uint16(0), runs.uint(2, size)
		if first <= name && name <= first+more {
			return glyphID(id + name - first)
		}
		id += 1 + more
	}
	return 0
}

// An index is a list of byte strings.
type index struct {
	count, offsetSize int
	offsets, content  table
}

func (c *cff) readIndex(data table) (_ index, rest table) {
	countSize := 2
	if c.second {
		countSize = 4
	}
	x := index{count: data.uint(0, countSize), offsetSize: data.uint8(countSize), offsets: data.from(countSize + 1)}
	if x.count == 0 {
		return x, data.from(countSize)
	}
	x.content = x.offsets.from((x.count + 1) * x.offsetSize)
	return x, x.content.from(x.start(x.count))
}

func (x index) start(i int) int { return x.offsets.uint(i*x.offsetSize, x.offsetSize) - 1 }

// item returns nil if there is no such item.
func (x index) item(i int) table {
	if i < 0 || i >= x.count || x.start(i) < 0 || x.start(i) > x.start(i+1) || x.start(i+1) > len(x.content) {
		return nil
	}
	return x.content[x.start(i):x.start(i+1)]
}

// A dict holds the numbers of each key.
type dict map[int][]float64

// escaped is added to the code of an operator or a key that takes two bytes.
const escaped = 1200

func codeOf(op ps.Operator) int {
	if op.IsEscaped {
		return escaped + int(op.Operator)
	}
	return int(op.Operator)
}

func readDict(data table) (dict, error) {
	d := dict{}
	return d, new(ps.Machine).Run(data, nil, nil, d)
}

func (dict) Context() ps.Context { return ps.TopDict }

func (d dict) Apply(m *ps.Machine, op ps.Operator) error {
	d[codeOf(op)] = append([]float64(nil), m.ArgStack.Vals[:m.ArgStack.Top]...)
	m.ArgStack.Clear()
	return nil
}

// last returns a key's last number, or 0.
func (d dict) last(key int) int {
	if numbers := d[key]; len(numbers) > 0 {
		return int(numbers[len(numbers)-1])
	}
	return 0
}
