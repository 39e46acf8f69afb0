package font

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// The library does not read GPOS here. It can search a list of pairs but not list it, which takes 2.3 s for 20,000
// characters of WenQuanYi Micro Hei. And for one damaged offset it has taken gigabytes.

// These are far above what fonts have, and bound the work on a damaged one.
const (
	maxListed    = 256 // scripts, a script's features, or a feature's lookups
	maxSubtables = 4096
)

// readPositioning returns the rows that a GPOS table has for some glyphs, or nil if the table does no kerning.
// Like a text shaper, it passes over what is damaged.
//
// A bitmap font has one list for all scripts, so a pair gets its amount from the first script that kerns it.
func readPositioning(gpos table, glyphs []glyphID, in *instance) func(first glyphID) row {
	scripts := kerningLookups(gpos)
	if len(scripts) == 0 {
		return nil
	}
	lookups, allowance := map[int]lookup{}, maxSubtables
	for _, index := range slices.Concat(scripts...) {
		if _, read := lookups[index]; !read {
			lookups[index] = readLookup(gpos.follow(8).follow(2+2*index), glyphs, in, allowance)
			allowance -= len(lookups[index])
		}
	}
	return func(first glyphID) row {
		var all row
		for _, script := range scripts {
			var sum row
			for _, index := range script {
				sum = merge(sum, lookups[index].row(first), func(a, b int) int { return a + b })
			}
			all = merge(all, sum, func(a, b int) int { return cmp.Or(a, b) })
		}
		return all
	}
}

// merge combines two rows, and may change the first.
func merge(into, from row, combine func(a, b int) int) row {
	if len(into) == 0 {
		return from
	}
	for id, units := range from {
		into[id] = combine(into[id], units)
	}
	return into
}

// kerningLookups returns each distinct set of lookups with which a script kerns, starting with Latin's.
func kerningLookups(gpos table) (sets [][]int) {
	const recordSize = 6 // a tag and an offset
	scripts, features := gpos.follow(4), gpos.follow(6)
	for i := range min(scripts.uint16(0), maxListed) {
		var set []int
		defaultLanguage := scripts.follow(6 + recordSize*i).follow(0)
		for _, feature := range listed(defaultLanguage.from(4)) {
			if features.tag(2+recordSize*feature) == "kern" {
				set = append(set, listed(features.follow(6+recordSize*feature).from(2))...)
			}
		}
		slices.Sort(set)
		if set = slices.Compact(set); len(set) == 0 {
			continue
		}
		known := slices.IndexFunc(sets, func(s []int) bool { return slices.Equal(s, set) })
		if known < 0 {
			known, sets = len(sets), append(sets, set)
		}
		if scripts.tag(2+recordSize*i) == "latn" {
			sets[0], sets[known] = sets[known], sets[0]
		}
	}
	return sets
}

// A lookup is a list of subtables, of which the first that knows a pair decides it.
type lookup []*pairTable

// A pairTable is a subtable of pair adjustments.
type pairTable struct {
	data     table
	instance *instance
	formats  [2]valueFormat
	seconds  map[int][]glyphID // by class; nil if the table lists glyphs
}

func readLookup(data table, glyphs []glyphID, in *instance, allowance int) (l lookup) {
	const (
		pairAdjustment, extension = 2, 9
		ofGlyphs, ofClasses       = 1, 2
	)
	for _, subtable := range subtablesOf(data, pairAdjustment, extension, allowance) {
		format := subtable.uint16(0)
		if format != ofGlyphs && format != ofClasses {
			continue
		}
		t := &pairTable{data: subtable, instance: in, formats: [2]valueFormat{valueFormat(subtable.uint16(4)), valueFormat(subtable.uint16(6))}}
		if format == ofClasses {
			t.seconds = map[int][]glyphID{}
			for _, id := range glyphs {
				class := classOf(subtable.follow(10), id)
				t.seconds[class] = append(t.seconds[class], id)
			}
		}
		l = append(l, t)
	}
	return l
}

// subtablesOf returns those of a lookup's first subtables that are of a kind, or are extensions that hold one.
func subtablesOf(lookup table, wanted, extension, most int) (subtables []table) {
	for i := range min(lookup.uint16(4), most) {
		kind, subtable := lookup.uint16(0), lookup.follow(6+2*i)
		if kind == extension {
			kind, subtable = subtable.uint16(2), subtable.from(subtable.uint32(4))
		}
		if kind == wanted {
			subtables = append(subtables, subtable)
		}
	}
	return subtables
}

// listed returns the numbers that follow their count.
func listed(data table) []int {
	numbers := make([]int, min(data.uint16(0), maxListed))
	for i := range numbers {
		numbers[i] = data.uint16(2 + 2*i)
	}
	return numbers
}

// coverageIndex returns a glyph's place in a coverage table.
func coverageIndex(coverage table, id glyphID) (index int, covered bool) {
	const ofGlyphs = 1
	if coverage.uint16(0) == ofGlyphs {
		return sort.Find(coverage.uint16(2), func(i int) int { return int(id) - coverage.uint16(4+2*i) })
	}
	record := rangeWith(coverage.from(4), coverage.uint16(2), 6, id)
	return record.uint16(4) + int(id) - record.uint16(0), record != nil
}

// classOf returns a glyph's class in a table of classes, which is 0 unless it says otherwise.
func classOf(classes table, id glyphID) int {
	const ofGlyphs = 1
	if classes.uint16(0) != ofGlyphs {
		return rangeWith(classes.from(4), classes.uint16(2), 6, id).uint16(4)
	}
	if i := int(id) - classes.uint16(2); i >= 0 && i < classes.uint16(4) {
		return classes.uint16(6 + 2*i)
	}
	return 0
}

func (l lookup) row(first glyphID) row {
	var r row
	for _, t := range l {
		index, covered := coverageIndex(t.data.follow(2), first)
		if !covered {
			continue
		}
		if r == nil {
			r = row{}
		}
		if t.seconds != nil {
			t.addClasses(r, first)
			break // such a table knows every pair that starts with a glyph of its own
		}
		t.addGlyphs(r, index)
	}
	return r
}

func (t *pairTable) addGlyphs(r row, index int) {
	if index >= t.data.uint16(8) {
		return
	}
	list, size := t.data.follow(10+2*index), 2+t.valuesSize()
	for i := range min(list.uint16(0), len(list)/size) {
		record := list.from(2 + i*size)
		r.decide(glyphID(record.uint16(0)), t.amount(record.from(2), list))
	}
}

func (t *pairTable) addClasses(r row, first glyphID) {
	class, rows, columns := classOf(t.data.follow(8), first), t.data.uint16(12), t.data.uint16(14)
	for column, members := range t.seconds {
		if class >= rows || column >= columns {
			continue
		}
		if amount := t.amount(t.data.from(16+(class*columns+column)*t.valuesSize()), t.data); amount != 0 {
			for _, second := range members {
				r.decide(second, amount)
			}
		}
	}
}

// decide sets an amount, unless the glyph has one.
func (r row) decide(second glyphID, amount int) {
	if _, decided := r[second]; !decided {
		r[second] = amount
	}
}

func (t *pairTable) valuesSize() int { return t.formats[0].size() + t.formats[1].size() }

// amount returns how much a pair's two value records widen the gap between its glyphs, drawn from left to right.
// Their offsets count from parent.
func (t *pairTable) amount(values, parent table) int {
	read := func(f valueFormat, record table, field valueFormat) int {
		const toDevice = 4 // from the bit of a field to that of its device table
		amount := f.read(record, field)
		if device := uint16(f.read(record, field<<toDevice)); device != 0 {
			amount += t.instance.kerningDelta(parent.from(int(device)))
		}
		return amount
	}
	first, second := t.formats[0], t.formats[1]
	return read(first, values, xAdvance) - read(first, values, xPlacement) + read(second, values.from(first.size()), xPlacement)
}

// A valueFormat has a bit for each field of a value record.
type valueFormat uint16

const (
	xPlacement valueFormat = 1
	xAdvance   valueFormat = 4
)

func (f valueFormat) size() int { return 2 * bits.OnesCount16(uint16(f)) }

func (f valueFormat) read(record table, field valueFormat) int {
	if f&field == 0 {
		return 0
	}
	return record.int16((f & (field - 1)).size())
}
