// Package textfile reads text in the encodings that editors and shells save it in.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// UTF8 returns data as UTF-8 with no byte order mark. It converts UTF-16, and leaves line endings
// alone. An error gives the cause and the way out, and names no file. The text is returned even
// then, with the bytes that are at fault.
func UTF8(data []byte) ([]byte, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked(data)), data) // these decoders never fail
	// Tools that add a mark do not always look for one first.
	text = bytes.TrimLeft(text, "\uFEFF")
	if bytes.IndexByte(text, 0) >= 0 {
		return text, errors.New("the file holds a zero byte, so it is damaged or is UTF-32; restore it, or save it as UTF-8")
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return text, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", number)
		}
	}
	return text, nil
}

// unmarked returns the decoder for text with no byte order mark. A stored config may be such UTF-16,
// which is known by its first character being ASCII.
func unmarked(data []byte) transform.Transformer {
	switch bytes.IndexByte(data[:min(len(data), 2)], 0) {
	case 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}

// Each matches all that comes before the name of a character set, and then that name.
var (
	xmlDeclaration     = lazy.Regexp(`^(\s*<\?xml\s[^>]*encoding\s*=\s*["'])([\w.:-]+)`)
	gettextDeclaration = lazy.Regexp(`^((?s:.*?)"Content-Type:[^"]*charset=)([\w.:-]+)`)
)

// XML is UTF8 for data that may be XML. Text that is not Unicode is read in the character set
// that it declares. The result declares UTF-8, so it can be parsed, or edited and saved, as it is.
func XML(data []byte) ([]byte, error) { return declared(data, xmlDeclaration()) }

// Gettext is XML for a .po file.
func Gettext(data []byte) ([]byte, error) { return declared(data, gettextDeclaration()) }

func declared(data []byte, declaration *regexp.Regexp) ([]byte, error) {
	text, err := UTF8(data)
	match := declaration.FindSubmatch(text)
	if match == nil || bytes.EqualFold(match[2], []byte("UTF-8")) {
		return text, err
	}
	label := strings.ToUpper(string(match[2]))
	text = slices.Concat(match[1], []byte("UTF-8"), text[len(match[0]):])
	if err == nil || strings.HasPrefix(label, "UTF") {
		return text, err
	}
	charset, err := htmlindex.Get(label)
	if err != nil {
		return text, fmt.Errorf("the file is in the character set %.40q, which packrat does not know; save it as UTF-8", label)
	}
	text, _ = charset.NewDecoder().Bytes(text)
	return UTF8(text)
}
