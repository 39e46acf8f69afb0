// Package sprites draws Packrat atlases with Ebitengine. Copy it into your game.
package sprites

import (
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/packrat-build/packrat/client"
)

// Textures holds the pages of each atlas that has been drawn.
type Textures map[*client.Atlas][]*ebiten.Image

// Apply uploads what [client.Live.Update] changed, and frees the textures it replaces.
func (t Textures) Apply(changes []client.Change) {
	for _, change := range changes {
		old, drawn := t[change.Atlas]
		if !drawn {
			continue
		}
		pages := change.Atlas.Pages()
		textures := make([]*ebiten.Image, len(pages))
		for i, texture := range old {
			if i < len(pages) && texture.Bounds() == pages[i].Bounds() {
				textures[i] = texture
			} else {
				texture.Deallocate()
			}
		}
		for _, r := range change.Regions {
			if textures[r.Page] == nil {
				textures[r.Page] = ebiten.NewImage(r.Rect.Dx(), r.Rect.Dy())
			}
			// Ebitengine takes premultiplied alpha.
			pixels := image.NewRGBA(r.Rect)
			draw.Draw(pixels, r.Rect, pages[r.Page], r.Rect.Min, draw.Src)
			textures[r.Page].SubImage(r.Rect).(*ebiten.Image).WritePixels(pixels.Pix)
		}
		t[change.Atlas] = textures
	}
}

// Part returns a rectangle of a page, valid until the next Apply.
func (t Textures) Part(atlas *client.Atlas, page int, r image.Rectangle) *ebiten.Image {
	if t[atlas] == nil {
		for _, p := range atlas.Pages() {
			t[atlas] = append(t[atlas], ebiten.NewImageFromImage(p))
		}
	}
	return t[atlas][page].SubImage(r).(*ebiten.Image)
}

// Draw draws a frame as its source looked, with its pivot at the origin of place. A key that the
// atlas lacks draws nothing.
func (t Textures) Draw(dst *ebiten.Image, atlas *client.Atlas, key string, place ebiten.GeoM) {
	f, ok := atlas.Frame(key)
	if !ok {
		return
	}
	var op ebiten.DrawImageOptions
	if f.Rotated {
		// A quarter turn back, with none of the rounding in a sine.
		op.GeoM.Scale(0, 0)
		op.GeoM.SetElement(0, 1, 1)
		op.GeoM.SetElement(1, 0, -1)
		op.GeoM.Translate(0, float64(f.Rect.Dx()))
	}
	op.GeoM.Translate(float64(f.Offset.X)-f.PivotX*float64(f.Source.X), float64(f.Offset.Y)-f.PivotY*float64(f.Source.Y))
	drawPart(dst, atlas, t.Part(atlas, f.Page, f.Rect), op, place)
}

// Print draws text in a bitmap font, with the top left of its first line at the origin of place. A
// font that the atlas lacks draws nothing.
func (t Textures) Print(dst *ebiten.Image, atlas *client.Atlas, font, text string, place ebiten.GeoM) {
	f, ok := atlas.Font(font)
	if !ok {
		return
	}
	for g, corner := range f.Layout(text) {
		var op ebiten.DrawImageOptions
		op.GeoM.Translate(float64(corner.X), float64(corner.Y))
		drawPart(dst, atlas, t.Part(atlas, g.Page, g.Rect), op, place)
	}
}

// drawPart takes options that are in the atlas's own pixels.
func drawPart(dst *ebiten.Image, atlas *client.Atlas, part *ebiten.Image, op ebiten.DrawImageOptions, place ebiten.GeoM) {
	if atlas.Sampling().Filter == "linear" {
		op.Filter = ebiten.FilterLinear
	}
	op.GeoM.Scale(1/atlas.Scale(), 1/atlas.Scale())
	op.GeoM.Concat(place)
	dst.DrawImage(part, &op)
}
