package colour

import (
	"encoding/binary"
	"unicode"
	"unicode/utf16"
)

var be = binary.BigEndian

const (
	headerBytes = 128
	entryBytes  = 12
)

// Profile is the bytes of an ICC profile, of version 2 or 4. Whatever is damaged in it counts as missing.
type Profile []byte

// The models of the profiles that have a Space.
const (
	ModelRGB  = "RGB "
	ModelGrey = "GRAY"
)

// Model returns the kind of samples that p describes, or "" for bytes that are not a profile.
func (p Profile) Model() string {
	if len(p) < headerBytes || string(p[36:40]) != "acsp" {
		return ""
	}
	return string(p[16:20])
}

// Space returns nil for a profile without curves and primaries, such as one of look-up tables.
func (p Profile) Space() *Space {
	switch p.Model() {
	case ModelGrey:
		return p.greySpace()
	case ModelRGB:
		return p.rgbSpace()
	}
	return nil
}

func (p Profile) greySpace() *Space {
	curve := curveOf(p.tag("kTRC"))
	switch {
	case curve == nil:
		return nil
	case string(p[20:24]) == "Lab ": // the curve gives CIE lightness
		lightness := parametric{g: 3, a: 1 / 1.16, b: 0.16 / 1.16, c: 2700.0 / 24389, d: 0.08}
		return NewSpace(SRGB, func(x float64) float64 { return lightness.at(curve(x)) })
	}
	return NewSpace(SRGB, curve)
}

func (p Profile) rgbSpace() *Space {
	var lights matrix
	var curves [3]Curve
	for i, channel := range []string{"r", "g", "b"} {
		xyz := p.tag(channel + "XYZ")
		curves[i] = curveOf(p.tag(channel + "TRC"))
		if len(xyz) < 20 || curves[i] == nil {
			return nil
		}
		lights[i] = vector{fixed(xyz[8:]), fixed(xyz[12:]), fixed(xyz[16:])}
	}
	return newSpace(adapted(lights.transposed()), curves)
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

// curveOf reads a tone curve, or returns nil.
func curveOf(tag []byte) Curve {
	if len(tag) < 12 {
		return nil
	}
	kind, count, values := string(tag[:4]), uint64(be.Uint32(tag[8:])), tag[12:]
	switch {
	case kind == "para":
		return parametricOf(int(be.Uint16(tag[8:])), values)
	case kind != "curv" || 2*count > uint64(len(values)):
		return nil
	case count == 0:
		return Gamma(1)
	case count == 1:
		return Gamma(float64(be.Uint16(values)) / 256)
	}
	return func(x float64) float64 {
		place := times(x, float64(count-1))
		i := min(int(place), int(count-2))
		below, above := float64(be.Uint16(values[2*i:])), float64(be.Uint16(values[2*i+2:]))
		return (below + times(above-below, place-float64(i))) / 65535
	}
}

// parametricOf reads one of the five functions of version 4, or returns nil.
func parametricOf(function int, values []byte) Curve {
	counts := []int{1, 3, 4, 5, 7}
	if function >= len(counts) || len(values) < 4*counts[function] {
		return nil
	}
	p := parametric{a: 1}
	fields := []*float64{&p.g, &p.a, &p.b, &p.c, &p.d, &p.e, &p.f}
	if function == 2 { // its fourth number is added to the power
		fields[3] = &p.e
	}
	for i, field := range fields[:counts[function]] {
		*field = fixed(values[4*i:])
	}
	return p.at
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
