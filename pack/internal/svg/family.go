package svg

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// Family returns the name by which resvg knows a font, or "" for a file that it cannot read.
func Family(data []byte) string {
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil || len(loaders) == 0 || bytes.HasPrefix(data, []byte("wOF")) {
		return ""
	}
	described, _ := font.Describe(loaders[0], nil)
	return described.Family
}

// generics are those of CSS, and of fontconfig as Inkscape writes them.
var generics = []string{"sans-serif", "serif", "monospace", "cursive", "fantasy", "system-ui", "sans", "sans serif", "mono"}

// chooseFamily returns the first of a font-family that is at hand, as resvg spells it. The first
// font serves for every generic name.
func chooseFamily(wanted string, families []string) (string, error) {
	for _, name := range splitCSS(wanted, ",") {
		name = strings.ToLower(strings.Join(strings.Fields(strings.Trim(name, `"'`)), " "))
		at := slices.IndexFunc(families, func(family string) bool { return strings.EqualFold(family, name) })
		if at >= 0 || len(families) > 0 && slices.Contains(generics, name) {
			return `"` + families[max(0, at)] + `"`, nil
		}
	}
	return "", lacksFont(wanted)
}
