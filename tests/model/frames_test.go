package model_test

import (
	"image"
	"path"
	"strings"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// pictures are what an atlas should hold, by name or by key.
type pictures = map[string]*image.NRGBA

// frames applies the settings of the atlases in art/ to their sources, which are given by name.
func (s settings) frames(sources pictures) pictures {
	frames := pictures{}
	for name, m := range sources {
		if s["exclude"] != "[]" && strings.HasPrefix(name, "b/") {
			continue
		}
		if s["sprite rule"] == turnIdle && strings.HasPrefix(path.Base(name), "idle_") {
			m = clockwise(m)
		}
		kept := s.has("layout", "grid") || s["sprite rule"] == keepA && strings.HasPrefix(name, "a/")
		if s.has("trim", "crop") && !kept {
			m = cropped(m)
		}
		if s.has("alpha", "premultiply") {
			m = premultiplied(m)
		}
		if s["sprite rule"] == numberRuns && strings.HasPrefix(path.Base(name), "run_") {
			name += "_0000"
		}
		frames[s.key(name)] = m
	}
	return frames
}

func (s settings) key(name string) string {
	if s["rename"] == renameTwo {
		name = strings.ReplaceAll(name, "run", "dash")
		if strings.HasPrefix(name, "a/") {
			name = "z" + name[1:]
		}
	}
	return strings.Trim(s["prefix"], `"`) + name
}

func cut(m *image.NRGBA, r image.Rectangle) *image.NRGBA {
	return testart.Pad(m.SubImage(r).(*image.NRGBA), 0, 0, 0, 0)
}

func clockwise(m *image.NRGBA) *image.NRGBA {
	w, h := m.Rect.Dx(), m.Rect.Dy()
	turned := image.NewNRGBA(image.Rect(0, 0, h, w))
	for y := range h {
		for x := range w {
			turned.SetNRGBA(h-1-y, x, m.NRGBAAt(x, y))
		}
	}
	return turned
}

func cropped(m *image.NRGBA) *image.NRGBA {
	var visible image.Rectangle
	for y := range m.Rect.Dy() {
		for x := range m.Rect.Dx() {
			if m.NRGBAAt(x, y).A > 0 {
				visible = visible.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if visible.Empty() {
		return image.NewNRGBA(image.Rect(0, 0, 1, 1))
	}
	return cut(m, visible)
}

func premultiplied(m *image.NRGBA) *image.NRGBA {
	m = testart.Pad(m, 0, 0, 0, 0)
	for i := range m.Pix {
		if i%4 != 3 {
			m.Pix[i] = uint8((int(m.Pix[i])*int(m.Pix[i|3]) + 127) / 255)
		}
	}
	return m
}
