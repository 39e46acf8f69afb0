package decode

import (
	"bytes"
	"cmp"
	"compress/lzw"
	"image"
	"io"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// The bytes that start the blocks of a GIF.
const (
	gifExtension = 0x21
	gifPicture   = 0x2c
	gifTrailer   = 0x3b
)

// mostPixelsPerLZWByte is a bound that no GIF passes: a code of 12 bits stands for under 4096 pixels.
const mostPixelsPerLZWByte = 4096 * 8 / 12

// gifParser finds the frames of a GIF without decompressing any, which image/gif cannot do: it
// holds them all at once and has no limit.
type gifParser struct {
	data  []byte
	short bool // the data ended early

	lzw lzw.Reader // shared by the frames
}

type gifFrame struct {
	patch
	number      int
	colours     []byte // R, G, B
	transparent int    // -1 for none
	interlaced  bool
	codeSize    int
	blocks      []byte
}

// canvasAsFirst returns the size of a canvas that starts with f. Browsers grow it to hold that frame.
func (f *gifFrame) canvasAsFirst(w, h int) (int, int) {
	return max(w, f.rect.Max.X), max(h, f.rect.Max.Y)
}

func (f *gifFrame) broken() error {
	return formatGIF.Damaged("the pixels of frame %d are broken or too few", f.number)
}

func (d *Decoder) readGIF(data []byte, frame func(*raster.Canvas) error) (Info, error) {
	const control, application = 0xf9, 0xff // labels of extensions
	p := &gifParser{data: data}
	screen := p.take(13)
	w, h := int(le.Uint16(screen[6:])), int(le.Uint16(screen[8:]))
	global := p.colourTable(screen[10])

	var patches []patch
	var timing []byte
	var frames int
	loop := false
	var largest image.Point
	var damage error // what shows without a canvas
	for kind := p.take(1)[0]; !p.short && kind != gifTrailer; kind = p.take(1)[0] {
		switch kind {
		case gifExtension:
			label, blocks := p.take(1)[0], p.blocks()
			if label == control && len(blocks) >= 5 {
				timing = blocks[1:5]
			}
			if label == application && isPlayCount(blocks) {
				loop = endless(uint32(le.Uint16(blocks[14:])))
			}
		case gifPicture:
			f := p.frame(global, timing)
			frames, timing = frames+1, nil
			f.number = frames
			if frames == 1 {
				w, h = f.canvasAsFirst(w, h)
			}
			if f.rect.Dx()*f.rect.Dy() > mostPixelsPerLZWByte*len(f.blocks) {
				damage = cmp.Or(damage, f.broken())
			}
			largest = image.Pt(max(largest.X, w, f.rect.Dx()), max(largest.Y, h, f.rect.Dy()))
			if frames <= spec.MaxFileFrames {
				f.paint = func(canvas *raster.Canvas) error { return p.paint(canvas, f) }
				patches = append(patches, f.patch)
			}
		case 0: // some writers pad between blocks
		default:
			return Info{}, formatGIF.Damaged("it has an unknown kind of block after frame %d", frames)
		}
	}
	if p.short {
		return Info{}, formatGIF.CutOff()
	}
	// A frame that overhangs the canvas is decompressed in full, so it counts at its own size.
	if err := cmp.Or(formatGIF.CheckSize(w, h, frames), formatGIF.CheckSize(largest.X, largest.Y, frames), damage); err != nil {
		return Info{}, err
	}
	return play(w, h, patches, loop, frame)
}

func isPlayCount(blocks []byte) bool {
	return len(blocks) >= 16 &&
		(signature{0, "\x0bNETSCAPE2.0\x03\x01"}.in(blocks) || signature{0, "\x0bANIMEXTS1.0\x03\x01"}.in(blocks))
}

// take returns the next n bytes, or zeros past the end.
func (p *gifParser) take(n int) []byte {
	if n > len(p.data) {
		p.data, p.short = nil, true
		return make([]byte, n)
	}
	b := p.data[:n]
	p.data = p.data[n:]
	return b
}

// blocks returns a run of sub-blocks, each with its length in front.
func (p *gifParser) blocks() []byte {
	start := p.data
	for n := p.take(1)[0]; n != 0; n = p.take(1)[0] {
		p.take(int(n))
	}
	return start[:len(start)-len(p.data)]
}

func (p *gifParser) colourTable(flags byte) []byte {
	if flags&0x80 == 0 {
		return nil
	}
	return p.take(3 * (2 << (flags & 7)))
}

// frame reads an image descriptor. timing is the body of its control extension, or nil.
func (p *gifParser) frame(global, timing []byte) *gifFrame {
	b := p.take(9)
	corner := image.Pt(int(le.Uint16(b)), int(le.Uint16(b[2:])))
	size := image.Pt(int(le.Uint16(b[4:])), int(le.Uint16(b[6:])))
	f := &gifFrame{
		patch:       patch{rect: image.Rectangle{Min: corner, Max: corner.Add(size)}, duration: unsetDuration},
		transparent: -1, interlaced: b[8]&0x40 != 0, colours: p.colourTable(b[8]),
	}
	if f.colours == nil {
		f.colours = global
	}
	f.codeSize, f.blocks = int(p.take(1)[0]), p.blocks()
	if timing == nil {
		return f
	}
	switch timing[0] >> 2 & 7 {
	case 2:
		f.disposal = clearPatch
	case 3, 4: // some writers set the third bit for "3"
		f.disposal = undoPatch
	}
	if hundredths := int(le.Uint16(timing[1:])); hundredths > 1 {
		f.duration = 10 * hundredths
	}
	if timing[0]&1 != 0 {
		f.transparent = int(timing[3])
	}
	return f
}

// gifPass is the rows first, first+step and so on.
type gifPass struct{ first, step int }

func (p *gifParser) paint(canvas *raster.Canvas, f *gifFrame) error {
	if f.colours == nil {
		return formatGIF.Damaged("frame %d has no colours", f.number)
	}
	var palette raster.Palette
	for i := range palette {
		palette[i] = rgba(0, 0, 0, 255)
		if c := f.colours[min(3*i, len(f.colours)):]; len(c) > 0 {
			palette[i] = rgba(c[0], c[1], c[2], 255)
		}
	}
	mix := raster.Replace
	if f.transparent >= 0 {
		palette[f.transparent], mix = 0, cover
	}
	var codes []byte
	for b := f.blocks; b[0] != 0; b = b[1+int(b[0]):] {
		codes = append(codes, b[1:][:b[0]]...)
	}
	p.lzw.Reset(bytes.NewReader(codes), lzw.LSB, f.codeSize)

	passes := []gifPass{{0, 1}}
	if f.interlaced {
		passes = []gifPass{{0, 8}, {4, 8}, {2, 4}, {1, 2}}
	}
	row, shown := make([]byte, f.rect.Dx()), f.rect.Intersect(canvas.Bounds())
	pixels := make([]byte, 4*shown.Dx())
	for _, pass := range passes {
		for y := f.rect.Min.Y + pass.first; y < f.rect.Max.Y; y += pass.step {
			if _, err := io.ReadFull(&p.lzw, row); err != nil {
				return f.broken()
			}
			if y >= shown.Max.Y {
				continue
			}
			palette.Expand(pixels, row[:shown.Dx()])
			if err := canvas.PaintRow(image.Pt(shown.Min.X, y), pixels, mix); err != nil {
				return err
			}
		}
	}
	return nil
}

// cover is blend for pixels that are opaque or zero, two at a time.
func cover(dst, src []byte) {
	const alphaBits = 1<<32 | 1
	for ; len(src) >= 8 && len(dst) >= 8; dst, src = dst[8:], src[8:] {
		over := le.Uint64(src)
		opaque := over >> 31 & alphaBits * 0xffffffff
		le.PutUint64(dst, le.Uint64(dst)&^opaque|over)
	}
	blend(dst, src)
}
