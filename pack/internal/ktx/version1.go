package ktx

import "encoding/binary"

var identifier1 = [12]byte{0xab, 'K', 'T', 'X', ' ', '1', '1', 0xbb, '\r', '\n', 0x1a, '\n'}

const (
	littleEndian = 0x04030201
	openGLRGBA   = 0x1908
)

type header1 struct {
	Identifier                  [12]byte
	ByteOrder                   uint32
	Type, TypeSize, PixelFormat uint32
	InternalFormat, BaseFormat  uint32
	Width, Height, Depth        uint32
	Elements, Faces, Levels     uint32
	PairBytes                   uint32
}

// Write1 returns t as a KTX 1 file.
func Write1(t Texture) ([]byte, error) {
	err := t.check()
	if err != nil {
		return nil, err
	}
	pairs := appendPair(nil, orientationKey, "S=r,T=d") // rightwards and down
	header := header1{
		Identifier:     identifier1,
		ByteOrder:      littleEndian,
		TypeSize:       1,
		InternalFormat: names[t.Format].openGL[t.variant()],
		BaseFormat:     openGLRGBA,
		Width:          uint32(t.Width),
		Height:         uint32(t.Height),
		Faces:          1,
		Levels:         uint32(len(t.Levels)),
		PairBytes:      uint32(len(pairs)),
	}
	file := make([]byte, 0, binary.Size(header)+len(pairs)+4*len(t.Levels)+t.totalBytes())
	file, err = binary.Append(file, binary.LittleEndian, header)
	if err != nil {
		return nil, err
	}
	file = append(file, pairs...)
	for _, blocks := range t.Levels {
		file = binary.LittleEndian.AppendUint32(file, uint32(len(blocks)))
		file = append(file, blocks...)
	}
	return file, nil
}

func read1(file []byte) (Texture, error) {
	var header header1
	headerBytes, err := binary.Decode(file, binary.LittleEndian, &header)
	if err != nil {
		return Texture{}, errDamaged
	}
	if header.ByteOrder != littleEndian || header.Depth != 0 || header.Elements != 0 || header.Faces != 1 {
		return Texture{}, errNotPlain
	}
	t := Texture{Width: int(header.Width), Height: int(header.Height)}
	err = t.setFormat(header.InternalFormat)
	if err != nil {
		return Texture{}, err
	}
	err = checkShape(t.Width, t.Height, int(header.Levels))
	if err != nil {
		return Texture{}, err
	}
	pairs, ok := section(file, uint64(headerBytes), uint64(header.PairBytes))
	if !ok {
		return Texture{}, errDamaged
	}
	rest := file[headerBytes+len(pairs):]
	for level := range int(header.Levels) {
		blocks, ok := section(rest, 4, uint64(levelBytes(t.Width, t.Height, level)))
		if !ok || binary.LittleEndian.Uint32(rest) != uint32(len(blocks)) {
			return Texture{}, errDamaged
		}
		t.Levels = append(t.Levels, blocks)
		rest = rest[4+len(blocks):]
	}
	return t, nil
}
