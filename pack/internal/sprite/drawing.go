package sprite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/svg"
)

// Drawings is what a source needs if any of its files is an SVG.
type Drawings struct {
	Render spec.Renderer
	Fonts  func() (fonts [][]byte, faces []svg.Face, err error)
	// Open returns the file that a drawing, given by its Path, links.
	Open func(drawing, link string) ([]byte, error)
}

// drawing is an SVG, which is drawn at each size that a view of it is asked for.
type drawing struct {
	*svg.Drawing
	*loader
	drawn map[image.Point]view
	err   error // the first, after which every size is blank
}

// open calls each with every picture of a file. A picture is valid only during its call.
func (l *loader) open(f File, o decode.Options, each func(view) error) (decode.Info, error) {
	if !spec.IsDrawing(f.Path) {
		return Decode(f, o, func(m *raster.Canvas) error { return each(viewOf(m)) })
	}
	parsed, err := svg.Parse(f.Data, svg.Needs{
		Open: func(link string) ([]byte, error) { return l.Drawings.Open(f.Path, link) },
		PNG:  func(name string, data []byte) ([]byte, error) { return asPNG(File{Path: name, Data: data}, o) },
		Faces: func() ([]svg.Face, error) {
			_, faces, err := l.Drawings.Fonts()
			return faces, err
		},
	})
	if err == nil {
		d := &drawing{Drawing: parsed, loader: l, drawn: map[image.Point]view{}}
		err = each(d.whole())
		err = cmp.Or(d.err, err)
	}
	return decode.Info{}, spec.ProblemsOf(f.Path, err).Err()
}

// asPNG lets a drawing show any picture that packrat reads, as packrat reads it.
func asPNG(f File, o decode.Options) ([]byte, error) {
	var out bytes.Buffer
	o.Layers, o.SplitLayers = nil, false
	_, err := Decode(f, o, func(m *raster.Canvas) error {
		if out.Len() > 0 {
			return errors.New("it is animated; use a still picture")
		}
		flat := raster.New(m.W, m.H)
		raster.Draw(flat, 0, 0, m.Picture(), raster.Upright)
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, &image.NRGBA{Pix: flat.Pix, Stride: 4 * m.W, Rect: m.Bounds()})
	})
	if err != nil {
		return nil, errors.New(spec.ProblemsOf("", err)[0].Message)
	}
	return out.Bytes(), nil
}

// whole returns the view of the drawing at its own size. Only a grid looks at that one's canvas.
func (d *drawing) whole() view {
	v := blank(d.Size)
	if d.Sprite.Grid != nil {
		v = d.at(d.Size)
	}
	v.vector = &vector{drawing: d, area: v.area}
	return v
}

func blank(size image.Point) view { return viewOf(raster.NewCanvas(size.X, size.Y)) }

func (d *drawing) warn(warnings []string) {
	for _, w := range warnings {
		if !slices.Contains(d.source.Warnings, w) {
			d.source.Warnings = append(d.source.Warnings, w)
		}
	}
}

func canDraw(size image.Point) bool {
	return max(size.X, size.Y) <= spec.MaxSide && size.X*size.Y <= spec.MaxDrawingPixels
}

// at returns the whole drawing at a size.
func (d *drawing) at(size image.Point) view {
	v, found := d.drawn[size]
	if !found && d.err == nil {
		v, d.err = d.render(size)
		d.drawn[size] = v
	}
	if d.err != nil {
		return blank(image.Pt(1, 1))
	}
	return v
}

func (d *drawing) render(size image.Point) (v view, err error) {
	if !canDraw(size) {
		return v, fmt.Errorf("it would be drawn at %dx%d, past the limit of %d million pixels; make it smaller, as a sprite rule's `scale` does",
			size.X, size.Y, spec.MaxDrawingPixels/1_000_000)
	}
	text, canvas, err := d.At(size)
	job := spec.Drawing{Text: text, FontSize: svg.FontSize}
	if err == nil && d.HasText {
		job.Fonts, _, err = d.Drawings.Fonts()
	}
	if err != nil {
		return v, err
	}
	data, remarks, err := d.Drawings.Render(job)
	if errors.Is(err, spec.ErrNotDrawn) {
		return blank(size), nil
	}
	if err != nil {
		return v, err
	}
	warnings, notes, err := svg.Judge(string(remarks))
	if err != nil {
		return v, err
	}
	d.warn(slices.Concat(d.Warnings, warnings))
	for _, note := range notes {
		d.note(note)
	}
	_, err = Decode(File{Path: "drawn.png", Data: data}, decode.Options{}, func(m *raster.Canvas) error {
		if m.Bounds().Size() == canvas {
			v = viewOfPicture(m.Crop(image.Rectangle{Max: size}))
		}
		return nil
	})
	if err != nil || v.size() != size {
		return v, fmt.Errorf("resvg made no PNG of %dx%d pixels from it; install resvg again", size.X, size.Y)
	}
	return v, nil
}

// part returns an area of the drawing at a size, if its edges then lie between pixels. Otherwise
// it returns the area several times as large, to be reduced, so that no neighbour shows in it.
// Either way the cells of a grid share one picture.
func (d *drawing) part(area image.Rectangle, size image.Point) view {
	from := area.Size()
	exact := true
	enlarge := func(p image.Point) image.Point {
		exact = exact && p.X*size.X%from.X == 0 && p.Y*size.Y%from.Y == 0
		return image.Pt(p.X*size.X/from.X, p.Y*size.Y/from.Y)
	}
	whole, start := enlarge(d.Size), enlarge(area.Min)
	if from == d.Size || exact && size.X*from.Y == size.Y*from.X {
		return d.at(whole).part(image.Rectangle{Min: start, Max: start.Add(size)})
	}
	const finer = 3
	zoomFor := func(size image.Point) int { return max((size.X+from.X-1)/from.X, (size.Y+from.Y-1)/from.Y) }
	zoom := zoomFor(size.Mul(finer))
	for zoom > zoomFor(size) && !canDraw(d.Size.Mul(zoom)) {
		zoom--
	}
	return d.at(d.Size.Mul(zoom)).part(image.Rectangle{Min: area.Min.Mul(zoom), Max: area.Max.Mul(zoom)})
}

// vector is an area of a drawing, turned clockwise. It stands in for the canvas of a view.
type vector struct {
	*drawing
	area    image.Rectangle
	degrees int
}

// part is that of the drawing, for an area of the turned picture.
func (t *vector) part(area image.Rectangle, size image.Point) view {
	if area.Empty() {
		return blank(size)
	}
	around := turnedSize(t.area.Size(), t.degrees)
	for range (360 - t.degrees) % 360 / 90 { // the rest of a full turn
		area = turnedArea(area, around.Y)
		around = turnedSize(around, 90)
	}
	v, err := t.drawing.part(area.Add(t.area.Min), turnedSize(size, t.degrees)).turned(t.degrees)
	if err != nil {
		t.err = cmp.Or(t.err, err)
		return blank(size)
	}
	return v
}
