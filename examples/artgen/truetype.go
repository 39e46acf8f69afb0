package main

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
	"unicode/utf16"
)

// unit is the side of a pixel in the font's own units.
const unit = 128

const (
	widest     = 8 * unit // no advance is larger
	mostBoxes  = 48       // nor has any glyph more outlines
	familyName = "Burrow"
)

// words encodes numbers of 16 bits, of which most tables are made.
func words(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(v))
	}
	return data
}

func long(v int) []byte { return words(v>>16, v) }

// trueType returns a font in which each pixel of a picture is a square.
func trueType(pictures map[rune]*canvas) []byte {
	characters := slices.Sorted(maps.Keys(pictures))
	// The first glyph, which is blank, stands for any other character.
	var glyf, groups []byte
	loca, hmtx := words(0, 0), words(4*unit, 0)
	for i, character := range characters {
		outlines, left := glyphOf(pictures[character])
		glyf = append(glyf, outlines...)
		loca = append(loca, words(len(glyf)/2)...)
		hmtx = append(hmtx, words((pictures[character].w+1)*unit, left)...)
		groups = slices.Concat(groups, long(int(character)), long(int(character)), long(i+1))
	}
	count, top, bottom := len(characters)+1, ascent*unit, -descent*unit
	return fileOf(map[string][]byte{
		"cmap": slices.Concat(words(0, 1, 3, 10), long(12), words(12, 0), long(16+len(groups)), long(0), long(len(characters)), groups),
		"glyf": glyf,
		"head": slices.Concat(words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, fontSize*unit), make([]byte, 16), words(0, bottom, widest, top, 0, fontSize, 2, 0, 0)),
		"hhea": words(1, 0, top, bottom, 0, widest, 0, 0, widest, 1, 0, 0, 0, 0, 0, 0, 0, count),
		"hmtx": hmtx,
		"loca": loca,
		"maxp": words(1, 0, count, 4*mostBoxes, mostBoxes, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0),
		"name": nameTable(),
		"post": slices.Concat(words(3, 0), make([]byte, 28)),
	})
}

// glyphOf returns an outline for each run of pixels in a row, and where the leftmost begins.
func glyphOf(c *canvas) (data []byte, left int) {
	var xs, ys, ends []int
	for y := range c.h {
		for x := 0; x < c.w; x++ {
			first := x
			for c.at(x, y) != blank {
				x++
			}
			if top := (ascent - y) * unit; x > first {
				xs = append(xs, first*unit, first*unit, x*unit, x*unit)
				ys = append(ys, top-unit, top, top, top-unit)
				ends = append(ends, len(xs)-1)
			}
		}
	}
	if len(ends) == 0 {
		return nil, 0
	}
	const onCurve = 1
	header := words(len(ends), slices.Min(xs), slices.Min(ys), slices.Max(xs), slices.Max(ys))
	return slices.Concat(header, words(ends...), words(0), slices.Repeat([]byte{onCurve}, len(xs)), steps(xs), steps(ys)), slices.Min(xs)
}

// steps encodes each value as its difference from the one before.
func steps(values []int) (data []byte) {
	previous := 0
	for _, v := range values {
		data = append(data, words(v-previous)...)
		previous = v
	}
	return data
}

func nameTable() []byte {
	var records, text []byte
	names := []string{familyName, "Regular", familyName, familyName, "Version 1.0", familyName}
	for i, name := range names {
		const windows, unicode, english = 3, 1, 0x409
		records = append(records, words(windows, unicode, english, i+1, 2*len(name), len(text))...)
		for _, code := range utf16.Encode([]rune(name)) {
			text = binary.BigEndian.AppendUint16(text, code)
		}
	}
	return slices.Concat(words(0, len(names), 6+len(records)), records, text)
}

// fileOf puts tables behind their directory.
func fileOf(tables map[string][]byte) []byte {
	const entrySize = 16
	depth := bits.Len(uint(len(tables))) - 1
	file := words(1, 0, len(tables), entrySize<<depth, depth, entrySize*len(tables)-entrySize<<depth)
	start, head := len(file)+entrySize*len(tables), 0
	var body []byte
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		padded := slices.Concat(tables[tag], make([]byte, -len(tables[tag])&3))
		if tag == "head" {
			head = start + len(body)
		}
		file = slices.Concat(file, []byte(tag), long(checksum(padded)), long(start+len(body)), long(len(tables[tag])))
		body = append(body, padded...)
	}
	file = append(file, body...)
	const wholeSum = 0xb1b0afba // which a field of the head makes every file have
	binary.BigEndian.PutUint32(file[head+8:], wholeSum-uint32(checksum(file)))
	return file
}

func checksum(data []byte) int {
	var sum uint32
	for word := range slices.Chunk(data, 4) {
		sum += binary.BigEndian.Uint32(word)
	}
	return int(sum)
}
