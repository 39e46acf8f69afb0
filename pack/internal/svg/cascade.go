package svg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

var errStyleSheet = errors.New("it links a style sheet, but only pictures can be linked; put the rules in a <style> element")

var (
	comment = lazy.Regexp(`(?s)/\*.*?\*/|<!--|-->`)
	// Fonts are found by their own names, and the rest does not apply to a still picture on a light screen.
	idleRule = lazy.Regexp(`(?i)^@(font-face|charset|namespace|page|[a-z-]*keyframes|media\s+print\s*$|media\s*\(\s*prefers-color-scheme\s*:\s*dark)`)
)

// cutCSS cuts a text at the first of some characters that is outside all quotes and brackets.
func cutCSS(text, stops string) (before string, stop byte, after string) {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return text[:i], c, text[i+1:]
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(0, depth-1)
		}
	}
	return text, 0, ""
}

func splitCSS(text, separator string) (parts []string) {
	for text != "" {
		var part string
		part, _, text = cutCSS(text, separator)
		parts = append(parts, strings.TrimSpace(part))
	}
	return parts
}

type declaration struct {
	name, value string
	isImportant bool
}

func declarationsOf(block string) (all []declaration) {
	if strings.Contains(block, "/*") {
		block = comment().ReplaceAllString(block, "")
	}
	for _, text := range splitCSS(block, ";") {
		name, value, _ := strings.Cut(text, ":")
		value, mark, _ := cutCSS(value, "!")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		// Variables, and the properties of one vendor or editor, start with a hyphen.
		if name != "" && value != "" && name[0] != '-' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") == "" {
			all = append(all, declaration{name, value, mark != 0})
		}
	}
	return all
}

type rule struct {
	selector
	declarations []declaration
}

func (p *parser) rulesOf(sheet string) (rules []rule, err error) {
	for rest := comment().ReplaceAllString(sheet, ""); rest != ""; {
		head, stop, after := cutCSS(rest, "{;")
		block := ""
		if rest = after; stop == '{' {
			block, _, rest = cutCSS(rest, "}")
		}
		head = strings.TrimSpace(head)
		if strings.HasPrefix(strings.ToLower(head), "@import") {
			return nil, errStyleSheet
		}
		declarations := declarationsOf(block)
		if idleRule().MatchString(head) || strings.TrimSpace(block) == "" {
			continue
		}
		for _, text := range splitCSS(head, ",") {
			if s, ok := selectorOf(text); ok {
				rules = append(rules, rule{s, declarations})
			} else {
				p.warn(fmt.Sprintf("its CSS for `%.60s` is not applied; select by class, or use attributes", text))
			}
		}
	}
	return rules, nil
}

// cascade gives each element its style, and empties the sheets. All that follows, and resvg, can
// then read an element without regard to its place.
func (p *parser) cascade(all []*node) error {
	var rules []rule
	for _, n := range all {
		if n.tag == "style" && strings.EqualFold(cmp.Or(n.attributes["type"], "text/css"), "text/css") {
			own, err := p.rulesOf(n.ownText())
			if err != nil {
				return err
			}
			rules, n.children = append(rules, own...), nil
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return a.weight - b.weight })
	blocks := map[*node][][]declaration{}
	for _, r := range rules {
		for n := range r.matches(all) {
			blocks[n] = append(blocks[n], r.declarations)
		}
	}
	for _, n := range all {
		declarations := slices.Concat(append(blocks[n], declarationsOf(n.attributes["style"]))...)
		delete(n.attributes, "style")
		for _, isImportant := range []bool{false, true} {
			for _, d := range declarations {
				if d.isImportant == isImportant {
					n.declare(d.name, d.value)
				}
			}
		}
	}
	return nil
}

var (
	// presentation matches the properties that are also attributes. resvg reads those more surely, since it
	// gives up on a whole style at the first value that it cannot parse.
	presentation = lazy.Regexp(`^(?:(?:fill|stroke|marker|clip|mask|flood|stop|color|text|shape|paint|lighting|letter|word|writing|unicode|baseline|alignment|dominant)(?:-|$)` +
		`|font-[^k]|(?:opacity|filter|display|visibility|overflow|direction)$)`)
	// shortFont finds what precedes the size, the size, and the families.
	shortFont  = lazy.Regexp(`(?i)^(.*?\s)??([\d.]+[a-z%]+|(?:x+-)?(?:small|large)|medium)(?:\s*/\s*\S+)?\s+(.+)`)
	fontSlant  = lazy.Regexp(`italic|oblique`)
	fontWeight = lazy.Regexp(`bold(?:er)?|lighter|\d00`)
)

func (n *node) declare(name, value string) {
	if strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") == "" {
		value = strings.ToLower(value)
	}
	switch a := n.attributes; {
	case name == "font":
		if found := shortFont().FindStringSubmatch(value); found != nil {
			a["font-style"], a["font-weight"] = cmp.Or(fontSlant().FindString(found[1]), "normal"), cmp.Or(fontWeight().FindString(found[1]), "normal")
			a["font-size"], a["font-family"] = found[2], found[3]
		}
	case name == "marker":
		a["marker-start"], a["marker-mid"], a["marker-end"] = value, value, value
	case name == "background": // Sketch gives the colour of an artboard by the short name.
		n.style["background-color"] = value
	case presentation().MatchString(name):
		a[name] = value
	default:
		n.style[name] = value
	}
}
