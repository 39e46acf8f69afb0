package aseprite

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// fields lays values out as the file does. An int is 16 bits, and a string has its length first.
func fields(values ...any) []byte {
	var b []byte
	for _, v := range values {
		switch v := v.(type) {
		case int:
			b = le.AppendUint16(b, uint16(v))
		case string:
			b = append(le.AppendUint16(b, uint16(len(v))), v...)
		default:
			var err error
			if b, err = binary.Append(b, le, v); err != nil {
				panic(err)
			}
		}
	}
	return b
}

func gap(n int) []byte { return make([]byte, n) }

func deflate(data []byte) []byte {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

func chunk(kind int, values ...any) []byte {
	body := fields(values...)
	return fields(uint32(6+len(body)), kind, body)
}

// sprite is a file's header. Zero means RGBA.
type sprite struct {
	w, h, depth int
	flags       uint32
	transparent uint8
}

// file writes frames, each a list of chunks, lasting 10 ms, 20 ms and so on.
func (s sprite) file(frames ...[][]byte) []byte {
	var body []byte
	for i, chunks := range frames {
		all := slices.Concat(chunks...)
		body = append(body, fields(uint32(16+len(all)), 0xf1fa, len(chunks), 10*(i+1), 0, uint32(len(chunks)), all)...)
	}
	if s.depth == 0 {
		s.depth = 32
	}
	return fields(uint32(128+len(body)), 0xa5e0, len(frames), s.w, s.h, s.depth, s.flags|1, 100, gap(8), s.transparent, gap(99), body)
}

func chunks(list ...[]byte) [][]byte { return list }

// testLayer is visible and opaque unless it says otherwise.
type testLayer struct {
	name               string
	kind, depth, flags int
	hidden             bool
	mode               blendMode
	fade               uint8
}

func (l testLayer) chunk() []byte {
	if !l.hidden {
		l.flags |= 1
	}
	return chunk(chunkLayer, l.flags, l.kind, l.depth, gap(4), int(l.mode), 255-l.fade, gap(3), l.name, uint32(0))
}

type testCel struct {
	layer, x, y, z int
	fade           uint8
}

func (c testCel) chunk(kind int, rest ...any) []byte {
	return chunk(chunkCel, c.layer, c.x, c.y, 255-c.fade, kind, c.z, gap(5), fields(rest...))
}

// row is a compressed cel one pixel high.
func (c testCel) row(pixels ...pixel) []byte {
	return c.chunk(compressedCel, len(pixels), 1, deflate(fields(pixels)))
}

const flipX, flipY, diagonal = 1 << 31, 1 << 30, 1 << 29

func (c testCel) tiles(w, h int, cells ...uint32) []byte {
	return c.chunk(tilemapCel, w, h, 32, []uint32{diagonal - 1, flipX, flipY, diagonal}, gap(10), deflate(fields(cells)))
}

func tilesetChunk(flags, count uint32, w, h int, pixels ...pixel) []byte {
	data := deflate(fields(pixels))
	return chunk(chunkTileset, uint32(0), flags, count, w, h, gap(16), "tiles", uint32(len(data)), data)
}

func tagsChunk(tags ...tag) []byte {
	var body []byte
	for _, t := range tags {
		body = append(body, fields(t.from, t.to, uint8(t.direction), t.repeats, gap(10), t.name)...)
	}
	return chunk(chunkTags, len(tags), gap(8), body)
}

func render(data []byte, globs ...string) ([][]pixel, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	var frames [][]pixel
	err = f.Render(globs, func(c *raster.Canvas) error {
		m := c.Picture()
		pixels := make([]pixel, m.W*m.H)
		for i := range pixels {
			pixels[i] = pixel(m.Pix[4*i:])
		}
		frames = append(frames, pixels)
		return nil
	})
	return frames, err
}

func mustRender(t *testing.T, data []byte, globs ...string) [][]pixel {
	t.Helper()
	frames, err := render(data, globs...)
	if err != nil {
		t.Fatal(err)
	}
	return frames
}

func mustParse(t *testing.T, data []byte) *File {
	t.Helper()
	f, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}
