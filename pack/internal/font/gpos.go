package font

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/go-text/typesetting/font/opentype/tables"
)

// readPositioning returns the rows that a GPOS table has for some glyphs, or nil if the table does no kerning.
// Like a text shaper, it passes over what is damaged.
//
// A bitmap font has one list for all scripts, so a pair gets its amount from the first script that kerns it.
func readPositioning(gpos table, glyphs []glyphID) func(first glyphID) row {
	scripts := kerningLookups(gpos)
	if len(scripts) == 0 {
		return nil
	}
	lookups := map[uint16]lookup{}
	for _, index := range slices.Concat(scripts...) {
		if _, read := lookups[index]; !read {
			lookups[index] = readLookup(gpos.follow(8).follow(2+2*int(index)), glyphs)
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
func kerningLookups(gpos table) [][]uint16 {
	layout, _, err := tables.ParseLayout(gpos)
	if err != nil {
		return nil
	}
	var sets [][]uint16
	for i, script := range layout.ScriptList.Scripts {
		if script.DefaultLangSys == nil {
			continue
		}
		var set []uint16
		for _, feature := range script.DefaultLangSys.FeatureIndices {
			if int(feature) < len(layout.FeatureList.Records) && layout.FeatureList.Records[feature].Tag.String() == "kern" {
				set = append(set, layout.FeatureList.Features[feature].LookupListIndices...)
			}
		}
		slices.Sort(set)
		if set = slices.Compact(set); len(set) == 0 {
			continue
		}
		known := slices.IndexFunc(sets, func(s []uint16) bool { return slices.Equal(s, set) })
		if known < 0 {
			known, sets = len(sets), append(sets, set)
		}
		if layout.ScriptList.Records[i].Tag.String() == "latn" {
			sets[0], sets[known] = sets[known], sets[0]
		}
	}
	return sets
}

// A lookup is a list of subtables, of which the first that knows a pair decides it.
type lookup []*pairTable

// A pairTable is a subtable of pair adjustments. The library can search one for a pair, but not list its pairs.
type pairTable struct {
	data     table
	coverage tables.Coverage
	formats  [2]valueFormat

	// Only a table of classes has these.
	firstClasses tables.ClassDef
	seconds      func() [][]glyphID // by class
}

func readLookup(data table, glyphs []glyphID) lookup {
	const pairAdjustment, extension = 2, 9
	var l lookup
	for i := range data.uint16(4) {
		kind, subtable := data.uint16(0), data.follow(6+2*i)
		if kind == extension {
			kind, subtable = subtable.uint16(2), subtable.from(subtable.uint32(4))
		}
		if kind != pairAdjustment {
			continue
		}
		if t := readPairTable(subtable, glyphs); t != nil {
			l = append(l, t)
		}
	}
	return l
}

func readPairTable(data table, glyphs []glyphID) *pairTable {
	const ofGlyphs, ofClasses = 1, 2
	coverage, _, err := tables.ParseCoverage(data.follow(2))
	if err != nil {
		return nil
	}
	t := &pairTable{data: data, coverage: coverage, formats: [2]valueFormat{valueFormat(data.uint16(4)), valueFormat(data.uint16(6))}}
	switch data.uint16(0) {
	case ofGlyphs:
		return t
	case ofClasses:
		t.firstClasses = readClasses(data, 8)
		t.seconds = sync.OnceValue(func() [][]glyphID {
			classes, members := readClasses(data, 10), make([][]glyphID, data.uint16(14))
			for _, id := range glyphs {
				if class, _ := classes.Class(id); int(class) < len(members) {
					members[class] = append(members[class], id)
				}
			}
			return members
		})
		return t
	}
	return nil
}

// readClasses follows an offset to a table of classes. Without one, every glyph is in class 0.
func readClasses(data table, offset int) tables.ClassDef {
	classes, _, err := tables.ParseClassDef(data.follow(offset))
	if err != nil || data.uint16(offset) == 0 {
		return tables.ClassDef1{}
	}
	return classes
}

func (l lookup) row(first glyphID) row {
	var r row
	for _, t := range l {
		index, covered := t.coverage.Index(first)
		if !covered {
			continue
		}
		if r == nil {
			r = row{}
		}
		if t.firstClasses != nil {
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
		r.decide(glyphID(record.uint16(0)), t.amount(record.from(2)))
	}
}

func (t *pairTable) addClasses(r row, first glyphID) {
	class, _ := t.firstClasses.Class(first)
	if int(class) >= t.data.uint16(12) {
		return
	}
	seconds := t.seconds()
	for i, members := range seconds {
		if amount := t.amount(t.data.from(16 + (int(class)*len(seconds)+i)*t.valuesSize())); amount != 0 {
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
func (t *pairTable) amount(values table) int {
	first, second := t.formats[0], t.formats[1]
	return first.read(values, xAdvance) - first.read(values, xPlacement) + second.read(values.from(first.size()), xPlacement)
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
