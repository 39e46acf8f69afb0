package svg

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// Face is what resvg chooses a font by.
type Face struct {
	family     string
	weight     int // resvg draws a variable font at no other
	isItalic   bool
	isVariable bool
}

// FacesOf returns those of a font or a collection, or none for a file that resvg cannot read.
func FacesOf(data []byte) (faces []Face) {
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil || bytes.HasPrefix(data, []byte("wOF")) {
		return nil
	}
	for _, loader := range loaders {
		if d, _ := font.Describe(loader, nil); d.Family != "" {
			faces = append(faces, Face{d.Family, int(d.Aspect.Weight), d.Aspect.Style == font.StyleItalic, loader.HasTable(opentype.MustNewTag("fvar"))})
		}
	}
	return faces
}

// generics are those of CSS, and of fontconfig as Inkscape writes them.
var generics = []string{"sans-serif", "serif", "monospace", "cursive", "fantasy", "system-ui", "sans", "sans serif", "mono"}

// chooseFamily returns the first of a font-family that is at hand, as resvg spells it. The first
// font serves for every generic name.
func chooseFamily(wanted string, faces []Face) (string, error) {
	var families []string
	for _, face := range faces {
		if !slices.Contains(families, face.family) {
			families = append(families, face.family)
		}
	}
	for _, name := range splitCSS(wanted, ",") {
		name = strings.ToLower(strings.Join(strings.Fields(strings.Trim(name, `"'`)), " "))
		at := slices.IndexFunc(families, func(family string) bool { return strings.EqualFold(family, name) })
		if at >= 0 || len(families) > 0 && slices.Contains(generics, name) {
			return families[max(0, at)], nil
		}
	}
	if len(families) == 0 {
		return "", lacksFont(wanted)
	}
	return "", fmt.Errorf("%w, whose fonts call themselves %q", lacksFont(wanted), families)
}

const (
	regular   = 400
	leastBold = 600
)

// weightOf returns a font-weight in the whole hundreds that resvg reads, given the one around it.
func weightOf(value string, around int) int {
	around = cmp.Or(around, regular)
	step := min(around/200, 3) + around/800 // 100, 200 to 300, 400 to 500, 600 to 700, or more
	named := map[string]int{"normal": regular, "bold": 700, "bolder": []int{400, 400, 700, 900, 900}[step], "lighter": []int{100, 100, 100, 400, 700}[step]}
	if number := length(value, 0); number >= 1 && number <= 1000 {
		return min(max(1, (int(number)+50)/100), 9) * 100
	}
	return cmp.Or(named[value], around)
}

// missingFace tells of text that a browser would thicken or slant, or set at another weight of a variable font.
func missingFace(wanted Face, faces []Face) string {
	others := func(f Face) bool { return f.family != wanted.family }
	faces = slices.DeleteFunc(slices.Clone(faces), others)
	hasSlant := slices.ContainsFunc(faces, func(f Face) bool { return f.isItalic == wanted.isItalic })
	heaviest, isVariable := 0, false
	for _, f := range faces {
		if f.isItalic == (wanted.isItalic == hasSlant) {
			if f.weight == wanted.weight && hasSlant {
				return ""
			}
			heaviest, isVariable = max(heaviest, f.weight), isVariable || f.isVariable
		}
	}
	name := fmt.Sprintf("%s at weight %d", wanted.family, wanted.weight)
	if wanted.isItalic {
		name += " in italic"
	}
	switch {
	case isVariable:
		return "its text needs " + name + ", but resvg does not vary a variable font; " + toPaths + ", or list a static file of that face in `svg_fonts`"
	case wanted.isItalic && !hasSlant, wanted.weight >= leastBold && heaviest < leastBold:
		return "its text needs " + name + ", and is set in another face; " + fontAdvice
	}
	return ""
}
