package sprite

import (
	"errors"
	"fmt"
	"image"
	"path"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sheet"
)

// File is a file's bytes and the path that messages call it by.
type File struct {
	Path string
	Data []byte
}

// Files are the files that make up one source.
type Files struct {
	Image File
	Sheet *File   // the .atlas document that cuts Image, if any
	Maps  []*File // one for each of Options.Maps; nil where the sprite has none
}

// Keep receives each finished picture, which it may hold on to but not change.
type Keep func(raster.Digest, *raster.Image)

var decoders = sync.Pool{New: func() any { return new(decode.Decoder) }}

// Decode calls frame with each picture in f. A picture is valid only during its call.
func Decode(f File, o decode.Options, frame func(*raster.Image) error) (decode.Info, error) {
	d := decoders.Get().(*decode.Decoder)
	defer decoders.Put(d)
	info, err := d.Read(f.Path, f.Data, o, frame)
	return info, spec.ProblemsOf(f.Path, err).Err()
}

// IsNinePatch reports whether a file's name says that its outer pixels are guides.
func IsNinePatch(file string) bool {
	return len(file) > 6 && strings.EqualFold(file[len(file)-6:], ".9.png")
}

// Name returns the frame name that a path stands for, before Unicode normalisation.
func Name(file string) string {
	if IsNinePatch(file) {
		return file[:len(file)-6]
	}
	return strings.TrimSuffix(file, path.Ext(file))
}

// loader holds the state of one Load.
type loader struct {
	files   Files
	options *spec.Options
	sprite  *spec.SpriteOptions
	keep    Keep

	document *sheet.Document
	slices   []*spec.NineSlice // by picture, once the file has been read through
	source   *Source
	pictures []picture
	pixels   int64
}

// picture is one decoded image of the file, and the areas of it that became frames.
type picture struct {
	size  image.Point
	areas []image.Rectangle
}

// Load reads one source. Its error is spec.Problems.
func Load(files Files, o *spec.Options, so *spec.SpriteOptions, keep Keep) (*Source, error) {
	l := &loader{files: files, options: o, sprite: so, keep: keep}
	if files.Sheet != nil {
		var err error
		if l.document, err = sheet.Parse(files.Sheet.Data); err != nil {
			return nil, spec.ProblemsOf(files.Sheet.Path, err)
		}
	}
	info, err := l.read()
	if err == nil && info.NineSlices != nil && so.NineSlice == nil && l.whole() {
		// Slices decide how a frame is trimmed, but are known only after its pixels.
		l.slices = info.NineSlices
		info, err = l.read()
	}
	if err != nil {
		return nil, err
	}
	l.describe(info)
	for i, m := range files.Maps {
		if m == nil {
			continue
		}
		if err := l.readMap(1+i, *m); err != nil {
			return nil, err
		}
	}
	l.source.Shape = Sum(wire.Encode(l.source.codeShape))
	return l.source, nil
}

// whole reports whether each picture is one frame.
func (l *loader) whole() bool { return l.document == nil && l.sprite.Grid == nil }

func (l *loader) read() (decode.Info, error) {
	l.source, l.pictures, l.pixels = &Source{Opaque: true}, nil, 0
	return Decode(l.files.Image, decode.Options{Layers: l.sprite.Layers}, l.add)
}

// add makes the frames of one decoded picture.
func (l *loader) add(m *raster.Image) error {
	areas, nine := []image.Rectangle{m.Bounds()}, l.sprite.NineSlice
	var labels []string
	var err error
	switch {
	case l.document != nil:
		areas, labels, err = l.sheetAreas(m)
	case l.sprite.Grid != nil:
		areas, err = sheet.Cells(*l.sprite.Grid, m.W, m.H)
	case IsNinePatch(l.files.Image.Path):
		var guides spec.NineSlice
		if guides, err = decode.NinePatch(m); nine == nil {
			nine = &guides
		}
		areas[0] = areas[0].Inset(1)
	case len(l.pictures) < len(l.slices):
		nine = l.slices[len(l.pictures)]
	}
	if err != nil {
		return err
	}
	if len(l.source.Frames)+len(areas) > spec.MaxFileFrames {
		return fmt.Errorf("it has more than %d frames, the limit for one file; split it", spec.MaxFileFrames)
	}
	for _, area := range areas {
		l.pixels += int64(area.Dx()) * int64(area.Dy())
	}
	if l.pixels > spec.MaxFilePixels {
		return fmt.Errorf("its frames hold more than %d pixels, the limit for one file; split it", spec.MaxFilePixels)
	}
	l.pictures = append(l.pictures, picture{image.Pt(m.W, m.H), areas})
	for i, area := range areas {
		f, err := l.cut(m, area, nine)
		if err != nil {
			return err
		}
		if labels != nil {
			f.Label = labels[i]
		}
		l.source.Frames = append(l.source.Frames, f)
	}
	return nil
}

func (l *loader) sheetAreas(m *raster.Image) (areas []image.Rectangle, labels []string, err error) {
	var s *sheet.Sheet
	if len(l.pictures) > 0 {
		err = errors.New("its texture is animated; a sheet needs a still image")
	} else {
		s, err = l.document.Resolve(m.W, m.H)
	}
	if err != nil {
		return nil, nil, spec.ProblemsOf(l.files.Sheet.Path, err)
	}
	for _, f := range s.Frames {
		areas, labels = append(areas, f.Rect), append(labels, f.Name)
	}
	for _, q := range s.Sequences {
		l.source.Runs = append(l.source.Runs, Run{Name: q.Name, Order: q.Frames, FPS: q.FPS, Loop: q.Loop, Next: q.Next})
	}
	l.source.Warnings = s.Warnings
	return areas, labels, nil
}

// describe adds what the file says about its pictures, which holds only while each is one frame.
func (l *loader) describe(info decode.Info) {
	s := l.source
	s.Warnings = append(s.Warnings, info.Warnings...)
	s.Notes = append(s.Notes, info.Notes...)
	if !l.whole() {
		return
	}
	s.Loop = info.Loop
	for i := range s.Frames {
		if i < len(info.Durations) {
			s.Frames[i].Duration = info.Durations[i]
		}
		if i < len(info.Pivots) && s.Frames[i].Pivot == nil {
			s.Frames[i].Pivot = info.Pivots[i]
		}
	}
	if len(s.Frames) == 1 {
		return
	}
	for _, t := range info.Tags {
		s.Tagged = true
		s.Runs = append(s.Runs, Run{Name: t.Name, From: t.From, To: t.To, Order: t.Order, Loop: &t.Loop})
	}
}

// readMap cuts a companion map exactly as the sprite was cut.
func (l *loader) readMap(layer int, f File) error {
	next, frames := 0, l.source.Frames
	mismatch := fmt.Errorf("a companion map needs as many frames as %s, which has %d", l.files.Image.Path, len(l.pictures))
	_, err := Decode(f, decode.Options{}, func(m *raster.Image) error {
		if next == len(l.pictures) {
			return mismatch
		}
		p := l.pictures[next]
		next++
		var shift image.Point
		if size := image.Pt(m.W, m.H); IsNinePatch(l.files.Image.Path) && size == p.size.Sub(image.Pt(2, 2)) {
			shift = image.Pt(1, 1) // the map of a nine-patch may leave the guides out
		} else if size != p.size {
			return fmt.Errorf("it is %dx%d, but a companion map must be the size of %s, %dx%d",
				m.W, m.H, l.files.Image.Path, p.size.X, p.size.Y)
		}
		for _, area := range p.areas {
			l.cutMap(&frames[0], layer, m, area.Sub(shift))
			frames = frames[1:]
		}
		return nil
	})
	if err == nil && next < len(l.pictures) {
		return spec.ProblemsOf(f.Path, mismatch)
	}
	return err
}
