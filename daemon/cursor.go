package daemon

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// cursor says what a game holds, one part for each thing. Games keep it for the daemon, so that it
// outlasts a restart and costs the daemon no memory.
type cursor map[mark][]byte

// partOf returns the key of a part.
func partOf(words ...string) mark { return digest([]byte(strings.Join(words, "\x00"))) }

func digest(data []byte) mark { return markOf(spec.Sum(data)) }

var (
	projectPart  = partOf("project")
	problemsPart = partOf("problems")
)

// String is the same for equal cursors.
func (c cursor) String() string {
	var data []byte
	for _, key := range slices.SortedFunc(maps.Keys(c), func(a, b mark) int { return bytes.Compare(a[:], b[:]) }) {
		data = append(data, key[:]...)
		data = binary.AppendUvarint(data, uint64(len(c[key])))
		data = append(data, c[key]...)
	}
	sum := digest(data)
	return base64.RawURLEncoding.EncodeToString(append(data, sum[:]...))
}

// parseCursor returns an empty cursor for any text that String did not make.
func parseCursor(text string) cursor {
	data, err := base64.RawURLEncoding.Strict().DecodeString(text)
	end := len(data) - markBytes
	if err != nil || end < 0 || digest(data[:end]) != mark(data[end:]) {
		return nil
	}
	c := cursor{}
	for data = data[:end]; len(data) > markBytes; {
		key := mark(data)
		size, width := binary.Uvarint(data[markBytes:])
		if width <= 0 || size > uint64(len(data)-markBytes-width) {
			return nil
		}
		data = data[markBytes+width:]
		c[key], data = data[:size], data[size:]
	}
	return c
}
