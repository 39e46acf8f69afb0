package testart

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
)

var be = binary.BigEndian

// WithChunk returns a PNG file with one more chunk after its header.
func WithChunk(file []byte, name string, body ...byte) []byte {
	const headerBytes = 33
	named := append([]byte(name), body...)
	chunk := append(be.AppendUint32(nil, uint32(len(body))), named...)
	return slices.Concat(file[:headerBytes], be.AppendUint32(chunk, crc32.ChecksumIEEE(named)), file[headerBytes:])
}

// InDisplayP3 returns a PNG file with the same numbers, which it says are in that space.
func InDisplayP3(file []byte) []byte { return WithChunk(file, "cICP", 12, 13, 0, 1) }

// WithGamma returns a PNG file with a gAMA chunk that says that its numbers are linear.
func WithGamma(file []byte) []byte { return WithChunk(file, "gAMA", be.AppendUint32(nil, 100000)...) }

// Turned returns a PNG file that says that it has to be turned clockwise.
func Turned(file []byte) []byte {
	return WithChunk(file, "eXIf", []byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00")...)
}

// Primaries are the X, Y and Z of red, green and blue, as ICC profiles hold them.
type Primaries [3][3]float64

// The primaries of some spaces.
var (
	SRGB      = &Primaries{{0.43607, 0.22249, 0.01392}, {0.38515, 0.71687, 0.09708}, {0.14307, 0.06061, 0.71410}}
	DisplayP3 = &Primaries{{0.51512, 0.24120, -0.00105}, {0.29198, 0.69225, 0.04189}, {0.15710, 0.06657, 0.78407}}
	AdobeRGB  = &Primaries{{0.60974, 0.31111, 0.01947}, {0.20528, 0.62567, 0.06087}, {0.14919, 0.06322, 0.74457}}
	ProPhoto  = &Primaries{{0.79767, 0.28804, 0}, {0.13519, 0.71188, 0}, {0.03134, 0.00009, 0.82491}}
	Rec2020   = &Primaries{{0.67348, 0.27904, -0.00194}, {0.16566, 0.67534, 0.02998}, {0.12505, 0.04561, 0.79684}}
	Monitor   = &Primaries{{0.45430, 0.24260, 0.01480}, {0.35330, 0.67440, 0.09040}, {0.15660, 0.08300, 0.71970}}
)

func fixed(tag []byte, values ...float64) []byte {
	for _, v := range values {
		tag = be.AppendUint32(tag, uint32(int32(math.Round(v*65536))))
	}
	return tag
}

// Parametric returns a tone curve of version 4.
func Parametric(function byte, values ...float64) []byte {
	return fixed([]byte{'p', 'a', 'r', 'a', 0, 0, 0, 0, 0, function, 0, 0}, values...)
}

// SRGBCurve is that of sRGB and Display P3.
var SRGBCurve = Parametric(3, 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045)

// Sampled returns a tone curve of version 2. With no sample it is linear, and one is 256 times a gamma.
func Sampled(samples ...uint16) []byte {
	tag := be.AppendUint32([]byte("curv\x00\x00\x00\x00"), uint32(len(samples)))
	for _, s := range samples {
		tag = be.AppendUint16(tag, s)
	}
	return tag
}

// Profile returns an ICC profile, which is grey if it has no primaries. Its channels take the curves in turn.
func Profile(name string, primaries *Primaries, curves ...[]byte) []byte {
	description := be.AppendUint32([]byte("desc\x00\x00\x00\x00"), uint32(len(name)+1))
	signatures, tags, model := []string{"desc"}, [][]byte{append(append(description, name...), 0)}, "GRAY"
	if primaries == nil {
		signatures, tags = append(signatures, "kTRC"), append(tags, curves[0])
	} else {
		model = "RGB "
		for i, channel := range []string{"r", "g", "b"} {
			signatures = append(signatures, channel+"XYZ", channel+"TRC")
			tags = append(tags, fixed([]byte("XYZ \x00\x00\x00\x00"), primaries[i][:]...), curves[i%len(curves)])
		}
	}
	profile := be.AppendUint32(make([]byte, 128), uint32(len(tags)))
	copy(profile[8:], "\x04\x00\x00\x00mntr"+model+"XYZ ")
	copy(profile[36:], "acsp")
	var data []byte
	for i, tag := range tags {
		profile = be.AppendUint32(append(profile, signatures[i]...), uint32(132+12*len(tags)+len(data)))
		profile = be.AppendUint32(profile, uint32(len(tag)))
		data = append(append(data, tag...), make([]byte, -len(tag)&3)...)
	}
	profile = append(profile, data...)
	be.PutUint32(profile, uint32(len(profile)))
	return profile
}
