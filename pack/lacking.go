package pack

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/charset"
)

// adviseOnFonts names the characters that fonts lack, under the files that ask for them. Any text holds
// ASCII that no player sees, such as the braces of JSON, so a font without that gets only a note.
func adviseOnFonts(r *request, typefaces []typeface) (said advice) {
	for i, t := range typefaces {
		options, source := &r.Options.Fonts[i], r.path(r.Fonts[i].Source.Path)
		const wayOut = "choose a font that has more, or change the text"
		if lacking := t.lackingOf(charset.Of(options.Chars), 0); lacking != "" {
			said.warnings = append(said.warnings, spec.Problemf(source, "it lacks %s, which the font %q has in `chars`; %s", lacking, options.Name, wayOut))
		}
		if mistake := mistakeIn(options.Chars); mistake != "" {
			said.notes = append(said.notes, spec.Problemf(source, "`chars` of the font %q is taken character by character, so %s", options.Name, mistake))
		}
		for n, text := range t.texts {
			if lacking := t.lackingOf(text.chars, unicode.MaxASCII); lacking != "" {
				said.warnings = append(said.warnings, spec.Problemf(r.path(r.Fonts[i].Texts[n].Path),
					"the font %q cannot show %s, which %s lacks; %s", options.Name, lacking, source, wayOut))
			}
		}
		ascii, _ := slices.BinarySearch(t.lacking, unicode.MaxASCII)
		if ascii > 0 {
			said.notes = append(said.notes, spec.Problemf(source, "the font %q is without these ASCII characters, which it lacks: %s", options.Name, string(t.lacking[:ascii])))
		}
	}
	return said
}

var (
	likeARange = lazy.Regexp(`[^[:ascii:]]-[^[:ascii:]]`)
	likeAFile  = lazy.Regexp(`^[\w/*.-]+\.[a-z]{2,10}$`)
)

// mistakeIn says what a value of `chars` fails to do, if it seems to be meant as more than characters.
func mistakeIn(chars string) string {
	if found := likeARange().FindString(chars); found != "" {
		return fmt.Sprintf("%q is no range; write every character out", found)
	}
	if likeAFile().MatchString(chars) {
		return fmt.Sprintf("%q names no file; that is for `chars_from`", chars)
	}
	return ""
}

// lackingOf lists those of some sorted characters above a number that the font lacks, and that a reader would miss.
func (t *typeface) lackingOf(chars []rune, above rune) string {
	const mostNamed = 20
	var names []string
	count := 0
	for _, char := range chars {
		_, isLacking := slices.BinarySearch(t.lacking, char)
		if !isLacking || char <= above || unicode.In(char, unicode.Cf, unicode.Variation_Selector) {
			continue
		}
		count++
		if count <= mostNamed {
			names = append(names, fmt.Sprintf("%#U", char))
		}
	}
	if count > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), count-mostNamed)
	}
	return strings.Join(names, ", ")
}
