package testart

import (
	"encoding/binary"
	"image"
	"slices"
)

// Aseprite describes a file in Aseprite's format. Frame n lasts 10 × (n+1) milliseconds.
type Aseprite struct {
	Width, Height, Frames int
	Layers                []Layer // bottom first, each group before its members
	Tags                  []Tag
	Slices                []Slice
}

// Layer is a group, or a layer with a picture, which may be nil, for each of the first frames.
type Layer struct {
	Name          string
	Depth         int
	Group, Hidden bool
	At            image.Point
	Cels          []*image.NRGBA
}

// Tag plays frames forwards. A Repeat of 0 is for ever.
type Tag struct {
	Name             string
	From, To, Repeat int
}

// Slice has one shape from its first frame on. Centre and Pivot count from its own top left.
type Slice struct {
	Name   string
	First  int
	Bounds image.Rectangle
	Centre image.Rectangle // none when empty
	Pivot  *image.Point
}

// Bytes returns the file.
func (a Aseprite) Bytes() []byte {
	var body []byte
	for n := range a.Frames {
		var chunks [][]byte
		if n == 0 {
			chunks = a.structure()
		}
		for i, l := range a.Layers {
			if n < len(l.Cels) && l.Cels[n] != nil {
				m := l.Cels[n]
				chunks = append(chunks, aseChunk(0x2005, i, l.At.X, l.At.Y, uint8(255), [9]byte{}, m.Rect.Dx(), m.Rect.Dy(), m.Pix))
			}
		}
		all := slices.Concat(chunks...)
		body = append(body, aseFields(uint32(16+len(all)), 0xf1fa, len(chunks), 10*(n+1), 0, uint32(len(chunks)), all)...)
	}
	return aseFields(uint32(128+len(body)), 0xa5e0, a.Frames, a.Width, a.Height, 32, uint32(1), [110]byte{}, body)
}

func (a Aseprite) structure() (chunks [][]byte) {
	one := map[bool]int{true: 1}
	for _, l := range a.Layers {
		chunks = append(chunks, aseChunk(0x2004, one[!l.Hidden], one[l.Group], l.Depth, [6]byte{}, uint8(255), [3]byte{}, l.Name))
	}
	var tags []byte
	for _, t := range a.Tags {
		tags = append(tags, aseFields(t.From, t.To, uint8(0), t.Repeat, [10]byte{}, t.Name)...)
	}
	chunks = append(chunks, aseChunk(0x2018, len(a.Tags), [8]byte{}, tags))
	rectangle := func(r image.Rectangle) []int32 {
		return []int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy())}
	}
	for _, s := range a.Slices {
		flags, key := uint32(0), rectangle(s.Bounds)
		if !s.Centre.Empty() {
			flags, key = 1, append(key, rectangle(s.Centre)...)
		}
		if s.Pivot != nil {
			flags, key = flags|2, append(key, int32(s.Pivot.X), int32(s.Pivot.Y))
		}
		chunks = append(chunks, aseChunk(0x2022, []uint32{1, flags, 0}, s.Name, uint32(s.First), key))
	}
	return chunks
}

func aseChunk(kind int, values ...any) []byte {
	body := aseFields(values...)
	return aseFields(uint32(6+len(body)), kind, body)
}

// aseFields lays values out as the file does. An int is 16 bits, and a string has its length first.
func aseFields(values ...any) (b []byte) {
	for _, v := range values {
		var err error
		switch v := v.(type) {
		case int:
			b = binary.LittleEndian.AppendUint16(b, uint16(v))
		case string:
			b = append(binary.LittleEndian.AppendUint16(b, uint16(len(v))), v...)
		default:
			b, err = binary.Append(b, binary.LittleEndian, v)
		}
		if err != nil {
			panic(err)
		}
	}
	return b
}
