// Package ktx writes textures of 4x4 blocks in the Khronos containers KTX 1 and KTX 2, and reads
// such files back so that their blocks can be used again.
package ktx

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

// Format is a kind of block. Each takes 16 bytes for 4x4 pixels.
type Format int

// The formats that can be stored.
const (
	BC7 Format = iota
	ASTC
)

// names holds what the containers call each format. A pair is the linear and the sRGB variant.
var names = [...]struct {
	openGL, vulkan [2]uint32
	colorModel     uint8
}{
	BC7:  {openGL: [2]uint32{0x8e8c, 0x8e8d}, vulkan: [2]uint32{145, 146}, colorModel: 134},
	ASTC: {openGL: [2]uint32{0x93b0, 0x93d0}, vulkan: [2]uint32{157, 158}, colorModel: 162},
}

const (
	blockBytes = 16
	maxSide    = 1 << 15
)

// Texture is one picture and its mip levels.
type Texture struct {
	Format        Format
	Width, Height int
	// Premultiplied is recorded only by KTX 2. KTX 1 has no field for it, and reads back as false.
	Premultiplied bool
	// SRGB makes a GPU convert the colour to linear light as it samples.
	SRGB bool
	// Levels holds the blocks of each level from the top row down, the largest level first. Each level
	// is half the size of the one before, rounded down. The list may stop before a size of 1x1.
	Levels [][]byte
}

// levelBytes returns the size of a mip level of a texture, where level 0 is the texture itself.
func levelBytes(width, height, level int) int {
	across := (max(width>>level, 1) + 3) / 4
	down := (max(height>>level, 1) + 3) / 4
	return across * down * blockBytes
}

func checkShape(width, height, levels int) error {
	if width < 1 || height < 1 || width > maxSide || height > maxSide {
		return fmt.Errorf("a texture of %dx%d is outside the limits of 1 to %d pixels a side", width, height, maxSide)
	}
	most := bits.Len(uint(max(width, height)))
	if levels < 1 || levels > most {
		return fmt.Errorf("a texture of %dx%d has 1 to %d levels, not %d", width, height, most, levels)
	}
	return nil
}

func (t *Texture) check() error {
	if t.Format < 0 || int(t.Format) >= len(names) {
		return errFormat
	}
	err := checkShape(t.Width, t.Height, len(t.Levels))
	if err != nil {
		return err
	}
	for level, blocks := range t.Levels {
		want := levelBytes(t.Width, t.Height, level)
		if len(blocks) != want {
			return fmt.Errorf("level %d of a texture of %dx%d takes %d bytes, not %d", level, t.Width, t.Height, want, len(blocks))
		}
	}
	return nil
}

func (t *Texture) variant() int {
	if t.SRGB {
		return 1
	}
	return 0
}

// setFormat finds the format that OpenGL or Vulkan calls id. Their numbers do not overlap.
func (t *Texture) setFormat(id uint32) error {
	for format, name := range names {
		for variant := range 2 {
			if id == name.openGL[variant] || id == name.vulkan[variant] {
				t.Format, t.SRGB = Format(format), variant == 1
				return nil
			}
		}
	}
	return errFormat
}

func (t *Texture) totalBytes() int {
	total := 0
	for _, blocks := range t.Levels {
		total += len(blocks)
	}
	return total
}

var (
	errFormat   = errors.New("the texture is neither BC7 nor 4x4 ASTC")
	errNotPlain = errors.New("the KTX file is not one plain two-dimensional texture")
	errDamaged  = errors.New("the KTX file is damaged or cut short")
)

// Read returns the texture in a file of either version. Its levels are slices of file, unless that is supercompressed.
func Read(file []byte) (Texture, error) {
	switch {
	case bytes.HasPrefix(file, identifier1[:]):
		return read1(file)
	case bytes.HasPrefix(file, identifier2[:]):
		return read2(file)
	}
	return Texture{}, errors.New("not a KTX file")
}

// section returns part of file, and whether all of it is there.
func section(file []byte, offset, length uint64) ([]byte, bool) {
	if offset > uint64(len(file)) || length > uint64(len(file))-offset {
		return nil, false
	}
	return file[offset : offset+length : offset+length], true
}

const orientationKey = "KTXorientation"

// appendPair appends a key and its text, as both versions store them.
func appendPair(out []byte, key, value string) []byte {
	pair := key + "\x00" + value + "\x00"
	out = binary.LittleEndian.AppendUint32(out, uint32(len(pair)))
	out = append(out, pair...)
	return append(out, make([]byte, -len(pair)&3)...)
}
