package decode

import "hash/crc32"

// pngChunk is a whole chunk: length, name, body and checksum.
type pngChunk []byte

func (c pngChunk) name() []byte { return c[4:8] }
func (c pngChunk) body() []byte { return c[8 : len(c)-4] }
func (c pngChunk) intact() bool { return crc32.ChecksumIEEE(c[4:len(c)-4]) == be.Uint32(c[len(c)-4:]) }

// nextChunk returns nil when data does not start with a whole chunk.
func nextChunk(data []byte) (c pngChunk, rest []byte) {
	const overhead = 12
	if len(data) < overhead || int64(be.Uint32(data)) > int64(len(data)-overhead) {
		return nil, nil
	}
	n := overhead + be.Uint32(data)
	return data[:n], data[n:]
}

func appendChunk(file []byte, name string, body []byte) []byte {
	file = be.AppendUint32(file, uint32(len(body)))
	start := len(file)
	file = append(append(file, name...), body...)
	return be.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
