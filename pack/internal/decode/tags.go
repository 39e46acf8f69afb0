package decode

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/aseprite"
	"github.com/packrat-build/packrat/pack/internal/decode/colour"
	"github.com/packrat-build/packrat/pack/internal/decode/fault"
)

// tags is what a file says about how to show its samples. Whatever is damaged in it counts as missing,
// as it does in viewers.
type tags struct {
	orientation orientation
	profile     []byte  // an ICC profile, or nil
	colours     colours // holds if there is no profile

	isDeflated bool // the profile is a zlib stream
	isGrey     bool // the picture has one channel of colour
	isDeep     bool // its samples have sixteen bits
}

// tagReaders has the formats that can state a colour space or an Exif orientation. BMP and TGA say where
// their rows start, which their decoders follow. Photoshop saves its pixels upright.
var tagReaders = map[fault.Format]func(data []byte) tags{
	formatPNG:  pngTags,
	formatJPEG: jpegTags,
	formatWebP: webpTags,
	formatGIF:  gifTags,
	formatBMP:  bmpTags,
	formatQOI:  qoiTags,
	formatPSD:  psdTags,
}

func tagsOf(format fault.Format, data []byte) tags {
	if read := tagReaders[format]; read != nil {
		return read(data)
	}
	return tags{}
}

// pngTags follows the specification's order: cICP, iCCP, sRGB, and then gAMA with cHRM.
func pngTags(data []byte) (t tags) {
	var cicp, iccp, srgb, gama, chrm, exif []byte
	late := false // colours must be stated ahead of the pixels, but some programs put Exif after them
	for c, rest := nextChunk(data[len(pngSignature):]); c != nil; c, rest = nextChunk(rest) {
		var body *[]byte
		switch string(c.name()) {
		case "IHDR":
			const depthAt, colourTypeAt, hasColour = 8, 9, 2
			if header := c.body(); len(header) > colourTypeAt {
				t.isDeep, t.isGrey = header[depthAt] == 16, header[colourTypeAt]&hasColour == 0
			}
		case "IDAT":
			late = true
		case "IEND":
			rest = nil
		case "cICP":
			body = &cicp
		case "iCCP":
			body = &iccp
		case "sRGB":
			body = &srgb
		case "gAMA":
			body = &gama
		case "cHRM":
			body = &chrm
		case "eXIf":
			body = &exif
		}
		if body != nil && *body == nil && (!late || body == &exif) && c.intact() {
			*body = c.body()
		}
	}
	t.orientation = exifOf(exif).orientation()
	_, profile, _ := bytes.Cut(iccp, []byte("\x00\x00")) // after a name and the method
	const unspecified, matrixRGB = 2, 0
	switch {
	case len(cicp) == 4 && cicp[0] != unspecified && cicp[1] != unspecified && cicp[2] == matrixRGB:
		subject := fmt.Sprintf("the colour space in its cICP chunk, %d/%d,", cicp[0], cicp[1])
		t.colours = colours{subject: subject, space: colour.Coded(cicp[0], cicp[1], cicp[3] != 0)}
	case len(profile) > 0:
		t.profile, t.isDeflated = profile, true
	case srgb == nil:
		t.colours = pngGamma(gama, chrm)
	}
	return t
}

// pngGamma reads the bodies of gAMA and cHRM, of which either may be nil.
func pngGamma(gama, chrm []byte) colours {
	const unit = 100000
	if len(gama) != 4 || be.Uint32(gama) == 0 {
		return colours{} // Browsers ignore cHRM by itself.
	}
	gamma, primaries := unit/float64(be.Uint32(gama)), colour.SRGB
	for i := 0; i < 8 && len(chrm) == 32; i++ {
		primaries[i/2][i%2] = float64(be.Uint32(chrm[4*i:])) / unit
	}
	return calibrated("its gAMA chunk", "its cHRM chunk", gamma, primaries)
}

// calibrated is for a file that gives a gamma and primaries. A note names the part that is not sRGB's.
func calibrated(ofGamma, ofPrimaries string, gamma float64, primaries colour.Primaries) colours {
	if !primaries.LookLikeSRGB() && colour.NewSpace(primaries, colour.SRGBCurve) != nil {
		return stated(ofPrimaries, colour.NewSpace(primaries, colour.Gamma(gamma)), true)
	}
	if math.Abs(gamma-2.2) < 0.05 { // which is how these formats spell sRGB
		return colours{}
	}
	return stated(fmt.Sprintf("%s, a gamma of %.3g,", ofGamma, gamma), colour.NewSpace(colour.SRGB, colour.Gamma(gamma)), true)
}

func jpegTags(data []byte) tags {
	o := outlineJPEG(data)
	t := tags{orientation: o.exif.orientation(), isGrey: o.components == 1}
	if o.exif.isAdobeRGB() {
		t.colours = stated("its Exif colour space", colour.NewSpace(colour.AdobeRGB, colour.Gamma(563.0/256)), false)
	}
	// A long profile comes in parts, each after its number and their count.
	slices.SortStableFunc(o.profileParts, func(a, b []byte) int { return int(a[0]) - int(b[0]) })
	for _, part := range o.profileParts {
		t.profile = append(t.profile, part[2:]...)
	}
	return t
}

func webpTags(data []byte) (t tags) {
	for name, body := range riffChunks(data[riffHeader:]) {
		switch name {
		case "ICCP":
			t.profile = body
		case "EXIF":
			t.orientation = exifOf(body).orientation()
		}
	}
	return t
}

// gifTags looks at the extensions ahead of the first frame.
func gifTags(data []byte) (t tags) {
	p := &gifParser{data: data}
	p.colourTable(p.take(13)[10])
	for p.take(1)[0] == gifExtension {
		p.take(1)
		blocks, isProfile := bytes.CutPrefix(p.blocks(), []byte("\x0bICCRGBG1012"))
		for c := (cursor{data: blocks}); isProfile && len(c.data) > 0; {
			t.profile = append(t.profile, c.section(1)...)
		}
	}
	return t
}

// bmpTags reads the fields that the headers of versions 4 and 5 add.
func bmpTags(data []byte) (t tags) {
	const version4, version5, kindAt, endpointsAt, gammaAt, profileAt = 108, 124, 56, 60, 96, 112
	info := data[min(len(data), bmpFileHeaderSize):]
	if len(info) < version4 || le.Uint32(info) < version4 {
		return t
	}
	switch kind := string(info[kindAt:][:4]); {
	case kind == "DEBM" && len(info) >= version5 && le.Uint32(info) >= version5: // "MBED", as a little-endian number
		c := cursor{data: info}
		c.bytes(uint64(le.Uint32(info[profileAt:])))
		t.profile = c.bytes(uint64(le.Uint32(info[profileAt+4:])))
	case kind == "\x00\x00\x00\x00" && le.Uint32(info[gammaAt:]) != 0:
		primaries := colour.SRGB // for its white
		for i := range 3 {
			at := func(n int) float64 { return float64(le.Uint32(info[endpointsAt+12*i+4*n:])) }
			sum := at(0) + at(1) + at(2)
			primaries[1+i] = [2]float64{at(0) / sum, at(1) / sum}
		}
		const subject = "the calibration in its header"
		t.colours = calibrated(subject, subject, float64(le.Uint32(info[gammaAt:]))/65536, primaries)
	}
	return t
}

// qoiTags doubts the flag for linear samples, which Pillow sets unless it is told not to.
func qoiTags(data []byte) (t tags) {
	if (signature{qoiHeaderSize - 1, "\x01"}).in(data) {
		t.colours = stated(`the colour space in its header, "linear",`, colour.NewSpace(colour.SRGB, colour.Gamma(1)), true)
	}
	return t
}

func psdTags(data []byte) tags {
	f, err := parsePSD(data)
	if err != nil {
		return tags{}
	}
	return tags{profile: f.resources[psdProfile], isGrey: f.mode == psdGrey, isDeep: f.isDeep()}
}

func asepriteTags(f *aseprite.File) tags {
	t := tags{profile: f.Profile, isGrey: f.IsGrey()}
	if f.Gamma > 0 {
		t.colours = calibrated("its colour profile", "", f.Gamma, colour.SRGB)
		t.colours.casual = false // The editor offers "Linear sRGB" by name.
	}
	return t
}
