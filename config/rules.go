package config

import (
	"slices"
	"strconv"

	"github.com/packrat-build/packrat/internal/spec"
)

// spriteChange is what a sprite rule sets; nil leaves a setting as it was. Its fields are
// exported so that all of them reach the fingerprint.
type spriteChange struct {
	Trim, Rotate  *bool
	Crop          bool // counts only beside Trim
	Extrude, Turn *int
	Split         *string
	Pivot         *spec.Pivot
	NineSlice     *spec.NineSlice
	Grid          *spec.Grid
	Layers        []string
}

type spriteRule struct {
	spriteChange
	match []*glob
	keys  []string
	lines map[string]int
}

func (c *spriteChange) apply(to *spec.SpriteOptions) {
	if c.Trim != nil {
		to.Trim = switchFor(*c.Trim, spec.On)
		to.Crop = switchFor(c.Crop, spec.On)
	}
	if c.Rotate != nil {
		to.Rotate = switchFor(*c.Rotate, spec.On)
	}
	if c.Extrude != nil {
		to.Extrude = *c.Extrude
	}
	if c.Turn != nil {
		to.Turn = *c.Turn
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

func switchFor(on bool, state spec.Switch) spec.Switch {
	if on {
		return state
	}
	return spec.Off
}

// needs reports a table that lacks key, unless a misspelling of it has been reported already.
func (d *decoder) needs(table *value, key, message string) {
	if table.byKey[key] == nil && !misspelt(table, key) {
		d.failAt(table.line, "%s", message)
	}
}

func misspelt(table *value, keys ...string) bool {
	for _, item := range table.items {
		if findKey(item.key) == nil && closest(item.key, keys) != "" {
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

func (d *decoder) spriteRule(table *value, b *block) {
	r := &spriteRule{lines: map[string]int{}}
	if !d.table(table, "in a sprite rule", fields{
		"match":      func(v *value) { d.some(v); r.match = d.globs(v) },
		"trim":       func(v *value) { d.trim(v, &r.Trim, &r.Crop) },
		"turn":       func(v *value) { r.Turn = new(d.turn(v)) },
		"split":      func(v *value) { r.Split = new(d.split(v)) },
		"rotate":     func(v *value) { d.optional(v, &r.Rotate) },
		"extrude":    func(v *value) { r.Extrude = new(int); d.integer(v, r.Extrude, 0, maxGap) },
		"pivot":      func(v *value) { r.Pivot = d.pivot(v) },
		"nine_slice": func(v *value) { r.NineSlice = d.nineSlice(v) },
		"grid":       func(v *value) { r.Grid = d.grid(v) },
		"layers": func(v *value) {
			r.Layers = []string{}
			for _, item := range v.list() {
				r.Layers = append(r.Layers, d.nameGlob(item))
			}
		},
	}) {
		return
	}
	for _, item := range table.items {
		r.lines[item.key] = item.line
		if item.key != "match" {
			r.keys = append(r.keys, item.key)
		}
	}
	d.needs(table, "match", `a sprite rule needs match, such as match = "ui/*.png"`)
	if r.keys == nil {
		d.failAt(table.line, "this sprite rule sets nothing; add trim, rotate, extrude, pivot, nine_slice, grid, layers, split or turn")
	}
	if r.Grid != nil && r.Split != nil && *r.Split == spec.SplitSlices {
		d.failAt(r.lines["split"], `split = "slices" and grid both say where the frames lie; keep one`)
	}
	b.rules = append(b.rules, r)
}

// turn also takes a turn to the left, as a negative number.
func (d *decoder) turn(v *value) int {
	degrees, err := strconv.Atoi(v.word())
	if err != nil || degrees%90 != 0 || degrees <= -360 || degrees >= 360 {
		d.fail(v, "must be 90, 180 or 270 degrees clockwise, or 0, not %s", v)
		return 0
	}
	return (degrees + 360) % 360
}

// split also takes "none", which undoes an earlier rule.
func (d *decoder) split(v *value) string {
	var word string
	d.choice(v, &word, spec.SplitLayers, spec.SplitSlices, "none")
	if word == "none" {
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
		// A pivot may lie outside its sprite, but one far outside was meant in pixels.
		if !new(decoder).number(items[i], to, -2, 3) {
			d.fail(v, "is in fractions of the sprite's size, such as [0.5, 1], so each part must be from -2 to 3, not %s", items[i])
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

func (d *decoder) grid(table *value) *spec.Grid {
	var g spec.Grid
	before := len(d.problems)
	within := func(to *int, low, high int) func(*value) {
		return func(v *value) { d.integer(v, to, low, high) }
	}
	d.table(table, "in grid", fields{
		"frame_width": within(&g.FrameWidth, 1, spec.MaxSide), "frame_height": within(&g.FrameHeight, 1, spec.MaxSide),
		"columns": within(&g.Columns, 1, spec.MaxSide), "rows": within(&g.Rows, 1, spec.MaxSide),
		"margin": within(&g.Margin, 0, spec.MaxSide), "spacing": within(&g.Spacing, 0, spec.MaxSide),
		"count": within(&g.Count, 1, spec.MaxFileFrames),
	})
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

func (d *decoder) animationRule(table *value, b *block) {
	r := spec.AnimationRule{Line: table.line}
	var matches []string
	if !d.table(table, "in an animation rule", fields{
		"match": func(v *value) {
			for _, item := range d.some(v) {
				matches = append(matches, d.nameGlob(item))
			}
		},
		"name": func(v *value) { r.Name = d.frameName(v) },
		"frames": func(v *value) {
			for _, item := range d.some(v) {
				r.Frames = append(r.Frames, d.frameName(item))
			}
		},
		"source": func(v *value) { r.Source = d.frameName(v) },
		"fps":    func(v *value) { d.number(v, &r.FPS, 0.001, 1000) },
		"loop":   func(v *value) { d.optional(v, &r.Loop) },
		"next":   func(v *value) { r.Next = d.frameName(v) },
	}) {
		return
	}
	has := func(key string) bool { return table.byKey[key] != nil }
	switch {
	case has("match") && (has("name") || has("frames") || has("source")):
		d.failAt(table.line, "an animation rule takes match, to change animations, or name and frames, to define one; not both")
	case has("match") && len(table.items) == 1:
		d.failAt(table.line, "this animation rule sets nothing; add fps, loop or next")
	case has("name"):
		d.needs(table, "frames", "an animation rule with name needs frames; to change an animation that exists, write match in place of name")
	case has("frames"):
		d.needs(table, "name", "an animation rule with frames needs a name")
	default:
		d.needs(table, "match", "an animation rule needs match, or name and frames")
	}
	if r.Name != "" {
		b.AnimationRules = append(b.AnimationRules, r)
		return
	}
	for _, r.Match = range matches {
		b.AnimationRules = append(b.AnimationRules, r)
	}
}

// template is a user's format, with what it says it can express.
type template struct {
	spec.Template
	trim     bool
	rotation spec.Rotation
	line     int
}

var rotations = []string{spec.NoRotation: "none", spec.Clockwise: "clockwise", spec.CounterClockwise: "counter-clockwise"}

func (d *decoder) template(table *value, b *block) {
	t := template{trim: true, line: table.line}
	rotation := rotations[spec.NoRotation]
	if !d.table(table, "in a template", fields{
		"source": func(v *value) {
			if d.path(v, &t.Source) {
				t.Source = relative(d.dir, absolute(d.dir, t.Source))
			}
		},
		"file":     func(v *value) { d.manifestName(v, &t.File) },
		"per_page": func(v *value) { d.boolean(v, &t.PerPage) },
		"trim":     func(v *value) { d.boolean(v, &t.trim) },
		"rotate":   func(v *value) { d.choice(v, &rotation, rotations...) },
	}) {
		return
	}
	t.rotation = spec.Rotation(slices.Index(rotations, rotation))
	d.needs(table, "source", "a template needs source, the path of its text/template file")
	d.needs(table, "file", "a template needs file, the name of what it writes")
	b.templates = append(b.templates, t)
}
