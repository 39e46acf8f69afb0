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
// an escape or a hash in its URL would spoil that, or quotes would.
func (e *entry) withFamily(data json.RawMessage) json.RawMessage {
	if !e.isWebFont() {
		return data
	}
	name := path.Base(e.Path)
	family := familyOf(stemOf(name))
	if path.Base(urlOf(e.Files[0].Path)) == name && identifiers().MatchString(family) {
		return data
	}
	return withField(data, "family", family)
}

// identifiers matches the families that PixiJS leaves without quotes. Chromium would take those for a part of the name.
var identifiers = lazy.Regexp(`^[A-Za-z][0-9A-Za-z]*( [A-Za-z][0-9A-Za-z]*)*$`)

// familyOf gives "Big Title" for big_title.
func familyOf(stem string) string {
	words := strings.Split(strings.NewReplacer("-", " ", "_", " ").Replace(strings.ToLower(stem)), " ")
	for i, word := range words {
		_, first := utf8.DecodeRuneInString(word)
		words[i] = strings.ToUpper(word[:first]) + word[first:]
	}
	return strings.Join(words, " ")
}
