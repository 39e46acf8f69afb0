package svg

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// painters are the properties that may name another element by its URL.
var painters = []string{"fill", "stroke", "filter", "mask", "clip-path", "marker-start", "marker-mid", "marker-end"}

// geometry has the attributes that CSS may set, which resvg reads only as attributes.
var geometry = map[string][]string{
	"rect": {"x", "y", "width", "height", "rx", "ry"}, "image": {"x", "y", "width", "height"},
	"circle": {"cx", "cy", "r"}, "ellipse": {"cx", "cy", "rx", "ry"}, "path": {"d"},
}

// keywords has all that browsers take for some properties.
var keywords = map[string][]string{
	"stroke-linejoin": {"miter", "round", "bevel"}, "stroke-linecap": {"butt", "round", "square"},
	"fill-rule": {"nonzero", "evenodd"}, "clip-rule": {"nonzero", "evenodd"},
}

// isVoid reports whether browsers ignore an attribute, and so inherit. resvg would complain, and take the default.
func isVoid(name, value string) bool {
	if known := keywords[name]; known != nil && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz-") == "" {
		return value != "initial" && !slices.Contains(known, value)
	}
	return strings.HasSuffix(value, ";") && presentation().MatchString(name)
}

// restate puts an element's properties in the forms that resvg reads.
func (p *parser) restate(n *node) (err error) {
	for _, name := range geometry[n.tag] {
		if value := n.style[name]; value != "" && value != "auto" {
			n.set(name, strings.Trim(strings.TrimPrefix(value, "path"), `("')`))
		}
	}
	maps.DeleteFunc(n.attributes, isVoid)
	if slices.Contains(texts, n.tag) && slices.Contains([]string{"pre", "pre-wrap", "break-spaces", "preserve"}, cmp.Or(n.style["white-space-collapse"], n.style["white-space"])) {
		n.set("xml:space", "preserve")
	}
	if line := n.get("text-decoration-line"); line != "" && line != "none" {
		n.set("text-decoration", line)
	}
	for _, name := range []string{"scale", "rotate", "translate"} { // Each applies after those before it.
		if value := n.style[name]; strings.Contains(value, "(") || name == "rotate" && len(fields(value)) > 1 {
			n.flaw = "its CSS for `" + name + "` has an axis or a function, and is not applied; use a plain transform attribute"
		} else if !slices.Contains([]string{"", "none", "initial", "unset"}, value) {
			n.style["transform"] = name + "(" + value + ") " + n.get("transform")
		}
	}
	for _, name := range painters {
		if strings.Contains(n.attributes[name], "(") {
			if n.attributes[name], err = p.relink(n.attributes[name]); err != nil {
				return err
			}
		}
	}
	for name, value := range n.attributes {
		if strings.Contains(value, "color(") {
			n.attributes[name] = wideColour().ReplaceAllStringFunc(value, inSRGB)
		}
	}
	return nil
}

var linkInCSS = lazy.Regexp(`(?i)url\(\s*(?:"([^"]*)"|'([^']*)'|((?:\\.|[^)])*?))\s*\)`)

// relink gives the URLs in a value the ids that resvg is given. One that leads nowhere is dropped, as browsers do.
func (p *parser) relink(value string) (_ string, err error) {
	value = linkInCSS().ReplaceAllStringFunc(value, func(call string) string {
		link := strings.ReplaceAll(cmp.Or(linkInCSS().FindStringSubmatch(call)[1:]...), `\`, "")
		if !isInternal(link) {
			err = otherFile(link)
		} else if id := p.idOf(link); id != "" {
			return "url(#" + id + ")"
		}
		return ""
	})
	return cmp.Or(strings.TrimSpace(value), "none"), err
}

// plainID has no space, quote or bracket, at which resvg would stop reading a link.
func plainID(id string) string { return url.QueryEscape(id) }

// idOf returns the plain id of the element that a link names, or "".
func (p *parser) idOf(link string) string {
	link = strings.TrimPrefix(link, "#")
	for _, id := range []string{plainID(link), plainID(unescape(link))} {
		if p.byID[id] != nil {
			return id
		}
	}
	return ""
}

// linked returns the element that an href or a restated property starts by naming, or nil.
func (d *Drawing) linked(value string) *node {
	id, isLink := strings.CutPrefix(strings.TrimPrefix(value, "url("), "#")
	if !isLink {
		return nil
	}
	id, _, _ = strings.Cut(id, ")")
	return d.byID[id]
}

// Figma follows each colour with the same in Display P3, which resvg would take for black.
var wideColour = lazy.Regexp(`color\(\s*(display-p3|srgb)\s+([^\s)]+)\s+([^\s)]+)\s+([^\s/)]+)\s*(?:/\s*([^\s)]+)\s*)?\)`)

// fromP3 turns linear Display P3 into linear sRGB.
var fromP3 = [3][3]float64{{1.22494, -0.22494, 0}, {-0.04206, 1.04206, 0}, {-0.01964, -0.07864, 1.09828}}

func inSRGB(colour string) string {
	found := wideColour().FindStringSubmatch(colour)
	var linear [3]float64
	for i := range linear {
		v := length(found[2+i], 1)
		if linear[i] = v / 12.92; v > 0.04045 {
			linear[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	text := "rgba("
	for i, v := range linear {
		if row := fromP3[i]; found[1] != "srgb" {
			v = dot(row[0], linear[0], row[1], linear[1]) + float64(row[2]*linear[2])
		}
		stored := 12.92 * v
		if v > 0.0031308 {
			stored = float64(1.055*math.Pow(v, 1/2.4)) - 0.055
		}
		text += fmt.Sprintf("%.0f,", 255*min(1, max(0, stored)))
	}
	return text + figure(length(cmp.Or(found[5], "1"), 1)) + ")"
}

// restateTransform folds what CSS says of an element's transform into its attribute.
func (p *parser) restateTransform(n *node) {
	transform, origin, reference := n.get("transform"), n.get("transform-origin"), n.style["transform-box"]
	if transform == "" || cmp.Or(n.style["transform"], origin, reference) == "" {
		return
	}
	var of box
	for around := n.parent; around != nil && of.width == 0; around = around.parent {
		if around.tag == "svg" {
			of = cmp.Or(viewBox(around), placeOf(around, box{}))
		}
	}
	of.x, of.y = 0, 0
	isKnown := true
	if reference != "" && reference != "view-box" {
		of, isKnown = boundsOf(n, of)
	}
	m, ok := transformAbout(transform, cmp.Or(origin, "0 0"), of)
	if !ok || !isKnown {
		n.flaw = oddTransform
		return
	}
	n.set("transform", m.String())
	n.set("transform-origin", "")
}

// inherited has the attributes that a paint takes from the one that its href names. resvg does that
// itself for the others.
var inherited = []string{"gradientTransform", "patternTransform", "patternUnits", "patternContentUnits", "x", "y", "width", "height", "viewBox", "preserveAspectRatio"}

// inherit completes a gradient or a pattern, and returns the first of its line that has content.
func (d *Drawing) inherit(n *node) (content *node) {
	const longestLine = 64 // or it is a ring
	for from, i := n, 0; from != nil && i < longestLine; from, i = d.linked(from.attributes["href"]), i+1 {
		for _, name := range inherited {
			n.attributes[name] = cmp.Or(n.attributes[name], from.attributes[name])
		}
		if content == nil && slices.ContainsFunc(from.children, func(c *node) bool { return c.tag != "" }) {
			content = from
		}
	}
	return content
}
