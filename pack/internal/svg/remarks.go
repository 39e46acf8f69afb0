package svg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

var (
	origin  = lazy.Regexp(`^\w+ \(in [^)]*\): `)
	noFont  = lazy.Regexp(`No match for '(.*)' font-family`)
	noGlyph = lazy.Regexp(`No fonts with a (.*) character`)
	// Editors leave shapes with no area behind, and no viewer shows, strokes or filters them. No browser has BackgroundImage either.
	harmless = lazy.Regexp(`has an invalid '\w+' value\. Skipped|has less than 2 points|^Fallback from|^path stroking failed|^Filters on zero-sized|^Background\w+ filter input`)
)

const (
	maxRemarks = 5
	fontAdvice = "convert the text to paths, or list the font's file in `svg_fonts`"
)

// Judge reads what resvg printed as it drew. It is an error if some of the drawing is missing.
func Judge(remarks string) (warnings, notes []string, err error) {
	for line := range strings.Lines(remarks) {
		line = strings.TrimRight(origin().ReplaceAllString(line, ""), ". \r\n")
		if err := lacks(line); err != nil {
			return nil, nil, err
		}
		list, text := &warnings, "it may not look as it does in a browser, since resvg says: "
		if harmless().MatchString(line) {
			list, text = &notes, "resvg says: "
		}
		text += fmt.Sprintf("%.200s", line)
		if line != "" && len(*list) < maxRemarks && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	return warnings, notes, nil
}

func lacks(remark string) error {
	if found := noFont().FindStringSubmatch(remark); found != nil {
		return lacksFont(found[1])
	}
	if found := noGlyph().FindStringSubmatch(remark); found != nil {
		return fmt.Errorf("its text needs a font with the character %.40s; %s", found[1], fontAdvice)
	}
	return nil
}

func lacksFont(families string) error {
	return fmt.Errorf("its text needs the font %.200s, and a system's own fonts are not used, since they differ; %s", families, fontAdvice)
}
