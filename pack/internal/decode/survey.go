package decode

import (
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/aseprite"
)

// Outline is what a file declares ahead of its pixels.
type Outline struct {
	Width, Height int            // 0 when only Read can tell
	Frames        int            // at least 1
	Aseprite      *aseprite.File // nil for any other format
}

// Survey outlines a file without decompressing anything, so that work past a limit can be refused
// before it is done. A file that it cannot make out passes for a still, and Read says what is wrong.
func Survey(name string, data []byte) Outline {
	var o Outline
	switch recognise(name, data) {
	case formatPNG:
		o = surveyPNG(data)
	case formatGIF:
		o = surveyGIF(data)
	case formatWebP:
		o = surveyWebP(data)
	case formatAseprite:
		f, err := aseprite.Parse(data)
		if err == nil {
			o = Outline{Width: f.Width, Height: f.Height, Frames: len(f.Durations()), Aseprite: f}
		}
	}
	if o.Frames < 1 || o.Frames > spec.MaxFileFrames || max(o.Width, o.Height) > spec.MaxSide {
		return Outline{Frames: 1}
	}
	if o.Width != o.Height {
		o.Width, o.Height = UprightSize(name, data, o.Width, o.Height)
	}
	return o
}

// UprightSize returns what becomes of the size in a file's header. The start of the file will do, as
// far as it holds the orientation.
func UprightSize(name string, data []byte, w, h int) (int, int) {
	return tagsOf(recognise(name, data), data).orientation.size(w, h)
}

func surveyPNG(data []byte) Outline {
	o := Outline{Frames: 1}
	for c, rest := nextChunk(data[len(pngSignature):]); c != nil && string(c.name()) != "IDAT"; c, rest = nextChunk(rest) {
		body := c.body()
		switch {
		case len(body) < 8:
		case string(c.name()) == "IHDR":
			o.Width, o.Height = dimension(body), dimension(body[4:])
		case string(c.name()) == "acTL":
			o.Frames = dimension(body)
		}
	}
	return o
}

func surveyWebP(data []byte) Outline {
	if !isAnimatedWebP(data) {
		return Outline{}
	}
	a, err := webpAnimation(data)
	if err != nil {
		return Outline{}
	}
	return Outline{Width: a.w, Height: a.h, Frames: len(a.frames)}
}

func surveyGIF(data []byte) Outline {
	p := &gifParser{data: data}
	screen := p.take(13)
	global := p.colourTable(screen[10])
	o := Outline{Width: int(le.Uint16(screen[6:])), Height: int(le.Uint16(screen[8:]))}
	for !p.short {
		switch p.take(1)[0] {
		case gifExtension:
			p.take(1)
			p.blocks()
		case gifPicture:
			f := p.frame(global, nil)
			if o.Frames == 0 {
				o.Width, o.Height = f.canvasAsFirst(o.Width, o.Height)
			}
			o.Frames++
		case 0:
		default:
			return o
		}
	}
	return o
}
