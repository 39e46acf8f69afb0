// Package decode turns the bytes of an art file into pictures with straight alpha.
//
// Its errors give the cause and the way out, and leave naming the file to the caller.
package decode

import (
	"encoding/binary"
	"fmt"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/aseprite"
	"github.com/packrat-build/packrat/pack/internal/decode/fault"
	"github.com/packrat-build/packrat/pack/internal/pngread"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

var (
	be = binary.BigEndian
	le = binary.LittleEndian
)

// dimension reads a big-endian size, held low enough that two can be added on any system.
func dimension(b []byte) int { return int(min(be.Uint32(b), 1<<30-1)) }

// Decoder keeps its buffers from one file to the next. The zero value is ready, and serves one
// goroutine at a time.
type Decoder struct {
	png   pngread.Decoder
	out   raster.Image  // lent to the caller for every format but plain PNG
	pix   []byte        // behind out
	still raster.Canvas // lent for a file that is one picture

	profile lastProfile
}

// Options holds the settings that change how a file is drawn.
type Options struct {
	// Layers chooses Aseprite layers by doublestar globs on a layer's name or its "group/layer"
	// path. A chosen layer, or the visible layers of a chosen group, are drawn even when it is
	// hidden itself. None means the visible layers. Other formats ignore it.
	Layers []string
	// SplitLayers gives each frame of an Aseprite file as one picture for each top-level layer.
	SplitLayers bool
	// Color is a value of the key `color`. Without one, as for data, samples stay as they are stored.
	Color string
}

// Info is what a file says besides its pixels.
type Info struct {
	Durations []int // milliseconds for each frame; nil for a still
	Loop      *bool // from the play count of a GIF, APNG or WebP
	Tags      []Tag
	Warnings  []string
	// Notes are advice about a file that is read correctly. Unlike warnings, they never fail a build.
	Notes []string
	// ConvertedBy is the narrowest value of Options.Color that converts the file, or "". It takes some value to learn it.
	ConvertedBy string
}

// Tag is a named run of a file's frames. Only Aseprite files have any.
type Tag = aseprite.Tag

// keptBytes is the largest buffer worth holding on to between files.
const keptBytes = 16 << 20

// Frames recognises the format of data by its content and calls frame with each composited frame,
// upright and in order. The extension of name matters only to TGA, which has no signature, and to a ZIP
// archive that does not say what it holds.
//
// The canvas is valid only during the call, and must not be modified. An error from frame is
// returned as it is. Frames can fail after some calls, whose frames must then be discarded.
func (d *Decoder) Frames(name string, data []byte, o Options, frame func(*raster.Canvas) error) (Info, error) {
	if len(data) > spec.MaxFileBytes {
		return Info{}, fmt.Errorf("the file has %d bytes, over the limit of %d MiB; split it into smaller files",
			len(data), spec.MaxFileBytes>>20)
	}
	defer d.shed()

	format := recognise(name, data)
	switch format {
	case formatAseprite:
		return d.readAseprite(data, o, frame)
	case formatKrita, formatOpenRaster:
		png, err := flattenedPNG(format, data)
		if err != nil {
			return Info{}, err
		}
		// It is a still even if it is animated, since Survey does not look inside.
		return d.readPictures(formatPNG, png, nil, o, frame)
	}
	return d.readPictures(format, data, playerOf(format, data), o, frame)
}

// Read is Frames for a file whose size can be trusted, such as a page: it gives every pixel of each
// frame. The picture may be indexed, and may be modified.
func (d *Decoder) Read(name string, data []byte, o Options, frame func(*raster.Image) error) (Info, error) {
	return d.Frames(name, data, o, func(c *raster.Canvas) error { return frame(c.Picture()) })
}

// player reads an animation.
type player func(d *Decoder, data []byte, frame func(*raster.Canvas) error) (Info, error)

// playerOf returns nil for a still.
func playerOf(format fault.Format, data []byte) player {
	switch {
	case format == formatGIF:
		return (*Decoder).readGIF
	case format == formatPNG && isAnimatedPNG(data):
		return (*Decoder).readAPNG
	case format == formatWebP && isAnimatedWebP(data):
		return (*Decoder).readAnimatedWebP
	}
	return nil
}

// readPictures reads the formats that have no layers to choose from.
func (d *Decoder) readPictures(format fault.Format, data []byte, play player, o Options, frame func(*raster.Canvas) error) (info Info, err error) {
	tags := tagsOf(format, data)
	verdict := d.verdictOn(tags, o.Color)
	converter, frame := verdict.converterFor(o.Color), tags.orientation.righting(frame)
	d.png.Narrow = nil
	if converter != nil && tags.isDeep { // Then the decoder converts, while it has all the bits.
		d.png.Narrow, converter = converter.Deep, nil
	}
	if play != nil {
		info, err = play(d, data, converting(converter, frame))
	} else if err = d.readStill(format, data); err == nil {
		if converter != nil {
			convertInPlace(&d.still, converter)
		}
		err = frame(&d.still)
	}
	if err != nil {
		return Info{}, err
	}
	return verdict.tell(info, o.Color), nil
}

// readStill sets d.still.
func (d *Decoder) readStill(format fault.Format, data []byte) (err error) {
	var m *raster.Image // for a format that gives every pixel
	switch format {
	case formatPNG:
		d.still, err = d.png.DecodeCanvas(data)
	case formatWebP:
		m, err = d.readWebP(data)
	case formatBMP:
		d.still, err = d.readBMP(data)
	case formatQOI:
		m, err = d.readQOI(data)
	case formatJPEG:
		m, err = d.readJPEG(data)
	case formatTGA:
		m, err = d.readTGA(data)
	case formatPSD:
		m, err = d.readPSD(data, d.png.Narrow)
	default:
		err = unknown(data)
	}
	if m != nil {
		d.still = raster.CanvasOf(m)
	}
	return err
}

// picture returns the decoder's four-byte picture at a new size, holding arbitrary pixels.
func (d *Decoder) picture(w, h int) (*raster.Image, error) {
	n := 4 * w * h
	if cap(d.pix) < n {
		var err error
		d.pix, err = alloc.Bytes(n)
		if err != nil {
			return nil, err
		}
	}
	d.out = raster.Image{W: w, H: h, Pix: d.pix[:n]}
	return &d.out, nil
}

func (d *Decoder) shed() {
	d.still = raster.Canvas{}
	if cap(d.pix) > keptBytes {
		d.pix, d.out = nil, raster.Image{}
	}
}
