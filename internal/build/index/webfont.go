package index

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

var webFontExtensions = []string{".woff2", ".woff", ".ttf", ".otf"}

func (a *Asset) isWebFont() bool {
	return a.Source != "" && slices.Contains(webFontExtensions, extensionOf(a.Files[0].Path))
}

// withFamily adds to the data of a web font the family that PixiJS would read from its plain name, if
// an escape or a hash in its URL would spoil that.
func (e *entry) withFamily(data json.RawMessage) json.RawMessage {
	name := path.Base(e.Path)
	if !e.isWebFont() || path.Base(urlOf(e.Files[0].Path)) == name {
		return data
	}
	fields := map[string]json.RawMessage{}
	_ = json.Unmarshal(data, &fields) // It is an object, or empty.
	if fields["family"] != nil {
		return data
	}
	fields["family"], _ = json.Marshal(familyOf(stemOf(name)))
	data, _ = json.Marshal(fields)
	return data
}

var identifiers = lazy.Regexp(`^[A-Za-z][0-9A-Za-z]*( [A-Za-z][0-9A-Za-z]*)*$`)

// familyOf gives "Big Title" for big_title. Words that CSS cannot read bare go between quotes.
func familyOf(stem string) string {
	words := strings.Split(strings.NewReplacer("-", " ", "_", " ").Replace(strings.ToLower(stem)), " ")
	for i, word := range words {
		_, first := utf8.DecodeRuneInString(word)
		words[i] = strings.ToUpper(word[:first]) + word[first:]
	}
	family := strings.Join(words, " ")
	if identifiers().MatchString(family) {
		return family
	}
	return `"` + strings.ReplaceAll(family, `"`, `\"`) + `"`
}
