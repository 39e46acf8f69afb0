package textfile

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const text = "# café 勇者 🐀\r\nname = 1\n"
	for name, enc := range map[string]encoding.Encoding{
		"UTF-8":           unicode.UTF8,
		"marked UTF-8":    unicode.UTF8BOM,
		"UTF-16LE":        unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":        unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"marked UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"marked UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		data, err := enc.NewEncoder().Bytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := UTF8(data); err != nil || string(got) != text {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for data, want := range map[string]string{
		"a\ncaf\xE9":                    "line 2 is not UTF-8",
		"\xFF\xFE\x00\x00a\x00\x00\x00": "UTF-32",
		"\x00\x00\x00\x00":              "damaged",
		"<a>\xE9</a>":                   "line 1 is not UTF-8",
		"<?xml version='1.0' encoding='utf-8'?>\n<a>\xE9</a>":  "line 2 is not UTF-8",
		"<?xml version='1.0' encoding='utf-16'?>\n<a>\xE9</a>": "line 2 is not UTF-8",
		"<?xml version='1.0' encoding='IBM437'?><a>\x82</a>":   `character set "IBM437"`,
	} {
		if _, err := XML([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}

func FuzzUTF8(f *testing.F) {
	for _, seed := range []string{"", "a", "\uFEFF\uFEFF{}", "<?xml version='1.0' encoding='sjis'?>\x97E", "\xFF\xFEa\x00", "\x00a\xD8\x3D\xDC\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := XML(data)
		if err != nil {
			return
		}
		if again, err := XML(got); !utf8.Valid(got) || err != nil || !bytes.Equal(again, got) {
			t.Errorf("%q became %q, then %q, %v", data, got, again, err)
		}
	})
}
