// Package icc tells whether an ICC colour profile describes sRGB. It goes by what the profile does
// and not by its name, since there are many sRGB profiles, and linear ones named after it.
package icc

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
)

var be = binary.BigEndian

const (
	headerBytes = 128
	entryBytes  = 12
)

// Profile is the bytes of a profile. Whatever is damaged in it counts as missing.
type Profile []byte

// srgbPrimaries are the X, Y and Z of sRGB's red, green and blue, adapted to D50 as profiles hold them.
var srgbPrimaries = map[string][3]float64{
	"rXYZ": {0.4361, 0.2225, 0.0139},
	"gXYZ": {0.3851, 0.7169, 0.0971},
	"bXYZ": {0.1431, 0.0606, 0.7141},
}

// srgbMiddle is the light that sRGB gives for the value one half.
const srgbMiddle = 0.214

// DiffersFromSRGB reports whether colours in p look different when they are shown as sRGB. It is
// false for bytes that are not a profile, which viewers ignore.
func (p Profile) DiffersFromSRGB() bool {
	if len(p) < headerBytes || string(p[36:40]) != "acsp" {
		return false
	}
	curve := "rTRC"
	switch string(p[16:20]) {
	case "GRAY":
		curve = "kTRC"
	case "RGB ":
	default:
		return true
	}
	middle, known := middleOf(p.tag(curve))
	if !known { // a profile of look-up tables
		return !strings.Contains(strings.ToLower(p.Name()), "srgb")
	}
	for name, want := range srgbPrimaries {
		xyz := p.tag(name)
		for i := 0; i < 3 && len(xyz) >= 20; i++ {
			if math.Abs(fixed(xyz[8+4*i:])-want[i]) > 0.01 {
				return true
			}
		}
	}
	return math.Abs(middle-srgbMiddle) > 0.015
}

// tag returns the data with a signature, or nil.
func (p Profile) tag(signature string) []byte {
	if len(p) < headerBytes+4 {
		return nil
	}
	entries := p[headerBytes+4:]
	for n := be.Uint32(p[headerBytes:]); n > 0 && len(entries) >= entryBytes; n-- {
		start := uint64(be.Uint32(entries[4:]))
		end := start + uint64(be.Uint32(entries[8:]))
		if string(entries[:4]) == signature && end <= uint64(len(p)) {
			return p[start:end]
		}
		entries = entries[entryBytes:]
	}
	return nil
}

// fixed reads a signed number with sixteen bits of fraction.
func fixed(b []byte) float64 { return float64(int32(be.Uint32(b))) / 65536 }

// middleOf returns the value of a tone curve at one half.
func middleOf(curve []byte) (middle float64, known bool) {
	if len(curve) < 12 {
		return 0, false
	}
	kind, values := string(curve[:4]), curve[12:]
	samples, function := uint64(be.Uint32(curve[8:])), be.Uint16(curve[8:])
	switch {
	case kind == "para" && function == 0 && len(values) >= 4:
		return math.Pow(0.5, fixed(values)), true
	case kind == "para" && len(values) >= 12: // (ax + b) to a power; the other parameters shape only the darkest part
		return math.Pow(fixed(values[4:])/2+fixed(values[8:]), fixed(values)), true
	case kind != "curv" || 2*samples > uint64(len(values)):
		return 0, false
	case samples == 0:
		return 0.5, true
	case samples == 1:
		return math.Pow(0.5, float64(be.Uint16(values))/256), true
	}
	below, above := be.Uint16(values[(samples-1)/2*2:]), be.Uint16(values[samples/2*2:])
	return (float64(below) + float64(above)) / (2 * 65535), true
}

// Name returns the start of the profile's description, or "".
func (p Profile) Name() string {
	const longest = 80
	var name []rune
	switch d := p.tag("desc"); {
	case len(d) >= 12 && string(d[:4]) == "desc":
		name = []rune(string(d[12:min(len(d), 12+longest)]))
	case len(d) >= 28 && string(d[:4]) == "mluc": // the first of several languages
		text := d[min(uint64(be.Uint32(d[24:])), uint64(len(d))):]
		units := make([]uint16, min(uint64(be.Uint32(d[20:]))/2, uint64(len(text)/2), longest))
		for i := range units {
			units[i] = be.Uint16(text[2*i:])
		}
		name = utf16.Decode(units)
	}
	for i, r := range name {
		if !unicode.IsPrint(r) {
			return string(name[:i])
		}
	}
	return string(name)
}
