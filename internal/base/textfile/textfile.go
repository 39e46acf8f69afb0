// Package textfile reads text in the encodings that editors and shells save it in.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

const mark = "\uFEFF"

// UTF8 returns data as valid UTF-8 with no byte order mark. It converts UTF-16 of either byte
// order, marked or not, and leaves line endings alone. The result may share memory with data.
// An error gives the cause and the way out, and names no file.
func UTF8(data []byte) ([]byte, error) {
	for _, utf32 := range []string{"\xFF\xFE\x00\x00", "\x00\x00\xFE\xFF"} {
		if bytes.HasPrefix(data, []byte(utf32)) {
			return nil, errors.New("the text is saved as UTF-32; save it as UTF-8")
		}
	}
	if order := byteOrder(data); order != nil {
		var err error
		data, err = fromUTF16(data, order)
		if err != nil {
			return nil, err
		}
	}
	// Tools that add a mark do not always look for one first.
	for bytes.HasPrefix(data, []byte(mark)) {
		data = data[len(mark):]
	}
	for i := 0; i < len(data); {
		r, n := utf8.DecodeRune(data[i:])
		switch {
		case r == 0:
			return nil, errors.New("this is not a text file: it holds a zero byte; restore it, or save it as UTF-8")
		case r == utf8.RuneError && n == 1:
			line := 1 + bytes.Count(data[:i], []byte("\n"))
			return nil, fmt.Errorf("line %d is not UTF-8 (byte 0x%02X); save the file as UTF-8", line, data[i])
		}
		i += n
	}
	return data, nil
}

// byteOrder returns nil unless data is UTF-16. Unmarked text is known by its first character,
// which is ASCII in both TOML and JSON.
func byteOrder(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	damaged := errors.New("the text looks like UTF-16 but is damaged or cut off; save it again as UTF-8")
	if len(data)%2 != 0 {
		return nil, damaged
	}
	out := make([]byte, 0, len(data)/2)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			i += 2
			if i == len(data) {
				return nil, damaged
			}
			r = utf16.DecodeRune(r, rune(order.Uint16(data[i:])))
			if r == utf8.RuneError {
				return nil, damaged
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out, nil
}
