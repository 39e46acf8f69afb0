package decode

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

func pngFile(chunks ...[]byte) []byte {
	return appendChunk(append([]byte(pngSignature), slices.Concat(chunks...)...), "IEND", nil)
}

func ihdr(w, h uint32) []byte {
	return appendChunk(nil, "IHDR", pack(be, w, h, "\x08\x06\x00\x00\x00"))
}

func actl(frames, plays uint32) []byte { return appendChunk(nil, "acTL", pack(be, frames, plays)) }

// fctl describes a frame one pixel high.
func fctl(sequence, x, w uint32, numerator, denominator int, d disposal, blend uint8) []byte {
	return appendChunk(nil, "fcTL", pack(be, sequence, w, uint32(1), x, uint32(0), numerator, denominator, uint8(d), blend))
}

// squareFctl describes a first frame that is as high as it is wide.
func squareFctl(side uint32) []byte {
	return appendChunk(nil, "fcTL", pack(be, uint32(0), side, side, uint32(0), uint32(0), 1, 10, uint8(keepPatch), uint8(0)))
}

func pngRow[T uint8 | uint32](pixels ...T) []byte {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write(pack(le, "\x00", pixels))
	_ = w.Close()
	return b.Bytes()
}

func idat(row []byte) []byte { return appendChunk(nil, "IDAT", row) }

func fdat(sequence uint32, row []byte) []byte {
	return appendChunk(nil, "fdAT", pack(be, sequence, row))
}

func TestAPNGCompositing(t *testing.T) {
	const halfBlue, faint uint32 = 0x80ff0000, 0x7f010101
	split := pngRow(none, green)
	got := mustRead(t, "a.png", pngFile(ihdr(3, 1), actl(6, 2),
		idat(pngRow(white, white, white)), // not a frame
		fctl(0, 0, 3, 1, 30, keepPatch, 0), fdat(1, pngRow(red, red, halfBlue)),
		fctl(2, 1, 2, 5, 0, undoPatch, 1), fdat(3, pngRow(halfBlue, halfBlue)),
		fctl(4, 0, 2, 0, 10, keepPatch, 1), fdat(5, split[:4]), fdat(6, split[4:]),
		fctl(7, 0, 1, 1, 1, clearPatch, 0), fdat(8, pngRow(faint)),
		fctl(9, 2, 1, 1, 5000, keepPatch, 0), fdat(10, pngRow(none)),
		fctl(11, 0, 1, 1, 1, keepPatch, 1), fdat(12, pngRow(faint)),
	))
	got.want(t,
		[]uint32{red, red, halfBlue},
		[]uint32{red, 0xff80007f, 0xc0ff0000},
		[]uint32{red, green, halfBlue},
		[]uint32{faint, green, halfBlue},
		[]uint32{none, green, none},
		[]uint32{faint, green, none})
	if !slices.Equal(got.Durations, []int{33, 50, 100, 1000, 1, 1000}) || *got.Loop {
		t.Errorf("durations %v, loop %v", got.Durations, *got.Loop)
	}
}

func TestAPNGWithPaletteAndLateFrameCount(t *testing.T) {
	mustRead(t, "a.png", pngFile(
		appendChunk(nil, "IHDR", pack(be, uint32(2), uint32(1), "\x08\x03\x00\x00\x00")),
		appendChunk(nil, "PLTE", []byte{0, 0, 0, 255, 0, 0, 0, 255, 0}), appendChunk(nil, "tRNS", []byte{0}),
		fctl(0, 0, 2, 1, 10, keepPatch, 0), actl(2, 0), idat(pngRow[uint8](1, 1)),
		fctl(1, 0, 2, 1, 10, keepPatch, 1), fdat(2, pngRow[uint8](0, 2)),
	)).want(t, []uint32{red, red}, []uint32{red, green})
}

func TestBrokenAPNGIsNeverItsFirstFrame(t *testing.T) {
	start := slices.Concat(ihdr(1, 1), actl(2, 0), fctl(0, 0, 1, 1, 1, keepPatch, 0), idat(pngRow(red)))
	second := fctl(1, 0, 1, 1, 1, keepPatch, 0)
	flipped := fdat(2, pngRow(red))
	flipped[15] ^= 1
	for want, rest := range map[string][][]byte{
		"1 of its 2 frames": nil,
		"no pixel data":     {second},
		"out of order":      {second, fdat(3, pngRow(red))},
		"checksum":          {second, flipped},
		"does not lie":      {fctl(1, 1, 1, 1, 1, keepPatch, 0)},
		"more than its 2":   {second, fdat(2, pngRow(red)), fctl(3, 0, 1, 1, 1, keepPatch, 0)},
	} {
		if _, err := read(&used, "a.png", pngFile(start, slices.Concat(rest...))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

// gifFile has red and green for its colours.
func gifFile(w, h int, blocks ...[]byte) []byte {
	return pack(le, "GIF89a", w, h, "\x80\x00\x00", "\xff\x00\x00\x00\xff\x00", slices.Concat(blocks...), ";")
}

// gifDot is a frame of one green pixel.
func gifDot(x, y int) []byte { return pack(le, ",", x, y, 1, 1, "\x00\x02\x02\x4c\x01\x00") }

func TestGIFCompositing(t *testing.T) {
	colours := color.Palette{color.NRGBA{}, color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}}
	row := func(x int, pixels ...uint8) *image.Paletted {
		return &image.Paletted{Pix: pixels, Stride: len(pixels), Rect: image.Rect(x, 0, x+len(pixels), 1), Palette: colours}
	}
	for count, loop := range map[int]bool{0: true, -1: false, 3: false, 65535: true} {
		var file bytes.Buffer
		if err := gif.EncodeAll(&file, &gif.GIF{
			Config:    image.Config{Width: 3, Height: 1},
			Image:     []*image.Paletted{row(1, 1, 1), row(0, 2, 0, 2), row(1, 3), row(0, 3)},
			Disposal:  []byte{gif.DisposalNone, gif.DisposalPrevious, gif.DisposalBackground, 0},
			Delay:     []int{0, 1, 2, 250},
			LoopCount: count,
		}); err != nil {
			t.Fatal(err)
		}
		got := mustRead(t, "a.gif", file.Bytes())
		got.want(t, []uint32{none, red, red}, []uint32{green, red, green}, []uint32{none, blue, red}, []uint32{blue, none, red})
		if !slices.Equal(got.Durations, []int{100, 100, 20, 2500}) || *got.Loop != loop {
			t.Errorf("count %d: durations %v, loop %v", count, got.Durations, *got.Loop)
		}
	}
}

func TestGIFFramesOffTheCanvas(t *testing.T) {
	mustRead(t, "a.gif", gifFile(0, 0, gifDot(1, 0), gifDot(5, 0), gifDot(0, 9), gifDot(0, 0))).
		want(t, []uint32{none, green}, []uint32{none, green}, []uint32{none, green}, []uint32{green, green})
}

// Flat pictures compress as far as any can, so they come nearest to being taken for hollow ones.
func TestFlatAnimationsAreNotTakenForDamaged(t *testing.T) {
	const side = 4096
	var file bytes.Buffer
	flat := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{color.Black, color.White})
	if err := gif.Encode(&file, flat, nil); err != nil {
		t.Fatal(err)
	}
	if outline := Survey("a.gif", file.Bytes()); outline.Width != side || outline.Height != side {
		t.Errorf("the outline is %+v", outline)
	}
	files := map[string][]byte{"a.gif": bytes.Clone(file.Bytes())}

	file.Reset()
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, flat); err != nil {
		t.Fatal(err)
	}
	pixels := bytes.Index(file.Bytes(), []byte("IDAT")) - 4
	files["a.apng"] = slices.Concat(file.Bytes()[:pixels], actl(1, 0), squareFctl(side), file.Bytes()[pixels:])

	for name, data := range files {
		if _, err := new(Decoder).Read(name, data, Options{}, func(*raster.Image) error { return nil }); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
