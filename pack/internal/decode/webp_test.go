package decode

import (
	"bytes"
	"testing"
)

// The alpha flag of an extended WebP is a hint, and libwebp reads a file that has it wrong.
func TestWebPAlphaGoesByTheChunks(t *testing.T) {
	for name, wrongFlags := range map[string]byte{"lossy.webp": webpAlphaFlag, "lossy-alpha.webp": 0} {
		t.Run(name, func(t *testing.T) {
			sound := load(t, "testdata", name)
			want := mustRead(t, name, sound)
			chunks := riffChunk("VP8X", append([]byte{wrongFlags, 0, 0, 0}, pack24(want.w-1, want.h-1)...))
			for name, body := range riffChunks(sound[riffHeader:]) {
				if name != "VP8X" {
					chunks = append(chunks, riffChunk(name, body)...)
				}
			}
			file := riffChunk("RIFF", append([]byte("WEBP"), chunks...))
			before := bytes.Clone(file)
			mustRead(t, name, file).want(t, want.frames...)
			if !bytes.Equal(file, before) {
				t.Error("the caller's bytes were changed")
			}
		})
	}
}
