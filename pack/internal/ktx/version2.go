package ktx

import (
	"encoding/binary"
	"slices"
)

var identifier2 = [12]byte{0xab, 'K', 'T', 'X', ' ', '2', '0', 0xbb, '\r', '\n', 0x1a, '\n'}

type header2 struct {
	Identifier                        [12]byte
	Format, TypeSize                  uint32
	Width, Height, Depth              uint32
	Layers, Faces, Levels             uint32
	Supercompression                  uint32
	DescriptorOffset, DescriptorBytes uint32
	PairOffset, PairBytes             uint32
	GlobalOffset, GlobalBytes         uint64
}

type levelEntry struct {
	Offset, Bytes, UncompressedBytes uint64
}

// descriptor is a basic data format descriptor with one sample, which covers the whole block.
type descriptor struct {
	TotalBytes, VendorAndType              uint32
	Version, BlockBytes                    uint16
	ColorModel, Primaries, Transfer, Flags uint8
	BlockSizeLessOne                       [4]uint8
	PlaneBytes                             [8]uint8
	BitOffset                              uint16
	BitsLessOne, Channel                   uint8
	Position                               [4]uint8
	Lower, Upper                           uint32
}

const (
	descriptorVersion = 2
	primariesBT709    = 1
	transferLinear    = 1
	transferSRGB      = 2
	flagPremultiplied = 1
)

func (t *Texture) descriptor() descriptor {
	size := binary.Size(descriptor{})
	d := descriptor{
		TotalBytes:       uint32(size),
		Version:          descriptorVersion,
		BlockBytes:       uint16(size - 4),
		ColorModel:       names[t.Format].colorModel,
		Primaries:        primariesBT709,
		Transfer:         transferLinear,
		BlockSizeLessOne: [4]uint8{3, 3},
		PlaneBytes:       [8]uint8{blockBytes},
		BitsLessOne:      8*blockBytes - 1,
		Upper:            0xffffffff,
	}
	if t.SRGB {
		d.Transfer = transferSRGB
	}
	if t.Premultiplied {
		d.Flags = flagPremultiplied
	}
	return d
}

// Write2 returns t as a KTX 2 file, without supercompression.
func Write2(t Texture) ([]byte, error) { return write2(t, schemeNone) }

func write2(t Texture, scheme uint32) ([]byte, error) {
	err := t.check()
	if err != nil {
		return nil, err
	}
	pairs := appendPair(nil, orientationKey, "rd") // rightwards and down
	pairs = appendPair(pairs, "KTXwriter", "packrat")
	format := t.descriptor()
	index := make([]levelEntry, len(t.Levels))
	header := header2{
		Identifier:       identifier2,
		Format:           names[t.Format].vulkan[t.variant()],
		TypeSize:         1,
		Width:            uint32(t.Width),
		Height:           uint32(t.Height),
		Faces:            1,
		Levels:           uint32(len(t.Levels)),
		Supercompression: scheme,
		DescriptorOffset: uint32(binary.Size(header2{}) + binary.Size(index)),
		DescriptorBytes:  format.TotalBytes,
		PairBytes:        uint32(len(pairs)),
	}
	header.PairOffset = header.DescriptorOffset + header.DescriptorBytes

	// The levels are stored smallest first. Unless they are compressed, each is at a multiple of the size of a block.
	size, stored := int(header.PairOffset+header.PairBytes), t.Levels
	if scheme == schemeZstd {
		stored = compress(t.Levels)
	} else {
		size += -size & (blockBytes - 1)
	}
	for level, data := range slices.Backward(stored) {
		index[level] = levelEntry{uint64(size), uint64(len(data)), uint64(len(t.Levels[level]))}
		size += len(data)
	}
	file := make([]byte, 0, size)
	for _, part := range []any{header, index, format, pairs} {
		file, err = binary.Append(file, binary.LittleEndian, part)
		if err != nil {
			return nil, err
		}
	}
	file = file[:size]
	for level, data := range stored {
		copy(file[index[level].Offset:], data)
	}
	return file, nil
}

func read2(file []byte) (Texture, error) {
	var header header2
	headerBytes, err := binary.Decode(file, binary.LittleEndian, &header)
	if err != nil {
		return Texture{}, errDamaged
	}
	isCompressed := header.Supercompression == schemeZstd
	if header.Supercompression != schemeNone && !isCompressed || header.Depth != 0 || header.Layers != 0 || header.Faces != 1 {
		return Texture{}, errNotPlain
	}
	t := Texture{Width: int(header.Width), Height: int(header.Height)}
	err = t.setFormat(header.Format)
	if err != nil {
		return Texture{}, err
	}
	err = checkShape(t.Width, t.Height, int(header.Levels))
	if err != nil {
		return Texture{}, err
	}
	var format descriptor
	described, _ := section(file, uint64(header.DescriptorOffset), uint64(header.DescriptorBytes))
	_, err = binary.Decode(described, binary.LittleEndian, &format)
	_, ok := section(file, uint64(header.PairOffset), uint64(header.PairBytes))
	if err != nil || !ok {
		return Texture{}, errDamaged
	}
	t.Premultiplied = format.Flags&flagPremultiplied != 0
	index := make([]levelEntry, header.Levels)
	_, err = binary.Decode(file[headerBytes:], binary.LittleEndian, index)
	if err != nil {
		return Texture{}, errDamaged
	}
	for level, entry := range index {
		blocks, ok := section(file, entry.Offset, entry.Bytes)
		want := levelBytes(t.Width, t.Height, level)
		if ok && isCompressed {
			blocks, ok = decompress(blocks, want)
		}
		if !ok || len(blocks) != want {
			return Texture{}, errDamaged
		}
		t.Levels = append(t.Levels, blocks)
	}
	return t, nil
}
