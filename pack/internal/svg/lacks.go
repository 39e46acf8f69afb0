package svg

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// lacking has the properties and attributes that change a picture in browsers, and that resvg passes over in silence.
var lacking = []struct {
	names       string
	idle        string   // the values that change nothing, besides those of idleEverywhere
	on          []string // the elements that it changes; none stands for all
	isInherited bool
	advice      string
}{
	{"text-transform text-shadow text-emphasis text-emphasis-style font-size-adjust font-feature-settings font-variation-settings", "", texts, true, toPaths},
	{"font-variant-caps font-variant-numeric font-variant-position font-variant-east-asian font-variant-ligatures", "", texts, true, toPaths},
	{"font-variant", "small-caps", texts, true, toPaths},
	{"text-orientation", "mixed", texts, true, toPaths},
	{"direction", "ltr", texts, true, toPaths},
	{"unicode-bidi", "embed isolate", texts, false, toPaths},
	{"text-decoration-style", "solid", texts, false, toPaths},
	{"path", "", []string{"textPath"}, false, toPaths},
	{"fr", "", []string{"radialGradient"}, false, "move the stops outwards instead"},
	{"color-interpolation", "srgb", []string{"linearGradient", "radialGradient", "mask"}, true, "remove it, and adjust the colours"},
	{"mask-image", "", nil, false, "use a <mask>"},
	{"offset-path zoom", "1 100%", nil, false, "use a transform"},
	{"background-image box-shadow border border-radius padding", "", []string{"svg"}, false, "draw that with shapes"},
}

const toPaths = "convert the text to paths"

var idleEverywhere = []string{"", "none", "normal", "auto", "initial", "unset", "0", "0%", "0px"}

// warnOfLacks is given the place inside the element.
func (s *showing) warnOfLacks(n *node, at place) {
	if slices.Contains(texts, n.tag) && !n.hasLetters() {
		return
	}
	for _, row := range lacking {
		if row.on != nil && !slices.Contains(row.on, n.tag) {
			continue
		}
		for name := range strings.FieldsSeq(row.names) {
			value := strings.ToLower(cmp.Or(at.handed[name], n.get(name)))
			if value != "inherit" && !slices.Contains(idleEverywhere, value) && !slices.Contains(strings.Fields(row.idle), value) {
				s.warn(fmt.Sprintf("it uses `%s`, which resvg lacks; %s", name, row.advice))
			}
		}
	}
}

// handedDown has the inherited properties that a place keeps.
var handedDown = func() []string {
	names := []string{"fill", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-style"}
	for _, row := range lacking {
		if row.isInherited {
			names = append(names, strings.Fields(row.names)...)
		}
	}
	return names
}()

// paintsHTML reports whether what lies in a foreignObject shows anything of its own.
func paintsHTML(n *node) bool {
	for name := range n.style {
		if kind, _, _ := strings.Cut(name, "-"); slices.Contains([]string{"background", "border", "box", "outline"}, kind) {
			return true
		}
	}
	isBox := slices.Contains([]string{"", "foreignObject", "body", "div", "span", "p"}, n.tag)
	return !isBox || n.ownText() != "" || slices.ContainsFunc(n.children, paintsHTML)
}
