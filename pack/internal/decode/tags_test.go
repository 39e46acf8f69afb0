package decode

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	art "github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

// A colour as it is stored, and as Little CMS converts it from three spaces.
const (
	brick      uint32 = 0xff3c3cc8
	fromP3     uint32 = 0xff342ad9
	fromAdobe  uint32 = 0xff3939e7
	fromLinear uint32 = 0xff8585e5
)

var (
	displayP3 = art.Profile("Display P3", art.DisplayP3, art.SRGBCurve)
	linear    = art.Profile("sRGB, linear", art.SRGB, art.Sampled())
	brickPNG  = pngFile(ihdr(1, 1), idat(pngRow(brick)))
)

func readIn(t *testing.T, setting, name string, data []byte) decoded {
	t.Helper()
	got, err := readWith(&used, name, data, Options{Color: setting})
	if err != nil {
		t.Fatal(name, err)
	}
	return got
}

func iccp(profile []byte) []byte { return pack(be, "name\x00\x00", deflated(profile)) }

func withICCP(file, profile []byte) []byte { return art.WithChunk(file, "iCCP", iccp(profile)...) }

// withSegment puts an application's segment at the start of a JPEG file.
func withSegment(file []byte, marker uint8, body ...any) []byte {
	data := pack(be, body...)
	return slices.Concat(file[:2], pack(be, "\xff", marker, 2+len(data), data), file[2:])
}

// brickJPEG is near enough to brick.
func brickJPEG(t *testing.T) []byte {
	return testart.Run(t, brickPNG, "convert", "IN", "-quality", "100", "jpg:OUT")
}

// bmpV5 has one pixel, and the fields of its header that follow the masks.
func bmpV5(fields, profile []byte) []byte {
	header := pack(le, uint32(124), int32(1), int32(1), 1, 24, make([]byte, 40), fields, make([]byte, 68-len(fields)))
	return pack(le, "BM", make([]byte, 8), uint32(138), header, "\x3c\x3c\xc8\x00", profile)
}

// asepriteIn has two frames of brick, and a chunk about its colour space.
func asepriteIn(kind, flags int, gamma uint32, profile []byte) []byte {
	const header, frameHeader = 128, 16
	cel := &image.NRGBA{Pix: pack(le, brick), Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	file := art.Aseprite{Width: 1, Height: 1, Frames: 2, Layers: []art.Layer{{Name: "a", Cels: []*image.NRGBA{cel, cel}}}}.Bytes()
	chunk := pack(le, uint32(26+len(profile)), 0x2007, kind, flags, gamma, uint64(0), uint32(len(profile)), profile)
	for at, more := range map[int]int{0: len(chunk), header: len(chunk), header + 12: 1} {
		le.PutUint32(file[at:], le.Uint32(file[at:])+uint32(more))
	}
	return slices.Insert(file, header+frameHeader, chunk...)
}

// inEveryFormat returns files whose every frame starts with brick in a profile.
func inEveryFormat(t *testing.T, profile []byte) map[string][]byte {
	var blocks []byte
	for block := range slices.Chunk(profile, 255) {
		blocks = pack(be, blocks, uint8(len(block)), block)
	}
	gif := gifFile(2, 1, pack(be, "!\xff\x0bICCRGBG1012", blocks, "\x00"), gifDot(0, 0), gifDot(1, 0))
	half, webp := len(profile)/2, testart.Run(t, brickPNG, "convert", "IN", "-define", "webp:lossless=true", "webp:OUT")[riffHeader:]
	webpDot := riffChunk("ANMF", pack(le, pack24(0, 0, 0, 0, 10), "\x00", webp))
	return map[string][]byte{
		"a.png":         withICCP(brickPNG, profile),
		"palette.png":   withICCP(art.PNG(image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.NRGBA{200, 60, 60, 255}})), profile),
		"16.png":        withICCP(art.PNG(&image.NRGBA64{Pix: []byte{200, 200, 60, 60, 60, 60, 255, 255}, Stride: 8, Rect: image.Rect(0, 0, 1, 1)}), profile),
		"a.apng":        withICCP(pngFile(ihdr(2, 1), actl(2, 0), fctl(0, 0, 1, 1, 1, keepPatch, 0), idat(pngRow(brick)), fctl(1, 1, 1, 1, 1, keepPatch, 0), fdat(2, pngRow(red))), profile),
		"a.kra":         archive(t, kritaType, mergedImage, withICCP(brickPNG, profile)),
		"a.ora":         archive(t, "image/openraster", mergedImage, withICCP(brickPNG, profile)),
		"a.jpg":         withSegment(withSegment(brickJPEG(t), 0xe2, "ICC_PROFILE\x00\x01\x02", profile[:half]), 0xe2, "ICC_PROFILE\x00\x02\x02", profile[half:]),
		"a.webp":        riffChunk("RIFF", pack(le, "WEBP", riffChunk("VP8X", pack(le, uint32(0x20), pack24(0, 0))), riffChunk("ICCP", profile), webp)),
		"animated.webp": webpFile(1, 1, 0, riffChunk("ICCP", profile), webpDot, webpDot),
		"a.gif":         bytes.Replace(gif, []byte("\x00\x00\x00\xff\x00"), []byte("\x00\x00\xc8\x3c\x3c"), 1),
		"a.bmp":         bmpV5(pack(le, "DEBM", make([]byte, 52), uint32(128), uint32(len(profile))), profile),
		"a.psd":         psd{mode: psdRGB, w: 1, channels: [][]byte{{200}, {60}, {60}}, resources: resource(psdProfile, profile)}.bytes(),
		"16.psd":        psd{mode: psdRGB, w: 1, depth: 16, channels: [][]byte{{200, 200}, {60, 60}, {60, 60}}, resources: resource(psdProfile, profile)}.bytes(),
		"a.aseprite":    asepriteIn(2, 0, 0, profile),
	}
}

// wantFirst checks the first pixel of every frame, and the start of the only note.
func (d decoded) wantFirst(t *testing.T, name string, want uint32, note string) {
	t.Helper()
	tolerance := 0
	if strings.HasSuffix(name, ".jpg") {
		tolerance = 2
	}
	for _, frame := range d.frames {
		for shift := 0; shift < 32; shift += 8 {
			if d := int(frame[0]>>shift&255) - int(want>>shift&255); max(d, -d) > tolerance {
				t.Errorf("%s: got %08x, want %08x", name, frame[0], want)
				break
			}
		}
	}
	got := strings.Join(d.Notes, "\n")
	if (got == "") != (note == "") || !strings.HasPrefix(got, note) || got != "" && !strings.Contains(got, `color = "stored"`) || d.Warnings != nil {
		t.Errorf("%s: got %+v, want the note %q", name, d.Info, note)
	}
}

func TestEveryFormatsProfileIsFollowed(t *testing.T) {
	for name, data := range inEveryFormat(t, displayP3) {
		for setting, want := range map[string]uint32{"": brick, spec.ColorStored: brick, spec.ColorAuto: fromP3, spec.ColorSRGB: fromP3} {
			readIn(t, setting, name, data).wantFirst(t, setting+" "+name, want, "")
		}
		if chunks := used.ColourChunks(name, data); !strings.Contains("a.kra a.ora a.aseprite", name) {
			readIn(t, spec.ColorAuto, "a.png", pngFile(ihdr(1, 1), chunks, idat(pngRow(brick)))).wantFirst(t, "the chunks of "+name+" in a PNG", fromP3, "")
		}
	}
}

func TestWhichColoursAreConverted(t *testing.T) {
	chunk := func(file []byte, name string, values ...any) []byte {
		return art.WithChunk(file, name, pack(be, values...)...)
	}
	chrm := func(file []byte, greenX, greenY uint32) []byte {
		return chunk(file, "cHRM", []uint32{31270, 32900, 64000, 33000, greenX, greenY, 15000, 6000})
	}
	tables := func(name string) []byte { return withICCP(brickPNG, art.Profile(name, art.SRGB, nil)) }
	damaged := art.InDisplayP3(brickPNG)
	damaged[33+8+4]++
	exif := func(space int, index string) []byte {
		return withSegment(brickJPEG(t), 0xe1, exifPrefix, "MM", 42, uint32(8),
			1, 0x8769, 4, uint32(1), uint32(22),
			2, 0xa001, 3, uint32(1), space, 0, 0xa005, 4, uint32(1), uint32(48),
			1, 1, 2, uint32(4), index, "\x00")
	}
	gamma22, endpoint := chunk(brickPNG, "gAMA", uint32(45470)), func(x, y uint32) []uint32 { return []uint32{x << 20, y << 20, (100 - x - y) << 20} }
	cases := map[string]struct {
		file       []byte
		auto, srgb uint32 // zero where it stays as stored
		note       string
	}{
		"sRGB":                     {file: withICCP(brickPNG, art.Profile("Display P3", art.SRGB, art.SRGBCurve))},
		"nearly sRGB":              {withICCP(brickPNG, art.Profile("", art.SRGB, art.Sampled(563))), 0, 0xff3939c9, ""},
		"linear":                   {withICCP(brickPNG, linear), fromLinear, fromLinear, ""},
		"a monitor":                {withICCP(brickPNG, art.Profile("LCD", art.SRGB, art.Sampled(461))), 0, 0xff4d4dd2, `its colour profile, "LCD", is not sRGB`},
		"look-up tables":           {file: tables("Scanner"), note: `its colour profile, "Scanner", is of a kind that packrat cannot convert`},
		"look-up tables of sRGB":   {file: tables("sRGB v4")},
		"no profile":               {file: withICCP(brickPNG, []byte("not a profile"))},
		"grey on colour":           {file: withICCP(brickPNG, art.Profile("", nil, art.Sampled()))},
		"cICP over iCCP":           {art.InDisplayP3(withICCP(brickPNG, linear)), fromP3, fromP3, ""},
		"cICP of sRGB over iCCP":   {file: chunk(withICCP(brickPNG, linear), "cICP", "\x01\x0d\x00\x01")},
		"iCCP over unspecified":    {chunk(withICCP(brickPNG, linear), "cICP", "\x02\x02\x00\x01"), fromLinear, fromLinear, ""},
		"narrow range":             {chunk(brickPNG, "cICP", "\x01\x0d\x00\x00"), 0, 0xff3333d6, "the colour space in its cICP chunk, 1/13, is not sRGB"},
		"HDR":                      {file: chunk(brickPNG, "cICP", "\x09\x10\x00\x01"), note: "the colour space in its cICP chunk, 9/16, is of a kind"},
		"a damaged chunk":          {file: damaged},
		"a chunk after the pixels": {file: pngFile(ihdr(1, 1), idat(pngRow(brick)), appendChunk(nil, "iCCP", iccp(linear)))},
		"iCCP over sRGB":           {chunk(withICCP(brickPNG, displayP3), "sRGB", "\x00"), fromP3, fromP3, ""},
		"sRGB over gAMA":           {file: chunk(art.WithGamma(brickPNG), "sRGB", "\x00")},
		"a linear gAMA":            {art.WithGamma(brickPNG), 0, fromLinear, "its gAMA chunk, a gamma of 1, is not sRGB"},
		"that, with sRGB's cHRM":   {chrm(art.WithGamma(brickPNG), 30000, 60000), 0, fromLinear, "its gAMA chunk"},
		"the usual gAMA and cHRM":  {file: chrm(gamma22, 30000, 60000)},
		"a wide cHRM":              {chrm(gamma22, 21000, 71000), fromAdobe, fromAdobe, ""},
		"a cHRM of zeros":          {file: chunk(gamma22, "cHRM", make([]byte, 32))},
		"cHRM alone":               {file: chrm(brickPNG, 21000, 71000)},
		"Adobe RGB in Exif.jpg":    {exif(0xffff, "R03"), fromAdobe, fromAdobe, ""},
		"uncalibrated Exif.jpg":    {file: exif(0xffff, "R98")},
		"sRGB in Exif.jpg":         {file: exif(1, "R03")},
		"a calibrated BMP":         {bmpV5(pack(le, uint32(0), endpoint(64, 33), endpoint(21, 71), endpoint(15, 6), uint32(563<<8)), nil), fromAdobe, fromAdobe, ""},
		"a BMP of blank fields":    {file: bmpV5(nil, nil)},
		"a linear QOI":             {pack(be, "qoif", uint32(1), uint32(1), "\x03\x01\xfe\xc8\x3c\x3c", qoiEnd), 0, fromLinear, "the colour space in its header"},
		"Aseprite's sRGB":          {file: asepriteIn(1, 0, 0, nil)},
		"Aseprite's linear sRGB":   {asepriteIn(1, 1, 1<<16, nil), fromLinear, fromLinear, ""},
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		c := cases[name]
		readIn(t, spec.ColorStored, name, c.file).wantFirst(t, "stored: "+name, brick, "")
		readIn(t, spec.ColorAuto, name, c.file).wantFirst(t, "auto: "+name, cmp.Or(c.auto, brick), c.note)
		if c.srgb != 0 {
			c.note = ""
		}
		readIn(t, spec.ColorSRGB, name, c.file).wantFirst(t, "srgb: "+name, cmp.Or(c.srgb, brick), c.note)
	}
}

func TestLinearFilesAreConvertedFromAllSixteenBits(t *testing.T) {
	const dark, shade = 199, 0x0a0a0a // whose high byte is 0
	grey, one := art.Profile("", nil, art.Sampled()), image.Rect(0, 0, 1, 1)
	document := func(mode int, profile []byte, samples ...int) []byte {
		p := psd{mode: mode, w: 1, depth: 16, layers: -1, resources: resource(psdProfile, profile)}
		for _, s := range samples {
			p.channels = append(p.channels, pack(be, s))
		}
		return p.bytes()
	}
	const half, matted = 0x8000, 0x7fff + dark/2
	for name, c := range map[string]struct {
		file []byte
		want uint32
	}{
		"a.png":     {withICCP(art.PNG(&image.NRGBA64{Pix: pack(be, dark, dark, dark, half), Stride: 8, Rect: one}), linear), 0x80000000 | shade},
		"grey.png":  {withICCP(art.PNG(&image.Gray16{Pix: pack(be, dark), Stride: 2, Rect: one}), grey), black | shade},
		"grey.psd":  {document(psdGrey, grey, dark), black | shade},
		"matte.psd": {document(psdRGB, linear, matted, matted, matted, half), 0x80000000 | shade},
	} {
		readIn(t, spec.ColorAuto, name, c.file).wantFirst(t, name, c.want, "")
	}
}

func exifOriented(orientation int) []byte {
	return pack(le, "II", 42, uint32(8), 1, 0x0112, 3, uint32(1), orientation, 0, uint32(0))
}

// The picture is larger than a tile of a canvas, and no multiple of one.
func TestOrientationAgreesWithImageMagick(t *testing.T) {
	m := art.Sprite(150, 131, 1)
	file := art.PNG(m)
	webp := testart.Run(t, file, "convert", "IN", "-define", "webp:lossless=true", "webp:OUT")[riffHeader:]
	end := len(file) - 12
	for i, operation := range [][]string{
		{}, {"-flop"}, {"-rotate", "180"}, {"-flip"}, {"-transpose"}, {"-rotate", "90"}, {"-transverse"}, {"-rotate", "270"},
	} {
		exif := exifOriented(i + 1)
		want := mustRead(t, "a.png", testart.Run(t, file, "convert", slices.Concat([]string{"IN"}, operation, []string{"png32:OUT"})...))
		extended := func(exif []byte) []byte {
			return riffChunk("RIFF", pack(le, "WEBP", riffChunk("VP8X", pack(le, uint32(8), pack24(149, 130))), webp, riffChunk("EXIF", exif)))
		}
		for name, data := range map[string][]byte{
			"early.png":     art.WithChunk(file, "eXIf", exif...),
			"late.png":      slices.Concat(file[:end], appendChunk(nil, "eXIf", exif), file[end:]),
			"a.apng":        art.WithChunk(art.WithChunk(art.WithChunk(file, "fcTL", pack(be, []uint32{0, 150, 131, 0, 0, 0}, 0)...), "acTL", 0, 0, 0, 1, 0, 0, 0, 0), "eXIf", exif...),
			"a.webp":        extended(exif),
			"prefixed.webp": extended(append([]byte(exifPrefix), exif...)),
		} {
			name = fmt.Sprint(i+1, name)
			got := mustRead(t, name, data)
			sameWhereSeen := func(a, b uint32) bool { return a == b || a>>24|b>>24 == 0 }
			if got.w != want.w || !slices.EqualFunc(got.frames[0], want.frames[0], sameWhereSeen) {
				t.Errorf("%s is not upright", name)
			}
			w, h := UprightSize(name, data, 150, 131)
			if o := Survey(name, data); w != want.w || h != want.h || o.Width != 0 && (o.Width != w || o.Height != h) {
				t.Errorf("%s is said to be %dx%d and %dx%d", name, w, h, o.Width, o.Height)
			}
		}
	}
}

func TestTagsAreReadFromAnyStartOfAFile(t *testing.T) {
	files := inEveryFormat(t, displayP3)
	files["turned.jpg"] = withSegment(jpegBlocks(t), 0xe1, exifPrefix, exifOriented(6))
	for name, data := range files {
		for n := range data {
			if w, h := UprightSize(name, data[:n:n], 1, 2); w*h != 2 || w == 2 && name != "turned.jpg" {
				t.Errorf("%d bytes of %s make it %dx%d", n, name, w, h)
			}
		}
	}
}
