package pack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/layout"
)

// explain turns a layout's error into problems that name files and animations.
func (a *arranger) explain(err error, scale int, v *variant) error {
	o := a.Options
	at := a.atScale(scale)
	var tooLarge *layout.TooLargeError
	var group *layout.GroupError
	var overflow *layout.OverflowError
	var columns *layout.ColumnsError
	switch {
	case errors.Is(err, layout.ErrNoRoom):
		return spec.Problemf(a.Root, "the new sprites do not fit beside the old%s, and %s moves no sprite and widens no page; raise max_size, or set multipack = true", at, fixedLayout)
	case errors.As(err, &columns):
		return spec.Problemf(a.Root, "%d columns need a page %d pixels wide%s, but the widest is %d; lower `columns`, or raise max_size", o.Columns, columns.Need, at, columns.Have)
	case errors.As(err, &tooLarge):
		var errs spec.Problems
		room, reported, reportedFonts := tooLarge.Room, map[int]bool{}, map[int]bool{}
		for i, it := range a.items(scale, v) {
			fits := it.W <= room.Width && it.H <= room.Height || it.Rotate && it.H <= room.Width && it.W <= room.Height
			file := a.plan.Frames[v.slots[i].frame].File
			if font := a.fontOf(v.slots[i].frame); font >= 0 {
				if (!fits || i == tooLarge.Item) && !reportedFonts[font] {
					reportedFonts[font] = true
					errs = append(errs, spec.Problemf(a.path(a.Fonts[font].Source.Path),
						"the glyph %s needs %dx%d pixels%s, but a page has room for %dx%d; raise max_size, or lower the font's size",
						a.sources.At(file).path, it.W, it.H, at, room.Width, room.Height))
				}
			} else if (!fits || i == tooLarge.Item) && !reported[file] {
				reported[file] = true
				errs = append(errs, spec.Problemf(a.path(a.sources.At(file).path),
					"it needs %dx%d pixels%s, but a page has room for %dx%d; raise max_size, make the sprite smaller, or add it to `exclude`",
					it.W, it.H, at, room.Width, room.Height))
			}
		}
		return errs
	case errors.As(err, &group):
		if font := a.fontOf(v.slots[group.Group-1].frame); font >= 0 {
			return spec.Problemf(a.path(a.Fonts[font].Source.Path),
				"the font %q does not fit one %dx%d page%s, as the formats %q require; raise max_size, or give the font an [[atlas]] without them",
				o.Fonts[font].Name, o.MaxWidth, o.MaxHeight, at, wholeRunFormats(o))
		}
		first := a.plan.Frames[v.slots[group.Group-1].frame]
		name := first.Name
		for _, animation := range a.plan.Animations {
			if (len(animation.Frames) > 1 || animation.Next != "") && slices.Contains(animation.Frames, first.Key) {
				name = animation.Name
				break
			}
		}
		return spec.Problemf(a.path(a.sources.At(first.File).path),
			"the animation %q, with any that share its frames or follow it by `next`, does not fit one %dx%d page%s, as the formats %q require; raise max_size, or shorten it",
			name, o.MaxWidth, o.MaxHeight, at, wholeRunFormats(o))
	case errors.As(err, &overflow):
		return spec.Problemf(a.Root, "the sprites do not fit one %dx%d page%s; raise max_size, or set multipack = true", o.MaxWidth, o.MaxHeight, at)
	}
	return err
}

func wholeRunFormats(o *spec.Options) (names []string) {
	for _, f := range Formats() {
		if f.WholeRuns && slices.Contains(o.Formats, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// atScale returns the words that say which scale a message is about, if it is not the art's own.
func (a *arranger) atScale(scale int) string {
	if a.Options.Scales[scale] == 1 {
		return ""
	}
	return fmt.Sprintf(" at scale %v", a.Options.Scales[scale])
}
