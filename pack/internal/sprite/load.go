package sprite

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// File is a file's bytes and the path that messages call it by.
type File struct {
	Path string
	Data []byte
}

// Image is a file of pictures, with its companion maps.
type Image struct {
	File
	Maps []*File // one for each of Options.Maps; nil where it has none
}

// Input is one source to be read.
type Input struct {
	// Images holds the source's own file or, for a Document, each image that it names.
	Images   []Image
	Document *File  // a sheet's description of its frames, or nil
	Foreign  bool   // the Document is another tool's, not NacatamalOn's
	Glyph    *Glyph // if set, it is the source, and there is no file

	Options  *spec.Options
	Sprite   *spec.SpriteOptions
	Resize   float64 // brings it to the density of its atlas; 0 is 1
	Drawings Drawings
	// NinePatch reports whether the name of a part makes it one. An empty part is the whole file.
	NinePatch func(part string) bool
}

// Keep receives each finished picture, which it must not change. Only its Compact outlasts the call.
type Keep func(raster.Digest, *raster.Image)

var decoders = sync.Pool{New: func() any { return new(decode.Decoder) }}

// Decode calls frame with each picture in f. A picture is valid only during its call.
func Decode(f File, o decode.Options, frame func(*raster.Canvas) error) (decode.Info, error) {
	d := decoders.Get().(*decode.Decoder)
	defer decoders.Put(d)
	info, err := d.Frames(f.Path, f.Data, o, frame)
	return info, spec.ProblemsOf(f.Path, err).Err()
}

// loader holds the state of one Load.
type loader struct {
	Input
	keep          Keep
	checksOpacity bool
	room          *sketches

	source *Source
	pixels int64
}

// sketches is where a picture lies until it has been handed over.
type sketches struct{ cut, bled raster.Sketch }

var sketchPool = sync.Pool{New: func() any { return new(sketches) }}

// picture is one frame of a decoded image, and the pieces of it that became frames of the source.
type picture struct {
	size   image.Point
	pieces []piece
}

// divider finds the pieces of a decoded picture. It is told which frame of its file the picture
// is and, for a file that is split by layers, which layer.
type divider func(m *raster.Canvas, frame, layer int) ([]piece, error)

// Load reads one source, and decodes each of its files once. Its error is spec.Problems.
func Load(in Input, keep Keep) (*Source, error) {
	l := &loader{
		Input: in, keep: keep, room: sketchPool.Get().(*sketches),
		checksOpacity: slices.Contains(in.Options.Encodings, spec.ImageJPEG), source: &Source{Opaque: true, Numbered: in.Sprite.Numbered},
	}
	defer sketchPool.Put(l.room)
	read := l.readFile
	switch {
	case in.Glyph != nil:
		read = l.readGlyph
	case in.Foreign:
		read = l.readForeignSheet
	case in.Document != nil:
		read = l.readSheet
	}
	if err := read(); err != nil {
		return nil, err
	}
	l.source.Shape = Sum(wire.Encode(l.source.codeShape))
	return l.source, nil
}

// read makes the frames of an image and cuts its maps. With layers above zero, each frame of the
// file is decoded as that many pictures.
func (l *loader) read(from Image, layers int, divide divider) (decode.Info, []picture, error) {
	var pictures []picture
	count := 0
	o := decode.Options{Layers: l.Sprite.Layers, SplitLayers: layers > 0, Color: cmp.Or(l.Options.Color, spec.ColorAuto)}
	info, err := l.open(from.File, o, func(whole view) error {
		frame, layer := count/max(1, layers), count%max(1, layers)
		count++
		pieces, err := divide(whole.canvas, frame, layer)
		if err == nil {
			err = l.add(whole, pieces)
		}
		if layer == 0 {
			pictures = append(pictures, picture{whole.size(), pieces})
		} else {
			pictures[frame].pieces = append(pictures[frame].pieces, pieces...)
		}
		return err
	})
	if err != nil {
		return info, nil, err
	}
	l.source.Warnings = append(l.source.Warnings, info.Warnings...)
	for _, note := range info.Notes {
		l.note(note)
	}
	for i, m := range from.Maps {
		if m == nil {
			continue
		}
		if err := l.readMap(1+i, *m, from.Path, pictures); err != nil {
			return info, nil, err
		}
	}
	return info, pictures, nil
}

// add makes a frame of each piece of a picture.
func (l *loader) add(whole view, pieces []piece) error {
	for _, p := range pieces {
		l.pixels += int64(p.area.Dx()) * int64(p.area.Dy())
	}
	if err := checkFile(len(l.source.Frames)+len(pieces), l.pixels); err != nil {
		return err
	}
	for i := range pieces {
		p := &pieces[i]
		f, err := l.cut(whole, p)
		if err != nil {
			return errors.New(l.about(p, err.Error()))
		}
		p.frame = len(l.source.Frames)
		l.source.Frames = append(l.source.Frames, f)
	}
	return nil
}

func checkFile(frames int, pixels int64) error {
	switch {
	case frames > spec.MaxFileFrames:
		return fmt.Errorf("it has more than %d frames, the limit for one file; split it", spec.MaxFileFrames)
	case pixels > spec.MaxFilePixels:
		return fmt.Errorf("its frames hold more than %d pixels, the limit for one file; split it", spec.MaxFilePixels)
	}
	return nil
}

// sortByPart puts the frames of each part together, in the order in which they were made.
func (l *loader) sortByPart(pictures []picture) {
	var pieces []*piece
	for _, picture := range pictures {
		for i := range picture.pieces {
			pieces = append(pieces, &picture.pieces[i])
		}
	}
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.part, b.part) })
	frames := make([]Frame, len(pieces))
	for i, p := range pieces {
		frames[i] = l.source.Frames[p.frame]
	}
	l.source.Frames = frames
}

// about says which part of the file a message concerns.
func (l *loader) about(p *piece, message string) string {
	if len(l.source.Parts) == 0 {
		return message
	}
	return fmt.Sprintf("in %q, %s", l.source.Parts[p.part].Name, message)
}

// note gives advice once, although every frame of a file may call for it.
func (l *loader) note(text string) {
	const most = 20
	if len(l.source.Notes) < most && !slices.Contains(l.source.Notes, text) {
		l.source.Notes = append(l.source.Notes, text)
	}
}
