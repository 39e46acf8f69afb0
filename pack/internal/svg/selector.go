package svg

import (
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// selector is one of CSS. Each step narrows a set of elements, or goes on to their relatives.
type selector struct {
	steps  []step
	weight int
}

// step reports whether an element is in the next set.
type step func(n *node, last, next map[*node]bool) bool

var selectorPart = lazy.Regexp(`^(?:\s*([>+~\s])\s*|\[([\w-]+)(?:=["']?([^"'\]]*)["']?)?\]|([.#:]?)((?:[\w-]|[^\x00-\x7f]|\\[^0-9a-fA-F])+|\*))`)

// states are the pseudo-classes that hold for no element of a picture.
var states = []string{"hover", "active", "focus", "visited", "target"}

func selectorOf(text string) (s selector, ok bool) {
	const tagWeight, classWeight, idWeight = 1, 1 << 10, 1 << 20
	narrow := func(weight int, holds func(*node) bool) {
		s.weight += weight
		s.steps = append(s.steps, func(n *node, last, _ map[*node]bool) bool { return (last == nil || last[n]) && holds(n) })
	}
	for text != "" {
		found := selectorPart().FindStringSubmatch(text)
		if found == nil {
			return s, false
		}
		text = text[len(found[0]):]
		combinator, attribute, value, kind, name := found[1], found[2], found[3], found[4], strings.ReplaceAll(found[5], `\`, "")
		switch {
		case combinator != "":
			s.steps = append(s.steps, func(n *node, last, next map[*node]bool) bool {
				from := n.parent
				if combinator == "+" || combinator == "~" {
					from = n.previous
				}
				return last[from] || combinator != ">" && combinator != "+" && next[from]
			})
		case attribute != "":
			narrow(classWeight, func(n *node) bool {
				own, has := n.attributes[attribute]
				return has && (value == "" || own == value)
			})
		case kind == "#":
			narrow(idWeight, func(n *node) bool { return n.attributes["id"] == name })
		case kind == ".":
			narrow(classWeight, func(n *node) bool {
				classes := n.attributes["class"]
				return strings.Contains(classes, name) && slices.Contains(strings.Fields(classes), name)
			})
		case name == "*":
			narrow(0, func(*node) bool { return true })
		case kind == "":
			narrow(tagWeight, func(n *node) bool { return n.tag == name })
		case name == "root":
			narrow(classWeight, func(n *node) bool { return n.parent.tag == "" })
		case name == "first-child":
			narrow(classWeight, func(n *node) bool { return n.previous == nil })
		case slices.Contains(states, name):
			narrow(0, func(*node) bool { return false })
		default:
			return s, false
		}
	}
	return s, true
}

// matches needs parents to come before their children.
func (s selector) matches(all []*node) (set map[*node]bool) {
	for _, isIn := range s.steps {
		next := map[*node]bool{}
		for _, n := range all {
			if isIn(n, set, next) {
				next[n] = true
			}
		}
		set = next
	}
	return set
}
