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
}

// Info is what a file says besides its pixels.
type Info struct {
	Durations []int // milliseconds for each frame; nil for a still
	Loop      *bool // from the play count of a GIF, APNG or WebP
	Tags      []Tag
	Warnings  []string
	// Notes are advice about a file that is read correctly. Unlike warnings, they never fail a build.
	Notes []string
}

// Tag is a named run of a file's frames. Only Aseprite files have any.
type Tag = aseprite.Tag

// keptBytes is the largest buffer worth holding on to between files.
const keptBytes = 16 << 20

// Frames recognises the format of data by its content and calls frame with each composited frame
// in order. The extension of name matters only to TGA, which has no signature, and to a ZIP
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
		return readAseprite(data, o, frame)
	case formatKrita, formatOpenRaster:
		return d.readArchive(format, data, frame)
	}
	info, err := d.readPictures(format, data, frame)
	if err != nil {
		return Info{}, err
	}
	info.Notes = d.profileNotes(format, data)
	return info, nil
}

// Read is Frames for a file whose size can be trusted, such as a page: it gives every pixel of each
// frame. The picture may be indexed, and may be modified.
func (d *Decoder) Read(name string, data []byte, o Options, frame func(*raster.Image) error) (Info, error) {
	return d.Frames(name, data, o, func(c *raster.Canvas) error { return frame(c.Picture()) })
}

// readPictures reads the formats that have no layers to choose from.
func (d *Decoder) readPictures(format fault.Format, data []byte, frame func(*raster.Canvas) error) (Info, error) {
	var m *raster.Image // for a format that gives every pixel
	var err error
	switch format {
	case formatPNG:
		if isAnimatedPNG(data) {
			return d.readAPNG(data, frame)
		}
		d.still, err = d.png.DecodeCanvas(data)
	case formatGIF:
		return d.readGIF(data, frame)
	case formatWebP:
		if isAnimatedWebP(data) {
			return d.readAnimatedWebP(data, frame)
		}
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
		m, err = d.readPSD(data)
	default:
		err = unknown(data)
	}
	if err != nil {
		return Info{}, err
	}
	if m != nil {
		d.still = raster.CanvasOf(m)
	}
	return Info{}, frame(&d.still)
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
