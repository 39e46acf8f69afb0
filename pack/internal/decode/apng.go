package decode

import (
	"cmp"
	"image"

	"github.com/packrat-build/packrat/pack/internal/inflate"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

func isAnimatedPNG(data []byte) bool {
	for c, rest := nextChunk(data[len(pngSignature):]); c != nil; c, rest = nextChunk(rest) {
		switch string(c.name()) {
		case "acTL":
			return true
		case "IDAT":
			return false
		}
	}
	return false
}

// apng is an animated PNG taken apart.
type apng struct {
	header                []byte
	palette, transparency pngChunk
	w, h, declared        int
	loop                  bool
	frames                []apngFrame
	sequence              uint32 // the number that the next fcTL or fdAT must have
}

type apngFrame struct {
	patch
	over       bool
	compressed []byte
}

func (d *Decoder) readAPNG(data []byte, frame func(*raster.Canvas) error) (Info, error) {
	var a apng
	for c, rest := nextChunk(data[len(pngSignature):]); ; c, rest = nextChunk(rest) {
		if c == nil {
			return Info{}, formatPNG.CutOff()
		}
		if string(c.name()) == "IEND" {
			break
		}
		if err := a.add(c); err != nil {
			return Info{}, err
		}
	}
	if len(a.frames) != a.declared || a.declared == 0 {
		return Info{}, formatPNG.Damaged("it has %d of its %d frames", len(a.frames), a.declared)
	}
	patches := make([]patch, len(a.frames))
	for i, f := range a.frames {
		// A pixel takes at least a bit, so this shows before any memory is taken for the canvas.
		if f.rect.Dx()*f.rect.Dy()/8 > inflate.MaxRatio*len(f.compressed) {
			return Info{}, formatPNG.Damaged("frame %d has too few pixels", i+1)
		}
		patches[i] = f.patch
		patches[i].paint = func(canvas *raster.Canvas) error {
			m, err := d.png.DecodeCanvas(a.still(&f))
			if err != nil {
				return err
			}
			return lay(canvas, f.rect.Min, &m, f.over)
		}
	}
	return play(a.w, a.h, patches, a.loop, frame)
}

// apngChunks gives the shortest and longest body of each chunk that matters.
var apngChunks = map[string][2]int{
	"IHDR": {13, 13}, "PLTE": {0, 768}, "tRNS": {0, 256}, "acTL": {8, 8}, "fcTL": {26, 26},
	"IDAT": {0, 1<<31 - 1}, "fdAT": {4, 1<<31 - 1},
}

func (a *apng) add(c pngChunk) error {
	name, body := string(c.name()), c.body()
	length, matters := apngChunks[name]
	switch {
	case (a.header == nil) != (name == "IHDR"):
		return formatPNG.Damaged("it does not start with exactly one header")
	case !matters:
		return nil
	case len(body) < length[0] || len(body) > length[1] || !c.intact():
		return formatPNG.Damaged("its %s chunk has a wrong length or checksum", name)
	}
	if name == "fcTL" || name == "fdAT" {
		if be.Uint32(body) != a.sequence {
			return formatPNG.Damaged("its frames are out of order")
		}
		a.sequence++
		body = body[4:]
	}
	switch name {
	case "IHDR":
		a.header, a.w, a.h = body, dimension(body), dimension(body[4:])
	case "PLTE":
		a.palette = c
	case "tRNS":
		a.transparency = c
	case "acTL":
		if a.declared != 0 && a.declared != dimension(body) { // Survey reads no count that follows the pixels
			return formatPNG.Damaged("it gives two counts of frames")
		}
		a.declared, a.loop = dimension(body), endless(be.Uint32(body[4:]))
		return formatPNG.CheckSize(a.w, a.h, a.declared)
	case "fcTL":
		return a.addFrame(body)
	case "IDAT", "fdAT": // data before the first fcTL is a picture for programs that do not animate
		if n := len(a.frames); n > 0 {
			a.frames[n-1].compressed = append(a.frames[n-1].compressed, body...)
		}
	}
	return nil
}

func (a *apng) addFrame(body []byte) error {
	w, h, x, y := dimension(body), dimension(body[4:]), dimension(body[8:]), dimension(body[12:])
	numerator, denominator := int(be.Uint16(body[16:])), cmp.Or(int(be.Uint16(body[18:])), 100)
	dispose, blend := disposal(body[20]), body[21]
	switch {
	case len(a.frames) >= max(1, a.declared): // the first fcTL may come before acTL
		return formatPNG.Damaged("it has more than its %d frames", a.declared)
	case w == 0 || h == 0 || x+w > a.w || y+h > a.h:
		return formatPNG.Damaged("frame %d does not lie on its canvas", len(a.frames)+1)
	case dispose > undoPatch || blend > 1:
		return formatPNG.Damaged("frame %d has an unknown way of blending", len(a.frames)+1)
	}
	duration := unsetDuration
	if numerator > 0 {
		duration = max(1, (1000*numerator+denominator/2)/denominator)
	}
	a.frames = append(a.frames, apngFrame{
		patch: patch{rect: image.Rect(x, y, x+w, y+h), disposal: dispose, duration: duration},
		over:  blend == 1,
	})
	return nil
}

// still returns f as a PNG file of its own.
func (a *apng) still(f *apngFrame) []byte {
	header := be.AppendUint32(be.AppendUint32(nil, uint32(f.rect.Dx())), uint32(f.rect.Dy()))
	file := appendChunk([]byte(pngSignature), "IHDR", append(header, a.header[8:]...))
	file = append(append(file, a.palette...), a.transparency...)
	return appendChunk(appendChunk(file, "IDAT", f.compressed), "IEND", nil)
}
