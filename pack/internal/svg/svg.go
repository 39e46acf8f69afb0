// Package svg prepares drawings for the program resvg, and reads what that says about them.
//
// A drawing is written out afresh, with its pictures inside it, its style sheets applied and without its
// DOCTYPE. What resvg is given therefore names no file, and alone decides the pixels. Errors leave
// naming the file to the caller.
package svg

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Needs is how a drawing gets what it shows.
type Needs struct {
	// Open returns the file at one of the paths of Links.
	Open func(link string) ([]byte, error)
	// PNG converts a picture of pixels.
	PNG func(name string, data []byte) ([]byte, error)
	// Faces returns those of the fonts at hand.
	Faces func() ([]Face, error)
}

// Drawing is a file that has been read.
type Drawing struct {
	Size image.Point // in pixels of CSS, rounded
	// At adds to these.
	HasText  bool
	Warnings []string

	root  *node
	byID  map[string]*node
	needs Needs
}

// Parse reads a file, which may be compressed.
func Parse(data []byte, needs Needs) (*Drawing, error) {
	d, err := parse(data, needs, 0)
	if err == nil {
		d.Size, err = measure(d.root)
	}
	return d, err
}

// At returns the text that resvg draws, and the size of what it makes. The drawing is at the top left of that.
func (d *Drawing) At(size image.Point) (text []byte, canvas image.Point, err error) {
	area := box{width: float64(size.X), height: float64(size.Y)}
	root := d.root.with("width", figure(area.width)).with("height", figure(area.height))
	root.set("x", "")
	root.set("y", "")
	hasPatterns := slices.ContainsFunc(slices.Collect(maps.Values(d.byID)), func(n *node) bool { return n.tag == "pattern" })
	if canvas = size; hasPatterns {
		// resvg cuts a tile's layers at three times the canvas, and a turned tile may be as long as the diagonal.
		least := int(math.Sqrt(float64(size.X*size.X+size.Y*size.Y))/3) + 2
		canvas = image.Pt(max(size.X, least), max(size.Y, least))
	}
	if canvas != size || root.get("transform") != "" {
		root = d.frame(root, area, canvas)
	}
	text, err = d.text(root, place{toCanvas: identity, view: area, shown: area})
	return text, canvas, err
}

// frame returns a root around the drawing's own, whose transform is in pixels of CSS and about its centre.
func (d *Drawing) frame(root *node, area box, canvas image.Point) *node {
	natural := box{width: float64(d.Size.X), height: float64(d.Size.Y)}
	m, ok := transformAbout(root.get("transform"), root.get("transform-origin"), natural)
	if !ok {
		d.warn(oddTransform)
	}
	zoom := scaling(area.width/natural.width, area.height/natural.height)
	root.set("transform", "")
	root.set("transform-origin", "")
	outer := element("svg", "xmlns", namespace, "width", figure(float64(canvas.X)), "height", figure(float64(canvas.Y)))
	if colour := root.style["background-color"]; colour != "" {
		outer.style["background-color"] = colour
	}
	return outer.holding(element("g", "transform", zoom.times(m).times(zoom.inverse()).String()).holding(root))
}

const namespace = "http://www.w3.org/2000/svg"

func (d *Drawing) text(root *node, at place) ([]byte, error) {
	s := &showing{Drawing: d, added: element("defs", "xmlns", namespace), open: map[*node]bool{}, checked: map[*node]*node{}, made: map[tiling]string{}}
	shown := *s.show(root, at)
	shown.children = append(slices.Clip(shown.children), s.added)
	var b bytes.Buffer
	if shown.write(&b, s.checked); b.Len() > spec.MaxFileBytes {
		return nil, errTooLong
	}
	return b.Bytes(), s.err
}

func (d *Drawing) warn(warnings ...string) {
	for _, w := range warnings {
		if w != "" && !slices.Contains(d.Warnings, w) {
			d.Warnings = append(d.Warnings, w)
		}
	}
}

type parser struct {
	*Drawing
	depth    int               // of drawings around this one
	embedded map[string]string // what stands for each href
}

func parse(data []byte, needs Needs, depth int) (*Drawing, error) {
	all, err := read(data)
	if err != nil {
		return nil, err
	}
	p := &parser{Drawing: &Drawing{root: all[0], byID: map[string]*node{}, needs: needs}, depth: depth, embedded: map[string]string{}}
	if err := p.cascade(all); err != nil {
		return nil, err
	}
	for _, n := range all {
		n.flaw = flawOf(n)
		id := plainID(n.attributes["id"])
		if delete(n.attributes, "id"); id != "" && p.byID[id] == nil { // In browsers, the first of an id has it.
			n.attributes["id"], p.byID[id] = id, n
		}
	}
	for _, n := range all {
		if err := p.restate(n); err != nil {
			return nil, err
		}
		p.follow(n)
	}
	for _, n := range all[1:] {
		if p.restateTransform(n); strings.HasSuffix(n.tag, "Gradient") {
			p.inherit(n)
		}
	}
	return p.Drawing, nil
}

const (
	animated     = "it is animated, and is drawn without its animation; remove that, or export each frame"
	oddTransform = "it has a transform in three dimensions, or a transform-box on a path, text or group, which resvg lacks; use a plain transform attribute"
)

// flawOf tells of what resvg would pass over in silence.
func flawOf(n *node) string {
	switch n.tag {
	case "animate", "animateTransform", "animateMotion", "set":
		return animated
	case "meshgradient", "meshGradient":
		return "it has a mesh gradient, which browsers and resvg leave out; use another kind"
	case "script":
		// Inkscape's script draws its meshes, and stays when they are gone.
		if n.attributes["id"] != "mesh_polyfill" && n.ownText()+n.attributes["href"] != "" {
			return "it has a script, which is not run; remove it"
		}
	case "flowPara", "flowSpan":
		if n.ownText() != "" {
			return "it has Inkscape's flowed text, which browsers and resvg leave out; convert it to a path"
		}
	}
	if cmp.Or(n.style["animation"], n.style["animation-name"], "none") != "none" {
		return animated
	}
	return ""
}

// inheritors are the other elements whose href changes what is drawn.
var inheritors = []string{"linearGradient", "radialGradient", "pattern", "filter", "textPath", "tref"}

// follow leaves an element no href but an id of the drawing or an embedded picture.
func (p *parser) follow(n *node) {
	href := n.attributes["href"]
	delete(n.attributes, "href")
	switch {
	case n.tag == "foreignObject" && !paintsHTML(n):
		n.flaw, n.children = "it has a <foreignObject> with no content, which is left out with any blur of what lies behind it; remove that effect", nil
	case n.tag == "foreignObject":
		n.gap, n.children = errors.New("it has a <foreignObject>, whose HTML resvg cannot draw; remove that text or effect, or convert it to paths"), nil
	case isInternal(href):
		if id := p.idOf(href); id != "" {
			n.attributes["href"] = "#" + id
		}
	case showsPicture(n.tag):
		if p.embedded[href] == "" {
			p.embedded[href], n.gap = p.embed(href)
		}
		n.attributes["href"] = p.embedded[href]
	case n.tag == "use" || slices.Contains(inheritors, n.tag):
		n.gap = otherFile(href)
	}
}

func otherFile(href string) error {
	return fmt.Errorf("it uses %.200s, but only pictures can be linked; copy that part into the drawing", href)
}
