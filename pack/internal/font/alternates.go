package font

import (
	"slices"

	"github.com/go-text/typesetting/font/opentype/tables"
)

// A variable font may swap a glyph for another in a part of its range, as when a heavy dollar sign loses
// its bar. Every text shaper does so unasked.

// swap is a lookup that replaces one glyph with one other. The first subtable that knows a glyph decides.
type swap []table

// readSwaps returns those that a GSUB table requires at some coordinates, in order. Missing coordinates are 0.
func readSwaps(gsub table, coords []tables.Coord) (swaps []swap) {
	const (
		recordSize        = 6    // of a feature: its tag and an offset
		single, extension = 1, 7 // kinds of lookup
	)
	features, varied := gsub.follow(6), variedFeatures(gsub, coords)
	var indexes []int
	for i := range features.uint16(0) {
		tag := features.tag(2 + recordSize*i)
		if feature, isVaried := varied[i]; isVaried && (tag == "rvrn" || tag == "rclt") {
			indexes = append(indexes, listed(feature.from(2))...)
		} else if tag == "rvrn" {
			indexes = append(indexes, listed(features.follow(6+recordSize*i).from(2))...)
		}
	}
	slices.Sort(indexes)
	indexes = slices.Compact(indexes)
	for _, index := range indexes[:min(len(indexes), maxListed)] {
		swaps = append(swaps, subtablesOf(gsub.follow(8).follow(2+2*index), single, extension, maxListed))
	}
	return swaps
}

// variedFeatures returns, by their positions, the features that replace a table's own at some coordinates.
func variedFeatures(gsub table, coords []tables.Coord) map[int]table {
	const minorVersion, offset = 2, 10
	if gsub.uint16(minorVersion) == 0 || gsub.uint32(offset) == 0 {
		return nil
	}
	variations := gsub.from(gsub.uint32(offset))
	for i := range min(variations.uint32(4), maxSubtables) {
		conditions, replacements := variations.uint32(8+8*i), variations.from(variations.uint32(12+8*i))
		if conditions != 0 && !areMet(variations.from(conditions), coords) {
			continue
		}
		varied := map[int]table{}
		for n := range replacements.uint16(4) {
			varied[replacements.uint16(6+6*n)] = replacements.from(replacements.uint32(8 + 6*n))
		}
		return varied
	}
	return nil
}

// areMet reports whether coordinates lie within each of a set of ranges on their axes.
func areMet(conditions table, coords []tables.Coord) bool {
	const axisRange = 1
	for i := range min(conditions.uint16(0), maxListed) {
		c, at := conditions.from(conditions.uint32(2+4*i)), 0
		if axis := c.uint16(2); axis < len(coords) {
			at = int(coords[axis])
		}
		if c.uint16(0) != axisRange || at < c.int16(4) || at > c.int16(6) {
			return false
		}
	}
	return true
}

func (s swap) apply(id glyphID) glyphID {
	const byDistance = 1
	for _, subtable := range s {
		index, covered := coverageIndex(subtable.follow(2), id)
		switch {
		case !covered:
		case subtable.uint16(0) == byDistance:
			return id + glyphID(subtable.uint16(4))
		default:
			return glyphID(subtable.uint16(6 + 2*index))
		}
	}
	return id
}
