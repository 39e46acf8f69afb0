// Package svg prepares drawings for the program resvg, and reads what that says about them.
//
// A drawing is written out afresh, with its pictures inside it and without its DOCTYPE. What resvg is
// given therefore names no file, and alone decides the pixels. Errors leave naming the file to the caller.
package svg

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Drawing is a file that has been read.
type Drawing struct {
	Size     image.Point // in pixels of CSS, rounded
	HasText  bool
	Warnings []string

	root xml.StartElement
	body bytes.Buffer // all that follows the root's start
	// gaps say why some elements cannot be drawn. That matters only if they are shown, which resvg
	// knows best: each is replaced by a picture that it will miss, and complain of by its number.
	gaps []error
}

// gapMark starts the name of such a picture.
const gapMark = "packrat-gap-"

// Parse reads a file, which may be compressed.
func Parse(data []byte, pictures Pictures) (*Drawing, error) {
	d, err := parse(data, pictures, 0)
	if err == nil {
		d.Size, d.root, err = measure(d.root)
	}
	return d, err
}

// At returns the text that resvg draws at a size.
func (d *Drawing) At(size image.Point) []byte {
	return d.text(with(with(d.root, "width", strconv.Itoa(size.X)), "height", strconv.Itoa(size.Y)))
}

func (d *Drawing) text(root xml.StartElement) []byte {
	var b bytes.Buffer
	writeStart(&b, root)
	b.Write(d.body.Bytes())
	return b.Bytes()
}

func (d *Drawing) warn(warnings ...string) {
	for _, w := range warnings {
		if !slices.Contains(d.Warnings, w) {
			d.Warnings = append(d.Warnings, w)
		}
	}
}

type parser struct {
	*Drawing
	pictures Pictures
	depth    int               // of drawings around this one
	embedded map[string]string // what stands for each href
	ends     []xml.Name        // of the open elements, as they are written
}

func parse(data []byte, pictures Pictures, depth int) (*Drawing, error) {
	p := &parser{Drawing: &Drawing{}, pictures: pictures, depth: depth, embedded: map[string]string{}}
	return p.Drawing, walk(data, p.copy)
}

func (p *parser) copy(token xml.Token, within []xml.Name) (err error) {
	switch t := token.(type) {
	case xml.ProcInst:
		if t.Target == "xml-stylesheet" {
			return errStyleSheet
		}
	case xml.StartElement:
		t, err = p.element(t)
		if p.ends = append(p.ends, t.Name); len(within) == 0 {
			p.root = withBackground(t)
		} else {
			writeStart(&p.body, t)
		}
	case xml.EndElement:
		p.body.WriteString("</" + spell(p.ends[len(within)]) + ">")
		p.ends = p.ends[:len(within)]
	case xml.CharData:
		if len(within) > 0 {
			err = p.characters(string(t), within[len(within)-1].Local)
		}
	}
	if p.body.Len() > spec.MaxFileBytes {
		return errTooLong
	}
	return err
}

func (p *parser) characters(text, element string) (err error) {
	switch element {
	case "style":
		text, err = p.style(text)
	case "flowPara", "flowSpan":
		p.warn("it has Inkscape's flowed text, which browsers and resvg leave out; convert it to a path")
	}
	p.body.WriteString(escape(text))
	return err
}

// element returns what resvg is given in place of e.
func (p *parser) element(e xml.StartElement) (_ xml.StartElement, err error) {
	for i, a := range e.Attr {
		if e.Attr[i].Value, err = p.property(a); err != nil {
			return e, err
		}
	}
	if warning := ignored[e.Name.Local]; warning != "" {
		p.warn(warning)
	}
	p.HasText = p.HasText || e.Name.Local == "text"
	switch href := reference(e); {
	case showsPicture(e) && href != "":
		return with(e, "href", p.picture(href)), nil
	case e.Name.Local == "foreignObject":
		return p.gap(e, errors.New("it has a <foreignObject>, whose HTML resvg cannot draw; remove that text or effect, or convert it to paths")), nil
	case e.Name.Local == "use" && !isInternal(href):
		return p.gap(e, otherFile(href)), nil
	case slices.Contains(inheritors, e.Name.Local) && !isInternal(href):
		return e, otherFile(href)
	}
	return e, nil
}

// inheritors are the other elements whose href changes what is drawn.
var inheritors = []string{"linearGradient", "radialGradient", "pattern", "filter", "textPath", "tref"}

func otherFile(href string) error {
	return fmt.Errorf("it uses %.200s, but only pictures can be linked; copy that part into the drawing", href)
}

// picture returns the href that stands for another.
func (p *parser) picture(href string) string {
	if isInternal(href) && !strings.ContainsAny(href, `/\`) { // resvg also tries it as a path
		return href
	}
	if p.embedded[href] == "" {
		link, err := p.embed(href)
		if err != nil {
			link = p.missing(err)
		}
		p.embedded[href] = link
	}
	return p.embedded[href]
}

func (p *parser) missing(cause error) string {
	p.gaps = append(p.gaps, cause)
	return gapMark + strconv.Itoa(len(p.gaps)-1)
}

// gap turns an element into a missing picture, which keeps the attributes that may hide it.
func (p *parser) gap(e xml.StartElement, cause error) xml.StartElement {
	e.Name.Local = "image"
	return with(e, "href", p.missing(cause))
}
