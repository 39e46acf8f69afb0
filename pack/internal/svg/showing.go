package svg

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// showing goes through what a drawing shows at one size. It tells of the faults of only those
// elements, and changes copies of those that resvg would draw wrongly.
type showing struct {
	*Drawing
	added   *node             // holds the elements that the copies name
	open    map[*node]bool    // being shown, so that a ring of links ends
	checked map[*node]*node   // what is written in place of each
	made    map[tiling]string // the id of each
	count   int               // of elements, each as often as it is shown
	err     error             // the first
}

// maxShown is resvg's own limit.
const maxShown = 1_000_000

// place is what an element gets from those around it.
type place struct {
	toCanvas matrix
	isLost   bool // toCanvas is not known
	shown    box  // of the canvas
	view     box  // what percentages are of
	use      *node

	handed map[string]string // has those of handedDown; places share it
	weight int               // of the font
}

var (
	// unshown are drawn only where they are named.
	unshown = []string{"defs", "symbol", "pattern", "mask", "clipPath", "marker", "filter", "metadata", "title", "desc", "meshgradient", "meshGradient", "linearGradient", "radialGradient"}
	shapes  = []string{"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
	texts   = []string{"text", "tspan", "textPath", "tref"}
)

// inheriting returns the place with the properties that an element hands down.
func (at place) inheriting(n *node) place {
	isShared := true
	for _, name := range handedDown {
		if own := n.get(name); own != "" && own != "inherit" && own != at.handed[name] {
			if isShared {
				at.handed, isShared = maps.Collect(maps.All(at.handed)), false
			}
			at.handed[name] = own
		}
	}
	if own := n.get("font-weight"); own != "" {
		at.weight = weightOf(own, at.weight)
	}
	return at
}

// inside returns the place of an element's own outline and of its children.
func (at place) inside(n *node) place {
	at = at.inheriting(n)
	if text := n.get("transform"); text != "" {
		m, _ := transformOf(text, at.view)
		at.toCanvas = at.toCanvas.times(m)
	}
	port := placeOf(n, at.view)
	if at.use != nil {
		given := placeOf(at.use, at.view)
		port.width, port.height, at.use = cmp.Or(given.width, port.width), cmp.Or(given.height, port.height), nil
	}
	switch n.tag {
	case "use":
		at.toCanvas = at.toCanvas.times(shift(port.x, port.y))
	case "svg", "symbol":
		port.width, port.height = cmp.Or(port.width, at.view.width), cmp.Or(port.height, at.view.height)
		at.toCanvas, at.view = at.toCanvas.times(fit(n, port)), cmp.Or(viewBox(n), port)
	case "mask":
		at.isLost = at.isLost || n.attributes["maskContentUnits"] == "objectBoundingBox"
	}
	return at
}

// show returns the element itself if nothing in it must change.
func (s *showing) show(n *node, at place) *node {
	if s.count++; s.count > maxShown || len(s.open) > maxNesting {
		s.err = cmp.Or(s.err, fmt.Errorf("it shows more than %d elements, or links them more than %d deep; simplify it", maxShown, maxNesting))
	}
	if s.err != nil || s.open[n] || n.get("display") == "none" {
		return n
	}
	s.open[n], s.err = true, n.gap
	defer delete(s.open, n)
	s.warn(n.flaw)
	at = at.inside(n)
	s.warnOfLacks(n, at)
	shown := s.showLinks(n, at)
	if slices.Contains(shapes, n.tag) || slices.Contains(texts, n.tag) {
		shown = s.paint(shown, at)
	}
	if slices.Contains(texts, n.tag) || n.tag == "a" && slices.Contains(texts, n.parent.tag) {
		shown = s.setFont(shown, at)
	}
	children := slices.Clone(n.children)
	for i, child := range children {
		if child.tag == "" || slices.Contains(unshown, child.tag) || !isWanted(child) {
			continue
		}
		if children[i] = s.show(child, at); n.tag == "switch" {
			break
		}
	}
	if !slices.Equal(children, n.children) {
		shown = shown.with("id", n.attributes["id"]).holding(children...)
	}
	return shown
}

// isWanted reports whether an element's conditions hold, as they do for resvg.
func isWanted(n *node) bool {
	_, hasExtensions := n.attributes["requiredExtensions"]
	isEnglish := func(language string) bool { return strings.HasPrefix(language+"-", "en-") }
	return !hasExtensions && !strings.Contains(n.attributes["requiredFeatures"], "#Extensibility") &&
		slices.ContainsFunc(fields(cmp.Or(n.attributes["systemLanguage"], "en")), isEnglish)
}

// showLinks shows the elements that one names.
func (s *showing) showLinks(n *node, at place) *node {
	for _, name := range append([]string{"href"}, painters...) {
		target := s.linked(n.get(name))
		switch {
		case target == nil || n.tag == "a" || name == "fill" || name == "stroke":
		case n.tag == "use" && name == "href":
			within := at
			within.use = n
			if shown := s.show(target, within); shown != target {
				n = n.with(name, "#"+s.add(shown))
			}
		case name == "mask" || name == "clip-path":
			if shown := s.show(target, at.movedTo(target)); shown != target {
				n = n.with(name, "url(#"+s.add(shown)+")")
			}
		default:
			s.check(target)
		}
	}
	return n
}

// movedTo returns the place with the properties that an element inherits where it is defined.
func (at place) movedTo(n *node) place {
	if n.parent == nil {
		at.handed, at.weight = nil, 0
		return at
	}
	return at.movedTo(n.parent).inheriting(n.parent)
}

// check shows an element once, in no known place, and returns what stands for it.
func (s *showing) check(n *node) *node {
	if s.checked[n] == nil {
		s.checked[n] = n
		s.checked[n] = s.show(n, place{isLost: true}.movedTo(n))
	}
	return s.checked[n]
}

// add defines a copy of an element, within groups that hand down what it inherits, and returns its id.
func (s *showing) add(n *node) (id string) {
	id = "packrat:" + strconv.Itoa(len(s.added.children)) // No plain id has a colon.
	defined := n.with("id", id)
	for around := n.parent; around != nil && around.tag != ""; around = around.parent {
		defined = around.with("id", "").holding(defined)
		defined.tag = "g"
	}
	s.added.children = append(s.added.children, defined)
	return id
}

func (s *showing) paint(n *node, at place) *node {
	isStroked := cmp.Or(at.handed["stroke"], "none") != "none" && length(cmp.Or(at.handed["stroke-width"], "1"), 1) > 0
	if isStroked && n.get("vector-effect") == "non-scaling-stroke" {
		s.warn("it has strokes that should not scale (vector-effect), but resvg scales them; convert them to paths")
	}
	if isStroked && n.attributes["pathLength"] != "" && cmp.Or(at.handed["stroke-dasharray"], "none") != "none" {
		s.warn("it measures dashes by `pathLength`, which resvg lacks; convert the stroke to a path")
	}
	for _, use := range [][2]string{{"fill", at.handed["fill"]}, {"stroke", at.handed["stroke"]}} {
		switch paint := s.linked(use[1]); {
		case paint == nil || !strings.HasPrefix(use[1], "url(") || use[0] == "stroke" && !isStroked:
		case paint.tag == "pattern":
			if id := s.retile(paint, n, at); id != "" {
				n = n.with(use[0], "url(#"+id+")")
			}
		default:
			s.check(paint)
		}
	}
	return n
}

func (s *showing) setFont(n *node, at place) *node {
	faces, err := s.needs.Faces()
	slant, _, _ := strings.Cut(at.handed["font-style"], " ") // resvg reads no angle
	wanted := Face{weight: cmp.Or(at.weight, regular), isItalic: slant == "italic" || slant == "oblique"}
	if err == nil {
		wanted.family, err = chooseFamily(cmp.Or(at.handed["font-family"], "sans-serif"), faces)
	}
	if n.hasLetters() {
		s.HasText, s.err = true, cmp.Or(s.err, err)
		s.warn(missingFace(wanted, faces))
	}
	if err != nil && len(faces) > 0 { // Only its spaces need a font.
		wanted.family = faces[0].family
	}
	n = n.with("font-family", `"`+wanted.family+`"`)
	n.set("font-weight", strconv.Itoa(wanted.weight))
	n.set("font-style", slant)
	return n
}
