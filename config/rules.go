package config

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/packrat-build/packrat/internal/spec"
)

// spriteChange is what a sprite rule sets; nil leaves a setting as it was. Its fields are
// exported so that all of them reach the fingerprint.
type spriteChange struct {
	Trim                *spec.TrimMode
	Rotate              *bool
	Extrude, Turn       *int
	Scale, Density      *float64
	Split, Filter, Wrap *string
	Numbered            *bool
	Pivot               *spec.Pivot
	NineSlice           *spec.NineSlice
	Grid                *spec.Grid
	Layers              []string
}

type spriteRule struct {
	spriteChange
	match []*glob
	keys  []string
	lines map[string]int
}

func (c *spriteChange) apply(to *spec.SpriteOptions) {
	if c.Trim != nil {
		to.Trim, to.TrimByRule = *c.Trim, true
	}
	if c.Rotate != nil {
		to.Rotate, to.RotateByRule = *c.Rotate, true
	}
	if c.Extrude != nil {
		to.Extrude, to.Ring = *c.Extrude, false
	}
	if filter, wrap := to.Sampling.Values(); c.Filter != nil || c.Wrap != nil {
		to.Sampling = spec.NewSampling(*cmp.Or(c.Filter, &filter), *cmp.Or(c.Wrap, &wrap))
	}
	if c.Scale != nil {
		to.Scale = *c.Scale
	}
	if c.Density != nil {
		to.Density = *c.Density
	}
	if c.Turn != nil {
		to.Turn = *c.Turn
	}
	if c.Numbered != nil {
		to.Numbered = *c.Numbered
	}
	if c.Split != nil {
		to.Split = *c.Split
	}
	if c.Pivot != nil {
		to.Pivot = c.Pivot
	}
	if c.NineSlice != nil {
		to.NineSlice = c.NineSlice
	}
	if c.Grid != nil {
		to.Grid = c.Grid
	}
	if len(c.Layers) > 0 {
		to.Layers = c.Layers
	} else if c.Layers != nil {
		to.Layers = nil
	}
}

// needs reports a table that lacks key, unless a misspelling of it has been reported already.
func (d *decoder) needs(table *value, key, message string) {
	if table.byKey[key] == nil && !misspelt(table, key) {
		d.failAt(table.line, "%s", message)
	}
}

func misspelt(table *value, keys ...string) bool {
	for _, item := range table.items {
		if atlasKeys.find(item.key) == nil && closest(item.key, keys) != "" {
			return true
		}
	}
	return false
}

// some returns the items of a list that must not be empty.
func (d *decoder) some(v *value) []*value {
	if len(v.list()) == 0 {
		d.fail(v, "is empty; list at least one")
	}
	return v.list()
}

// A pivot may lie outside its sprite, but one far outside was meant in pixels.
const (
	minPivot = -2
	maxPivot = 3
)

const noSplit = "none"

var (
	splits     = []string{spec.SplitLayers, spec.SplitSlices, noSplit}
	turnAngles = []any{90, 180, 270, 0, -90, -180, -270}
	sliceEdge  = wholeNumber(0, spec.MaxSide)
)

var spriteKeys = keyTable[spriteRule]{
	newKey("match", "globs of the files to change, relative to the root", someGlobs, (*decoder).spriteMatch).
		required(`a sprite rule needs match, such as match = "ui/*.png"`),
	newKey("trim", `cut off transparent edges; "crop" also forgets the untrimmed size`, onOffOr(trimCrop),
		func(d *decoder, v *value, r *spriteRule) { r.Trim = new(d.trim(v)) }),
	newKey("rotate", "turn these sprites where that packs tighter", onOrOff,
		func(d *decoder, v *value, r *spriteRule) { d.optional(v, &r.Rotate) }),
	// The default is the atlas's, so the field is made only when the key is read.
	intKey("extrude", "times to repeat each sprite's edge pixels", 0, maxGap, func(r *spriteRule) *int {
		r.Extrude = new(int)
		return r.Extrude
	}).withDefault(nil),
	newKey("pivot", "the point [x, y] that a sprite is placed by, in fractions of its size; [0.5, 1] is the bottom centre",
		listOf(anyNumber(minPivot, maxPivot), 2, 2), func(d *decoder, v *value, r *spriteRule) { r.Pivot = d.pivot(v) }),
	newKey("nine_slice", "the edges that do not stretch, in pixels, as [left, top, right, bottom] or one number for all four",
		either(sliceEdge, listOf(sliceEdge, 4, 4), listOf(sliceEdge, 1, 1)),
		func(d *decoder, v *value, r *spriteRule) { r.NineSlice = d.nineSlice(v) }),
	newKey("grid", "cut the picture into frames of equal size", defined("grid"),
		func(d *decoder, v *value, r *spriteRule) { r.Grid = d.grid(v) }),
	newKey("layers", "globs of the Aseprite layers to draw; by default, the visible ones", anyGlobs, (*decoder).layers),
	newKey("split", "make one sprite of each layer or each slice of an Aseprite file", oneWord(splits...),
		func(d *decoder, v *value, r *spriteRule) { r.Split = new(d.split(v)) }),
	numberKey("scale", "resizes these sprites; the game sees them at that size", minScale, maxScale, func(r *spriteRule, n float64) { r.Scale = &n }),
	numberKey("density", "the density of these files, whatever their names or sheets state", spec.MinDensity, spec.MaxDensity,
		func(r *spriteRule, n float64) { r.Density = &n }),
	newKey("filter", "for libGDX, how these sprites are sampled; they get pages of their own", oneWord(filters...),
		func(d *decoder, v *value, r *spriteRule) { r.Filter = d.oneOf(v, filters) }),
	newKey("wrap", "for libGDX, the axes on which the pages of these sprites repeat; they get pages of their own", oneWord(wraps...),
		func(d *decoder, v *value, r *spriteRule) { r.Wrap = d.oneOf(v, wraps) }),
	newKey("turn", "degrees to turn the source clockwise; the game sees it turned", shape{Enum: turnAngles},
		func(d *decoder, v *value, r *spriteRule) { r.Turn = new(d.turn(v)) }),
	newKey("numbered", "number a file's frames even if it has only one, so that its keys stay when it gains more", onOrOff,
		func(d *decoder, v *value, r *spriteRule) { d.optional(v, &r.Numbered) }),
}

var filters = []string{spec.FilterNearest, spec.FilterLinear}

func (d *decoder) oneOf(v *value, words []string) *string {
	word := new(string)
	d.choice(v, word, words...)
	return word
}

func (d *decoder) spriteMatch(v *value, r *spriteRule) {
	d.some(v)
	r.match = d.globs(v)
}

func (d *decoder) layers(v *value, r *spriteRule) {
	r.Layers = []string{}
	for _, item := range v.list() {
		r.Layers = append(r.Layers, d.nameGlob(item))
	}
}

func (d *decoder) spriteRule(table *value, b *block) {
	r := &spriteRule{lines: map[string]int{}}
	if !spriteKeys.read(d, table, "in a sprite rule", r) {
		return
	}
	for _, item := range table.items {
		r.lines[item.key] = item.line
		if item.key != "match" {
			r.keys = append(r.keys, item.key)
		}
	}
	if r.keys == nil {
		d.failAt(table.line, "this sprite rule sets nothing; add trim, rotate, extrude, pivot, nine_slice, grid, layers, split, scale or turn")
	}
	if r.Grid != nil && r.Split != nil && *r.Split == spec.SplitSlices {
		d.failAt(r.lines["split"], `split = "slices" and grid both say where the frames lie; keep one`)
	}
	b.rules = append(b.rules, r)
}

// turn also takes a turn to the left, as a negative number.
func (d *decoder) turn(v *value) int {
	degrees, err := strconv.Atoi(v.word())
	if err != nil || !slices.Contains(turnAngles, any(degrees)) {
		d.fail(v, "must be 90, 180 or 270 degrees clockwise, or 0, not %s", v)
		return 0
	}
	return (degrees + 360) % 360
}

// split also takes "none", which undoes an earlier rule.
func (d *decoder) split(v *value) string {
	var word string
	d.choice(v, &word, splits...)
	if word == noSplit {
		return ""
	}
	return word
}

func (d *decoder) pivot(v *value) *spec.Pivot {
	items := v.list()
	if len(items) != 2 {
		d.fail(v, "must be [x, y] in fractions of the sprite's size, such as [0.5, 1], not %s", v)
		return nil
	}
	var p spec.Pivot
	for i, to := range []*float64{&p.X, &p.Y} {
		if !new(decoder).number(items[i], to, minPivot, maxPivot) {
			d.fail(v, "is in fractions of the sprite's size, such as [0.5, 1], so each part must be from %d to %d, not %s", minPivot, maxPivot, items[i])
		}
	}
	return &p
}

func (d *decoder) nineSlice(v *value) *spec.NineSlice {
	items := v.list()
	if len(items) != 1 && len(items) != 4 {
		d.fail(v, "must be [left, top, right, bottom], or one number for all four, not %s", v)
		return nil
	}
	var n spec.NineSlice
	for i, to := range []*int{&n.Left, &n.Top, &n.Right, &n.Bottom} {
		d.integer(items[i%len(items)], to, 0, spec.MaxSide)
	}
	return &n
}

var gridKeys = keyTable[spec.Grid]{
	intKey("frame_width", "the width of a cell, in pixels", 1, spec.MaxSide, func(g *spec.Grid) *int { return &g.FrameWidth }),
	intKey("frame_height", "the height of a cell, in pixels", 1, spec.MaxSide, func(g *spec.Grid) *int { return &g.FrameHeight }),
	intKey("columns", "the number of cells across", 1, spec.MaxSide, func(g *spec.Grid) *int { return &g.Columns }),
	intKey("rows", "the number of cells down", 1, spec.MaxSide, func(g *spec.Grid) *int { return &g.Rows }),
	intKey("margin", "pixels around the grid", 0, spec.MaxSide, func(g *spec.Grid) *int { return &g.Margin }),
	intKey("spacing", "pixels between cells", 0, spec.MaxSide, func(g *spec.Grid) *int { return &g.Spacing }),
	intKey("count", "the number of frames, if the last row is not full", 1, spec.MaxFileFrames, func(g *spec.Grid) *int { return &g.Count }),
}

func (d *decoder) grid(table *value) *spec.Grid {
	var g spec.Grid
	before := len(d.problems)
	gridKeys.read(d, table, "in grid", &g)
	if len(d.problems) > before {
		return nil
	}
	if g.FrameWidth == 0 && g.Columns == 0 {
		d.fail(table, "needs frame_width or columns")
	}
	if g.FrameHeight == 0 && g.Rows == 0 {
		d.fail(table, "needs frame_height or rows")
	}
	switch cells := g.Columns * g.Rows; {
	case cells > 0 && g.Count > cells:
		d.fail(table, "has count = %d, but only %d cells; lower count", g.Count, cells)
	case g.Count == 0 && cells > spec.MaxFileFrames:
		d.fail(table, "has %d cells, and the limit is %d frames a file; split the sheet", cells, spec.MaxFileFrames)
	}
	return &g
}
