package font

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-text/typesetting/font/opentype/tables"
)

// Pair says how many pixels to add to the advance of First when Second follows it.
type Pair struct {
	First, Second rune
	Amount        int
}

// A row holds the kerning of the glyphs that may follow one glyph, in the font's units.
type row map[glyphID]int

// Kerning returns the pairs among chars whose amount is not zero, sorted. Its cost grows with the number of
// characters and of pairs that the font has for them.
func (f *Font) Kerning(chars []rune, size float64) []Pair {
	chars = slices.Compact(slices.Sorted(slices.Values(chars)))
	charsOf := map[glyphID][]rune{}
	for _, r := range chars {
		if id := f.glyph(r); id != 0 {
			charsOf[id] = append(charsOf[id], r)
		}
	}
	rowOf := readPositioning(f.tables["GPOS"], slices.Collect(maps.Keys(charsOf)), f.instance)
	if rowOf == nil {
		rowOf = readKernTable(f.tables["kern"])
	}
	var pairs []Pair
	for _, first := range chars {
		if !f.Has(first) {
			continue
		}
		begun := len(pairs)
		for id, units := range rowOf(f.glyph(first)) {
			if amount := f.pixels(units, size); amount != 0 {
				for _, second := range charsOf[id] {
					pairs = append(pairs, Pair{first, second, amount})
				}
			}
		}
		slices.SortFunc(pairs[begun:], func(p, q Pair) int { return cmp.Compare(p.Second, q.Second) })
	}
	return pairs
}

// readKernTable reads the lists of pairs in the older of the two tables that hold kerning.
func readKernTable(data table) func(first glyphID) row {
	rows := map[glyphID]row{}
	kern, _, _ := tables.ParseKern(data)
	for _, subtable := range kern.Tables {
		if subtable == nil || !movesAlongLine(subtable) {
			continue
		}
		list, _ := subtable.Data().(tables.KernData0)
		for _, pair := range list.Pairs {
			if rows[pair.Left] == nil {
				rows[pair.Left] = row{}
			}
			rows[pair.Left][pair.Right] += int(pair.Value)
		}
	}
	return func(first glyphID) row { return rows[first] }
}

func movesAlongLine(subtable tables.KernSubtable) bool {
	switch header := subtable.(type) {
	case tables.OTKernSubtableHeader:
		const horizontal, minimum, crossStream = 1, 2, 4
		return header.Coverage&(horizontal|minimum|crossStream) == horizontal
	case tables.AATKernSubtableHeader:
		const vertical, crossStream, variation = 0x80, 0x40, 0x20
		return header.Coverage&(vertical|crossStream|variation) == 0
	}
	return false
}
