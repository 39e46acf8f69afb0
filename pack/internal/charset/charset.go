// Package charset finds the characters that a game's text needs of a font.
package charset

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/base/textfile"
)

// syntax is how one kind of file spells characters.
type syntax struct {
	extensions []string
	decode     func([]byte) ([]byte, error)
	unescape   func(string) string
}

// No file is parsed, so one that is half edited still gives its characters.
var syntaxes = []syntax{
	{[]string{".json", ".jsonc", ".json5", ".arb", ".js", ".ts", ".properties", ".yaml", ".yml", ".toml"}, textfile.UTF8, readBackslashes},
	{[]string{".lua"}, textfile.UTF8, readLua},
	{[]string{".xml", ".xlf", ".xliff", ".resx", ".html", ".tmx"}, textfile.XML, readMarkup},
	{[]string{".po", ".pot"}, textfile.Gettext, asItIs},
	{[]string{".mo", ".qm", ".translation"}, refuseCompiled, asItIs},
}

func asItIs(text string) string { return text }

func refuseCompiled([]byte) ([]byte, error) {
	return nil, errors.New("it is a compiled translation, and no text; name the file that it was made from")
}

// OfFile returns the characters of a text file, as Of does. The extension of its name says which escapes it has.
func OfFile(name string, data []byte) ([]rune, error) {
	kind := syntax{decode: textfile.UTF8, unescape: asItIs}
	for _, s := range syntaxes {
		if slices.Contains(s.extensions, strings.ToLower(path.Ext(name))) {
			kind = s
		}
	}
	text, err := kind.decode(data)
	if err != nil {
		return nil, err
	}
	return Of(kind.unescape(string(text))), nil
}

// Of returns the characters of a text, sorted and each once. It leaves out line breaks and other controls.
// An accent that follows its letter counts both alone and joined with it, since a game may draw either.
func Of(text string) []rune {
	if !norm.NFC.IsNormalString(text) {
		text += "\n" + norm.NFC.String(text)
	}
	var ascii [unicode.MaxASCII + 1]bool
	found := map[rune]bool{}
	for _, char := range text {
		if char <= unicode.MaxASCII {
			ascii[char] = true
		} else {
			found[char] = true
		}
	}
	for char, isThere := range ascii {
		if isThere {
			found[rune(char)] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(char rune) bool { return unicode.In(char, unicode.Cc, unicode.Zl, unicode.Zp) })
}
