package aseprite

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	chunkOldPalette   = 0x0004
	chunkOldPalette64 = 0x0011
	chunkLayer        = 0x2004
	chunkCel          = 0x2005
	chunkCelExtra     = 0x2006
	chunkColourSpace  = 0x2007
	chunkTags         = 0x2018
	chunkPalette      = 0x2019
	chunkUserData     = 0x2020
	chunkSlice        = 0x2022
	chunkTileset      = 0x2023
)

// Kinds of cel.
const (
	rawCel = iota
	linkedCel
	compressedCel
	tilemapCel
)

func (p *parser) chunk(kind uint16, r *reader) error {
	if kind != chunkUserData && kind != chunkCelExtra {
		p.waiting = p.waiting[:0]
	}
	switch kind {
	case chunkUserData:
		p.userData(*r)
	case chunkLayer:
		return p.layer(r)
	case chunkCel:
		return p.cel(r)
	case chunkTileset:
		return p.tileset(r)
	case chunkTags:
		return p.tagList(r)
	case chunkSlice:
		p.slice(r)
	case chunkColourSpace:
		p.colourSpace(*r)
	case chunkPalette:
		p.palette(r)
	case chunkOldPalette, chunkOldPalette64:
		p.legacyPalette(r, kind == chunkOldPalette64)
	}
	return nil
}

func (p *parser) current() *frame { return &p.frames[len(p.frames)-1] }

// colourSpace takes a copy of the reader, so that a damaged chunk counts as missing.
func (p *parser) colourSpace(r reader) {
	const embedded, hasGamma = 2, 1
	kind, flags, gamma := r.u16(), r.u16(), r.i32()
	r.skip(8)
	switch {
	case r.short:
	case kind == embedded:
		p.Profile = r.bytes(r.i32())
	case flags&hasGamma != 0:
		p.Gamma = float64(gamma) / 65536
	}
}

func (p *parser) layer(r *reader) error {
	flags, kind, depth := r.u16(), r.u16(), r.u16()
	r.skip(4)
	l := &layer{
		index: len(p.layers), kind: kind, mode: blendMode(r.u16()), opacity: r.u8(),
		visible: flags&1 != 0, background: flags&8 != 0, reference: flags&64 != 0,
	}
	r.skip(3)
	l.name = r.text()
	if kind == tilemapLayer {
		l.tileset = r.u32()
	}
	if !p.layerOpacity {
		l.opacity = 255
	}
	if l.background || kind == groupLayer && !p.groupsBlend {
		l.mode, l.opacity = modeNormal, 255
	}
	switch {
	case len(p.layers) == maxLayers:
		return format.Damaged("it has more than %d layers", maxLayers)
	case depth > maxNesting:
		return fmt.Errorf("layer %q is nested deeper than the limit of %d groups; move it up", l.name, maxNesting)
	case depth > len(p.open) || depth > 0 && p.open[depth-1].kind != groupLayer:
		return format.Damaged("layer %q is inside a group that is not there", l.name)
	case depth > 0:
		l.parent = p.open[depth-1]
	}
	if depth < len(p.open) {
		l.sibling = p.open[depth].sibling + 1
	}
	p.open = append(p.open[:depth], l)
	l.top = p.open[0]
	p.layers, p.waiting = append(p.layers, l), append(p.waiting, &l.note)
	return nil
}

func (p *parser) cel(r *reader) error {
	p.objects++
	index := r.u16()
	c := cel{at: image.Pt(r.i16(), r.i16()), opacity: r.u8()}
	kind := r.u16()
	c.z = r.i16()
	r.skip(5)
	key := celKey{len(p.frames) - 1, index}
	if index >= len(p.layers) || p.layers[index].kind == groupLayer {
		return format.Damaged("frame %d has a cel that belongs to no layer", len(p.frames))
	}
	c.layer = p.layers[index]
	if p.pictures[key] != nil {
		return format.Damaged("frame %d has two cels on layer %q", len(p.frames), c.layer.name)
	}

	switch kind {
	case linkedCel:
		// The editor saves no cel for an empty picture, and shows a link to one as empty.
		c.picture = p.pictures[celKey{r.u16(), index}]
		if c.picture == nil {
			return nil
		}
	case rawCel, compressedCel:
		c.picture = &picture{w: r.u16(), h: r.u16(), unit: p.pixelSize, compressed: kind == compressedCel}
		c.picture.data = r.data
	case tilemapCel:
		c.picture = &picture{w: r.u16(), h: r.u16(), unit: 4, compressed: true}
		if bits := r.u16(); bits != 32 {
			return format.Unsupported("tiles of %d bits", bits)
		}
		c.picture.tiles = &tileMasks{r.u32(), r.u32(), r.u32(), r.u32()}
		r.skip(10)
		c.picture.data = r.data
	default:
		return format.Unsupported("a new kind of cel (%d) on layer %q", kind, c.layer.name)
	}
	if c.picture.area() > 0 {
		p.pictures[key], p.waiting = c.picture, append(p.waiting, &c.picture.note)
		p.current().cels = append(p.current().cels, c)
	}
	return nil
}

func (p *parser) tileset(r *reader) error {
	const external, embedded, zeroIsEmpty = 1, 2, 4
	p.objects++
	id, flags, count := r.u32(), r.u32(), r.u32()
	t := &tileset{w: r.u16(), h: r.u16(), count: int(count), zeroIsEmpty: flags&zeroIsEmpty != 0}
	r.skip(16)
	name := r.text()
	if t.w == 0 || t.h == 0 {
		return format.Damaged("the tiles of tileset %q are %dx%d", name, t.w, t.h)
	}
	if count > spec.MaxFilePixels || int64(t.w)*int64(t.h)*int64(count) > spec.MaxFilePixels {
		return tooManyPixels("tiles")
	}
	if flags&external != 0 {
		r.skip(8)
	}
	if flags&embedded != 0 {
		t.picture = &picture{w: t.w, h: t.h * t.count, unit: p.pixelSize, data: r.bytes(r.i32()), compressed: true}
	}
	p.tilesets[id] = t
	return nil
}

func (p *parser) palette(r *reader) {
	p.newPalette = true
	r.skip(4)
	first, last := r.u32(), min(r.u32(), 255) // a pixel indexes no further
	r.skip(8)
	run := paletteRun{first: int(min(first, 256))}
	for i := first; i <= last && !r.short; i++ {
		named := r.u16()&1 != 0
		run.colours = append(run.colours, pixel{uint8(r.u8()), uint8(r.u8()), uint8(r.u8()), uint8(r.u8())})
		if named {
			r.skip(r.u16())
		}
	}
	p.addColours(run)
}

func (p *parser) legacyPalette(r *reader, sixBits bool) {
	p.oldPalette = true
	if p.newPalette {
		return
	}
	channel := func() uint8 {
		v := uint8(r.u8())
		if sixBits {
			return v<<2 | v>>4
		}
		return v
	}
	first := 0
	for packets := r.u16(); packets > 0 && !r.short; packets-- {
		first += r.u8()
		run := paletteRun{first: min(first, 256)}
		for range (r.u8()+255)%256 + 1 { // 0 stands for 256
			run.colours = append(run.colours, pixel{channel(), channel(), channel(), 255})
		}
		p.addColours(run)
	}
}

func (p *parser) addColours(run paletteRun) {
	p.objects++
	p.current().palette = append(p.current().palette, run)
}

func (p *parser) tagList(r *reader) error {
	count := r.u16()
	r.skip(8)
	if n := len(p.tags) + count; n > spec.MaxFileFrames {
		return fmt.Errorf("the file has %d tags, over the limit of %d; split the file", n, spec.MaxFileFrames)
	}
	first := len(p.tags)
	for ; count > 0 && !r.short; count-- {
		t := notedTag{tag: tag{from: r.u16(), to: r.u16(), direction: r.u8(), repeats: r.u16()}}
		r.skip(6)
		t.note.colour = pixel{uint8(r.u8()), uint8(r.u8()), uint8(r.u8()), 255} // until user data says otherwise
		r.skip(1)
		t.name = r.text()
		p.tags = append(p.tags, t)
	}
	for i := first; i < len(p.tags); i++ {
		p.waiting = append(p.waiting, &p.tags[i].note)
	}
	return nil
}

func (p *parser) slice(r *reader) {
	p.objects++
	count, flags := r.u32(), r.u32()
	r.skip(4)
	s := Slice{Name: r.text(), HasCentre: flags&1 != 0, HasPivot: flags&2 != 0}
	rectangle := func() image.Rectangle {
		corner := image.Pt(r.i32(), r.i32())
		return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(r.i32(), r.i32()))}
	}
	for ; count > 0 && !r.short && p.objects <= maxObjects; count-- {
		p.objects++
		key := SliceKey{frame: int(min(r.u32(), spec.MaxFileFrames)), Bounds: rectangle()}
		if s.HasCentre {
			key.Centre = rectangle().Add(key.Bounds.Min)
		}
		if s.HasPivot {
			key.Pivot = image.Pt(r.i32(), r.i32()).Add(key.Bounds.Min)
		}
		s.keys = append(s.keys, key)
	}
	p.Slices = append(p.Slices, s)
	p.waiting = append(p.waiting, &p.Slices[len(p.Slices)-1].note)
}
