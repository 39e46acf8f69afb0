package sprite

import (
	"fmt"
	"image"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
)

// readMap cuts a companion map exactly as the pictures of the file named of were cut. Its
// pictures go to the given position of each Cut's Pictures.
func (l *loader) readMap(position int, f File, of string, pictures []picture) error {
	parts := l.mapParts(f)
	layers, count := max(1, len(parts)), 0
	mismatch := fmt.Errorf("a companion map needs as many frames as %s, which has %d", of, len(pictures))
	_, err := l.open(f, decode.Options{SplitLayers: parts != nil}, func(whole view) error {
		frame, layer := count/layers, count%layers
		count++
		if frame == len(pictures) {
			return mismatch
		}
		size, want := whole.size(), pictures[frame].size
		for i := range pictures[frame].pieces {
			p := &pictures[frame].pieces[i]
			if parts != nil && parts[layer] != p.part {
				continue
			}
			var v view
			var err error
			switch {
			case size == want:
				v, err = p.view(whole)
				if p.guides {
					v = v.part(v.bounds().Inset(1))
				}
			case p.guides && p.page == nil && p.area.Size() == want && size == want.Sub(image.Pt(2, 2)):
				v = whole // The map of a nine-patch may leave the guides out.
			default:
				err = fmt.Errorf("it is %dx%d, but a companion map must be the size of %s, %dx%d", size.X, size.Y, of, want.X, want.Y)
			}
			if err != nil {
				return err
			}
			if err := l.cutMap(position, p, v); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && count < layers*len(pictures) {
		return spec.ProblemsOf(f.Path, mismatch)
	}
	return err
}

// mapParts is for a source that is split by layers, and a map that has layers of the same names.
// It returns the part that each top-level layer of the map belongs to, or -1. For any other map,
// whose flat picture serves every part, it returns nil.
func (l *loader) mapParts(f File) []int {
	if l.Sprite.Split != spec.SplitLayers || l.Document != nil {
		return nil
	}
	file := decode.Survey(f.Path, f.Data).Aseprite
	if file == nil {
		return nil
	}
	names, _, _ := file.TopLayers(nil)
	if checkLayers(file, len(names)) != nil {
		return nil
	}
	parts := make([]int, len(names))
	for i, name := range names {
		parts[i] = slices.Index(l.source.Parts, Part{Name: name})
	}
	if !slices.ContainsFunc(parts, func(part int) bool { return part >= 0 }) {
		return nil
	}
	return parts
}

// cutMap keeps every value, even under alpha 0: a map is data, which no setting for colour may change.
func (l *loader) cutMap(position int, p *piece, v view) error {
	v.isData = true
	v, err := v.turned(l.Sprite.Turn)
	if err != nil {
		return err
	}
	v = v.part(p.kept)
	for i := range l.Options.Scales {
		c, s := &l.source.Frames[p.frame].Cuts[i], l.scaling(v, p, i)
		kept := image.Rect(c.Rect.X, c.Rect.Y, c.Rect.X+c.Rect.Width, c.Rect.Y+c.Rect.Height)
		if err := l.spendOn(kept, &s, func() { c.Pictures[position] = l.finish(s.resize(v, kept).sketch(&l.room.cut), spec.AlphaKeep) }); err != nil {
			return err
		}
	}
	return nil
}
