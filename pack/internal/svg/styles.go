package svg

import (
	"encoding/xml"
	"errors"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

const (
	animated = "it is animated, and is drawn without its animation; remove that, or export each frame"
	meshed   = "it has a mesh gradient, which browsers and resvg leave out; use another kind"
	unscaled = "it has strokes that should not scale (vector-effect), but resvg scales them; convert them to paths"
)

// ignored has the elements that resvg passes over in silence.
var ignored = map[string]string{
	"animate": animated, "animateTransform": animated, "animateMotion": animated, "set": animated,
	"script":       "it has a script, which is not run; remove it",
	"meshgradient": meshed, "meshGradient": meshed,
}

var errStyleSheet = errors.New("it links a style sheet, but only pictures can be linked; put the rules in a <style> element")

// painters are the attributes that may name another element by its URL.
var painters = []string{"fill", "stroke", "filter", "mask", "clip-path", "marker", "marker-start", "marker-mid", "marker-end"}

var (
	otherURL = lazy.Regexp(`url\(\s*['"]?([^#'"\s)][^'")]*)`)
	// Fonts are found by their own names, and one that is lacking is told of.
	unread = lazy.Regexp(`(?s)/\*.*?\*/|@font-face\s*\{[^}]*\}`)
	// Figma follows each colour with the same in Display P3, which resvg would take for black.
	wideColour = lazy.Regexp(`([\w-]+)\s*:[^;{}]*;\s*(([\w-]+)\s*:\s*color\([^;{}]*;?)`)
	// Sketch gives the colour of an artboard by the short name.
	background = lazy.Regexp(`\bbackground\s*:`)
)

// property checks an attribute, and returns the value that resvg is given.
func (p *parser) property(a xml.Attr) (string, error) {
	if a.Name.Space == "" && (a.Name.Local == "style" || a.Name.Local == "vector-effect" || slices.Contains(painters, a.Name.Local)) {
		return p.style(a.Value)
	}
	return a.Value, nil
}

// style does the same for CSS.
func (p *parser) style(css string) (string, error) {
	if strings.ContainsAny(css, "@*") {
		css = unread().ReplaceAllString(css, "")
	}
	if strings.Contains(css, "@import") {
		return "", errStyleSheet
	}
	if link := otherURL().FindStringSubmatch(css); link != nil {
		return "", otherFile(link[1])
	}
	if strings.Contains(css, "non-scaling-stroke") {
		p.warn(unscaled)
	}
	if !strings.Contains(css, "color(") {
		return css, nil
	}
	return wideColour().ReplaceAllStringFunc(css, func(pair string) string {
		if parts := wideColour().FindStringSubmatch(pair); parts[1] == parts[3] {
			return strings.TrimSuffix(pair, parts[2])
		}
		return pair
	}), nil
}

func withBackground(root xml.StartElement) xml.StartElement {
	return with(root, "style", background().ReplaceAllString(attribute(root, "style"), "background-color:"))
}
