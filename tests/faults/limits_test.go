//go:build linux

package faults_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// claiming returns a small PNG whose header claims another size.
func claiming(w, h uint32) []byte {
	data := testart.PNG(testart.Sprite(1, 1, 1))
	binary.BigEndian.PutUint32(data[16:], w)
	binary.BigEndian.PutUint32(data[20:], h)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

// gif returns a GIF with a canvas of the given side, and frames of one pixel.
func gif(side uint16, frames int) []byte {
	data := binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16([]byte("GIF89a"), side), side)
	data = append(data, 0x80, 0, 0, 0, 0, 0, 255, 255, 255)
	frame := []byte{',', 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44, 0x01, 0}
	return append(append(data, bytes.Repeat(frame, frames)...), ';')
}

func limits(t *testing.T) {
	const grid = "[[atlas.sprite]]\nmatch = \"*\"\ngrid = { frame_width = 1, frame_height = 1 }"
	sheets := testart.Tree{}
	for i := range 26 {
		sheets[fmt.Sprintf("art/%c.png", 'a'+i)] = testart.PNG(testart.Sprite(100, 100, uint64(i)))
	}
	for name, c := range map[string]struct {
		keys  string
		files testart.Tree
		code  int
		words []string
	}{
		"side of a source":   {"", testart.Tree{"art/x.png": claiming(16385, 16384)}, 1, []string{"art/x.png", "16384"}},
		"absurd side":        {"", testart.Tree{"art/x.png": claiming(1<<31-1, 1<<31-1)}, 1, []string{"art/x.png", "16384"}},
		"size it cannot be":  {"", testart.Tree{"art/x.png": claiming(16384, 16384)}, 1, []string{"art/x.png"}},
		"side after scaling": {"scales = [16]", testart.Tree{"art/x.png": testart.PNG(testart.Sprite(1025, 1000, 1))}, 1, []string{"art/x.png", "16384"}},
		"side of a page":     {"max_size = 16385", nil, 2, []string{"packrat.toml:3", "16384"}},
		"bytes of a file":    {"", testart.Tree{"art/sparse.png": nil}, 1, []string{"art/sparse.png", "256 MiB"}},
		"frames of a file":   {"", testart.Tree{"art/x.gif": gif(1, 10_001)}, 1, []string{"art/x.gif", "10000"}},
		"cells of a grid":    {grid, testart.Tree{"art/x.png": testart.PNG(testart.Sprite(1000, 1000, 1))}, 1, []string{"art/x.png", "10000"}},
		"pixels of a file":   {"", testart.Tree{"art/x.gif": gif(16384, 2)}, 1, []string{"art/x.gif", "512"}},
		"frames of an atlas": {grid, sheets, 1, []string{"art", "250000"}},
		"bytes of config":    {strings.Repeat("#", 1<<20), nil, 2, []string{"packrat.toml", "1 MiB"}},
	} {
		p := testproject.New(t, t.TempDir(), "[[atlas]]\nroot = \"art\"\n"+c.keys, c.files)
		if _, sparse := c.files["art/sparse.png"]; sparse {
			p.Must(os.Truncate(p.Path("art/sparse.png"), 256<<20+1))
		}
		// The system ends a process that takes more than 256 MiB, or 5 seconds of processor time.
		out, code := p.Run([]string{"GOMAXPROCS=2"}, "sh", "-c", `ulimit -d 262144 && ulimit -t 5 && exec "$0" build`, packrat)
		for _, word := range c.words {
			if code != c.code || !strings.HasPrefix(out, "error: ") || !strings.Contains(strings.ReplaceAll(out, ",", ""), word) {
				t.Errorf("%s: want exit %d and %q; got %d:\n%.600s", name, c.code, word, code, out)
				break
			}
		}
	}
}
