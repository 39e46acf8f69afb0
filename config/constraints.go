package config

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// settle checks the keys of an atlas against each other, and derives what follows from them.
func (d *decoder) settle(b *block) {
	if len(b.Formats) == 0 && len(b.templates)+len(b.fonts) == 0 && !b.formatsWrong {
		d.failAt(b.lineOf("formats"), "%s is empty, so nothing would describe the pages; list a format such as \"packrat\"", d.label("formats"))
	}
	d.settleFormats(b)
	d.settleFileNames(b)
	d.settleScales(b)
	d.settlePages(b)
	d.settleAlpha(b)
	d.checkPage(b)
	d.checkFonts(b)
}

func (d *decoder) listed(b *block) []spec.Format {
	return slices.DeleteFunc(slices.Clone(d.formats), func(f spec.Format) bool { return !slices.Contains(b.Formats, f.Name) })
}

// obstacle is something that stands in the way of trimming or rotation.
type obstacle struct{ what, cannot, wayOut string }

func (d *decoder) settleFormats(b *block) {
	var noTrim, noRotation []obstacle
	turns := map[spec.Rotation]string{}
	declare := func(what, key string, line int, trim bool, rotation spec.Rotation) {
		if line > 0 {
			what += fmt.Sprintf(" (line %d)", line)
		}
		if !trim {
			noTrim = append(noTrim, obstacle{what, "cannot express trimmed sprites", key})
		}
		if rotation == spec.NoRotation {
			noRotation = append(noRotation, obstacle{what, "cannot express rotated sprites", key})
		} else if turns[rotation] == "" {
			turns[rotation] = what
		}
	}
	for _, f := range d.listed(b) {
		b.WholeRuns = b.WholeRuns || f.WholeRuns
		if !f.NamesOnly {
			declare(fmt.Sprintf("format %q", f.Name), "drop that format", b.lines["formats"], f.Trim, f.Rotation)
		}
	}
	for _, t := range b.templates {
		declare(fmt.Sprintf("template %q", t.Source), "declare in the template's table that it can", t.line, t.trim, t.rotation)
	}
	if len(turns) > 1 {
		noRotation = append(noRotation, obstacle{turns[spec.Clockwise],
			fmt.Sprintf("turns sprites clockwise and %s counter-clockwise", turns[spec.CounterClockwise]), "give each an atlas of its own"})
	}
	switch {
	case noRotation != nil:
		b.Rotation = spec.NoRotation
	case turns[spec.CounterClockwise] != "" && !b.rotates():
		// Games can be shown only clockwise turns, so the daemon packs any other atlas twice.
		b.Rotation = spec.NoRotation
	case turns[spec.CounterClockwise] != "":
		b.Rotation = spec.CounterClockwise
	default:
		b.Rotation = spec.Clockwise
	}
	if b.Layout == spec.LayoutGrid {
		declare(d.setting("layout", spec.LayoutGrid), "use the packed layout", b.lines["layout"], false, spec.NoRotation)
	}

	refuse := func(asked bool, key string, line int, obstacles []obstacle) {
		if !asked || len(obstacles) == 0 {
			return
		}
		var reasons []string
		for _, o := range obstacles[:min(len(obstacles), 8)] {
			reasons = append(reasons, o.what+" "+o.cannot)
		}
		d.failAt(line, "%s, but %s; turn %s off for this atlas, or %s",
			d.setting(key, true), strings.Join(reasons, ", and "), d.label(key), obstacles[0].wayOut)
	}
	// A cropped sprite looks untrimmed to a format, so nothing stands in the way of that.
	refuse(b.trim == spec.TrimEdges, "trim", b.lines["trim"], noTrim)
	refuse(b.rotate, "rotate", b.lines["rotate"], noRotation)
	for _, rule := range b.rules {
		refuse(isSetTo(rule.Trim, spec.TrimEdges), "trim", rule.lines["trim"], noTrim)
		if cmp.Or(rule.Filter, rule.Wrap) != nil && (b.Layout == spec.LayoutGrid || !slices.ContainsFunc(b.Formats, spec.IsLibGDX)) {
			d.failAt(max(rule.lines["filter"], rule.lines["wrap"]),
				"only a libGDX atlas that is no grid can sample some sprites otherwise than the rest; give them an atlas of their own")
		}
		refuse(isSetTo(rule.Rotate, true), "rotate", rule.lines["rotate"], noRotation)
	}
	onRequest := slices.ContainsFunc(d.listed(b), func(f spec.Format) bool { return f.TrimOnRequest })
	if !b.has("trim") && !onRequest && noTrim == nil && b.treatment == nil {
		b.trim = spec.TrimEdges
	}
}

func isSetTo[T comparable](setting *T, want T) bool { return setting != nil && *setting == want }

// rotates reports whether the atlas or one of its sprite rules asks for rotation.
func (b *block) rotates() bool {
	return b.rotate || slices.ContainsFunc(b.rules, func(rule *spriteRule) bool { return isSetTo(rule.Rotate, true) })
}

// settleFileNames drops the names that [defaults] gives to formats this atlas does not write, and
// refuses any such name of its own.
func (d *decoder) settleFileNames(b *block) {
	b.fileNames = maps.Clone(b.fileNames)
	for _, f := range d.formats {
		for _, key := range slices.Sorted(maps.Keys(f.Files)) {
			r, ok := b.fileNames[key]
			if !ok || slices.Contains(b.Formats, f.Name) {
				continue
			}
			delete(b.fileNames, key)
			if !r.inherited && !b.formatsWrong {
				d.failAt(r.line, "%s names a file for %q, but %s does not list %q; add it there", d.label("filenames"), key, d.label("formats"), f.Name)
			}
		}
	}
}

func isPowerOfTwo(n int) bool { return bits.OnesCount(uint(n)) == 1 }

// checkPage refuses size rules that no page, or no sprite, could meet.
func (d *decoder) checkPage(b *block) {
	if b.PowerOfTwo && !isPowerOfTwo(b.MultipleOf) {
		d.failAt(b.lineOf("power_of_two", "multiple_of"), "no power of two is a multiple of %d; drop %s or %s",
			b.MultipleOf, d.label("power_of_two"), d.label("multiple_of"))
		return
	}
	limit := min(b.MaxWidth, b.MaxHeight)
	side := limit
	if b.PowerOfTwo {
		side = 1 << (bits.Len(uint(side)) - 1)
	}
	if side < b.MultipleOf {
		d.failAt(b.lineOf("max_size", "multiple_of"), "%s leaves no page within a %s of %d; lower the one or raise the other",
			d.setting("multiple_of", b.MultipleOf), d.label("max_size"), limit)
		return
	}
	side -= side % b.SideMultiple()
	if side == 0 {
		d.failAt(b.lineOf("max_size", "multiple_of", "image"), "the blocks of this %s need page sides that are multiples of %d, which a %s of %d does not allow; raise it",
			d.label("image"), b.SideMultiple(), d.label("max_size"), limit)
		return
	}
	room := func(extrude, line int) bool {
		if 2*(b.Border+extrude) < side {
			return true
		}
		d.failAt(line, "%s and %s leave no room for a sprite on a page side of %d; lower them or raise %s",
			d.setting("border", b.Border), d.setting("extrude", extrude), side, d.label("max_size"))
		return false
	}
	if !room(b.extrude, b.lineOf("border", "extrude", "max_size")) {
		return
	}
	for _, rule := range b.rules {
		if rule.Extrude != nil {
			room(*rule.Extrude, rule.lines["extrude"])
		}
	}
}
