package pack

import "github.com/packrat-build/packrat/internal/spec"

// Sprite is a frame at the main scale, with what it was made from and what was made from it.
type Sprite struct {
	spec.Frame
	Files []string // the Path of its source, then of any texture and companion maps
	Part  string   // the layer, slice or region of the source that it comes from, if that is split
	Pages []int    // the one it lies on at each scale, from 0
}

// Sprites returns the frames of a result of Draw, in the manifest's order.
func (a *Atlas) Sprites() []Sprite {
	sprites := make([]Sprite, len(a.named()))
	for i, f := range a.named() {
		s := a.sources.At(f.File)
		sprites[i] = Sprite{Frame: a.describe(0, i), Files: append([]string{s.path}, a.selection.units.At(f.File).companions()...)}
		if len(s.Parts) > 0 {
			sprites[i].Part = s.Parts[f.Sub/s.PartFrames()].Name
		}
		for _, v := range a.variants {
			sprites[i].Pages = append(sprites[i].Pages, v.Places[v.slotOf[i]].Page)
		}
	}
	return sprites
}
