package config

import "github.com/packrat-build/packrat/internal/spec"

// animationRule is a rule as it is written. Each of its globs becomes a rule of its own.
type animationRule struct {
	spec.AnimationRule
	matches []string
}

var animationKeys = keyTable[animationRule]{
	newKey("match", "globs on the names of the animations to change", someGlobs, (*decoder).animationMatch),
	newKey("name", "in place of match, the name of a new animation", textOrIndex,
		func(d *decoder, v *value, r *animationRule) { r.Name = d.frameName(v) }),
	newKey("frames", `the frames of the new animation, as keys, or as numbers and ranges such as "0-3"`,
		oneOrList(textOrIndex, 1, unbounded), (*decoder).animationFrames),
	newKey("source", "the name or path of the file in which those numbers count", textOrIndex,
		func(d *decoder, v *value, r *animationRule) { r.Source = d.frameName(v) }),
	numberKey("fps", "frames a second", 0.001, 1000, func(r *animationRule, fps float64) { r.FPS = fps }),
	newKey("loop", "start again after the last frame", onOrOff,
		func(d *decoder, v *value, r *animationRule) { d.optional(v, &r.Loop) }),
	newKey("next", "the animation that follows this one, if it does not loop", textOrIndex,
		func(d *decoder, v *value, r *animationRule) { r.Next = d.frameName(v) }),
}

func (d *decoder) animationMatch(v *value, r *animationRule) {
	for _, item := range d.some(v) {
		r.matches = append(r.matches, d.nameGlob(item))
	}
}

func (d *decoder) animationFrames(v *value, r *animationRule) {
	for _, item := range d.some(v) {
		r.Frames = append(r.Frames, d.frameName(item))
	}
}

func (d *decoder) animationRule(table *value, b *block) {
	var r animationRule
	r.Line = table.line
	if !animationKeys.read(d, table, "in an animation rule", &r) {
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
		b.AnimationRules = append(b.AnimationRules, r.AnimationRule)
		return
	}
	for _, match := range r.matches {
		r.Match = match
		b.AnimationRules = append(b.AnimationRules, r.AnimationRule)
	}
}
