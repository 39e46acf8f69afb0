package sprite

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/aseprite"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// findParts lists the layers or slices that a file is split by, and returns which of the two it is.
// One rule may match files of several kinds, so a file that has no such parts stays whole.
func (l *loader) findParts(file *aseprite.File) (split string, err error) {
	if l.Sprite.Split == "" {
		return "", nil
	}
	if file == nil {
		l.note("it is packed whole, since `split` works only on Aseprite files; narrow the rule's match")
		return "", nil
	}
	names, warnings, err := partNames(file, l.Sprite)
	if err != nil {
		return "", err
	}
	if len(names) == 0 {
		l.source.Warnings = append(l.source.Warnings,
			fmt.Sprintf("it is packed whole, since it shows no %s to split it by; add some, or narrow the rule's match", l.Sprite.Split))
		return "", nil
	}
	l.source.Warnings = append(l.source.Warnings, warnings...)
	for _, name := range names {
		l.source.Parts = append(l.source.Parts, Part{Name: name})
	}
	if l.Sprite.Split == spec.SplitLayers {
		return l.Sprite.Split, checkLayers(file, len(names))
	}
	return l.Sprite.Split, checkFile(len(names)*len(file.Durations()), 0)
}

// checkLayers refuses a file that is past a limit once each frame is drawn as so many layers.
func checkLayers(file *aseprite.File, layers int) error {
	frames := layers * len(file.Durations())
	return checkFile(frames, int64(frames)*int64(file.Width)*int64(file.Height))
}

func partNames(file *aseprite.File, so *spec.SpriteOptions) (names, warnings []string, err error) {
	if so.Split == spec.SplitLayers {
		return file.TopLayers(so.Layers)
	}
	for _, s := range file.Slices {
		names = append(names, s.Name)
	}
	return names, nil, nil
}

// bySlices makes a frame of each slice of a picture.
func (l *loader) bySlices(file *aseprite.File) divider {
	return func(m *raster.Canvas, frame, _ int) ([]piece, error) {
		pieces := make([]piece, len(file.Slices))
		for i := range file.Slices {
			s := &file.Slices[i]
			key := s.At(frame)
			hidden := key.Bounds.Empty()
			if hidden {
				key = s.First()
			}
			size := key.Bounds.Size()
			if max(size.X, size.Y) > spec.MaxSide {
				return nil, fmt.Errorf("slice %q is %dx%d, over the limit of %d pixels a side; make it smaller", s.Name, size.X, size.Y, spec.MaxSide)
			}
			pieces[i] = l.slicePiece(i, s, key)
			if hidden {
				// The frame lies beside the canvas, so it is transparent and the tags keep their timing.
				pieces[i].area = image.Rectangle{Max: size}.Add(image.Pt(m.W, m.H))
			}
		}
		return pieces, nil
	}
}

// slicePiece gives a slice's pivot and centre relative to the slice itself.
func (l *loader) slicePiece(part int, s *aseprite.Slice, key aseprite.SliceKey) piece {
	b := key.Bounds
	p := piece{area: b, part: part, guides: l.isNinePatch(part)}
	if s.HasPivot {
		at := key.Pivot.Sub(b.Min)
		p.pivot = &spec.Pivot{X: float64(at.X) / float64(b.Dx()), Y: float64(at.Y) / float64(b.Dy())}
	}
	centre := key.Centre.Intersect(b)
	switch {
	case !s.HasCentre:
	case centre.Empty():
		l.note(l.about(&p, "the nine-slice centre is empty or outside the slice, and is not used; move it"))
	default:
		p.marks.NineSlice = &spec.NineSlice{
			Left: centre.Min.X - b.Min.X, Top: centre.Min.Y - b.Min.Y, Right: b.Max.X - centre.Max.X, Bottom: b.Max.Y - centre.Max.Y,
		}
	}
	return p
}

// slicesFit reports whether a file's slices are few enough to be listed with every frame.
func (l *loader) slicesFit(file *aseprite.File) bool {
	if len(file.Slices)*len(file.Durations())*max(1, len(l.source.Parts)) <= spec.MaxFileSlices {
		return true
	}
	l.note(fmt.Sprintf("its slices are left out of the manifest, since over all its frames they are more than the limit of %d; delete some, or split the file",
		spec.MaxFileSlices))
	return false
}

func slicesAt(file *aseprite.File, frame int) []Slice {
	var shown []Slice
	for i := range file.Slices {
		bounds := file.Slices[i].At(frame).Bounds
		if !bounds.Empty() {
			shown = append(shown, Slice{file.Slices[i].Name, bounds})
		}
	}
	return shown
}
