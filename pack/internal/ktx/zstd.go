package ktx

import "github.com/klauspost/compress/zstd"

// KTX 2's schemes of supercompression.
const (
	schemeNone = 0
	schemeZstd = 2
)

// Supercompress returns a file as KTX 2 whose levels are compressed with Zstandard.
func Supercompress(file []byte) ([]byte, error) { return rewrite(file, schemeZstd) }

// Plain returns a file as KTX 2 without supercompression.
func Plain(file []byte) ([]byte, error) { return rewrite(file, schemeNone) }

func rewrite(file []byte, scheme uint32) ([]byte, error) {
	t, err := Read(file)
	if err != nil {
		return nil, err
	}
	return write2(t, scheme)
}

// effort is the highest that chooses by integers alone, and so gives the same bytes on every processor.
const effort = zstd.SpeedBetterCompression

// compress makes one frame of each level, since Bevy reads no second one.
func compress(levels [][]byte) (frames [][]byte) {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(effort), zstd.WithEncoderConcurrency(1)) // the options are valid
	for _, blocks := range levels {
		frames = append(frames, encoder.EncodeAll(blocks, nil))
	}
	return frames
}

// maxRatio is the most that a frame can expand: four bytes stand for a run of 128 KiB.
const maxRatio = 32 << 10

// decompress returns the blocks in a frame, and whether it is sound and holds no more than size bytes.
func decompress(frame []byte, size int) ([]byte, bool) {
	if size/maxRatio > len(frame) {
		return nil, false
	}
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(1)) // the options are valid
	defer decoder.Close()
	blocks, err := decoder.DecodeAll(frame, make([]byte, 0, size))
	return blocks, err == nil
}
