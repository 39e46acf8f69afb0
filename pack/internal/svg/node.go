package svg

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// node is an element or, if it has no tag, a text.
type node struct {
	prefix, tag string
	text        string
	attributes  map[string]string // by their names as written, but "href" stands for xlink:href too
	style       map[string]string // the declarations of CSS that won, but for those that became attributes
	children    []*node
	parent      *node
	previous    *node // the element before it in its parent
	// These matter only if it is shown.
	gap  error  // why it cannot be drawn
	flaw string // why it is not drawn as it should be
}

// maxNesting is resvg's own limit.
const maxNesting = 1024

// read returns the elements of a file in their order, so the root is the first.
func read(data []byte) (all []*node, err error) {
	open := &node{}
	var closed *node // the last child of open
	err = walk(data, func(token xml.Token, within []xml.Name) error {
		switch t := token.(type) {
		case xml.ProcInst:
			if t.Target == "xml-stylesheet" {
				return errStyleSheet
			}
		case xml.StartElement:
			if len(within) == maxNesting {
				return fmt.Errorf("its elements lie more than %d deep; flatten its groups", maxNesting)
			}
			n := nodeOf(t)
			n.parent, open.children = open, append(open.children, n)
			n.previous, closed = closed, nil
			all, open = append(all, n), n
		case xml.EndElement:
			closed, open = open, open.parent
		case xml.CharData:
			open.children = append(open.children, &node{text: string(t)})
		}
		return nil
	})
	return all, err
}

func nodeOf(e xml.StartElement) *node {
	n := element(e.Name.Local)
	n.prefix = e.Name.Space
	for _, a := range e.Attr {
		switch {
		case a.Name.Local == "href":
			n.attributes["href"] = reference(e)
		case a.Name.Space == "":
			n.attributes[a.Name.Local] = strings.TrimSpace(a.Value)
		case a.Name.Space == "xml" || a.Name.Space == "xmlns":
			n.attributes[a.Name.Space+":"+a.Name.Local] = a.Value
		}
	}
	return n
}

// element makes one from its tag and the names and values of its attributes.
func element(tag string, pairs ...string) *node {
	n := &node{tag: tag, attributes: map[string]string{}, style: map[string]string{}}
	for pair := range slices.Chunk(pairs, 2) {
		n.attributes[pair[0]] = pair[1]
	}
	return n
}

func (n *node) holding(children ...*node) *node {
	n.children = children
	return n
}

// get returns a property that the element itself states.
func (n *node) get(property string) string { return cmp.Or(n.style[property], n.attributes[property]) }

// with returns a copy that has an attribute in place of any property of that name. It shares its children.
func (n *node) with(name, value string) *node {
	c := *n
	c.attributes, c.style = maps.Clone(n.attributes), maps.Clone(n.style)
	c.set(name, value)
	return &c
}

// set removes the property if the value is empty.
func (n *node) set(name, value string) {
	delete(n.style, name)
	n.attributes[name] = value
}

// ownText returns the text that lies in no child.
func (n *node) ownText() string {
	var b strings.Builder
	for _, child := range n.children {
		b.WriteString(child.text)
	}
	return strings.TrimSpace(b.String())
}

func (n *node) hasLetters() bool { return n.ownText() != "" || n.tag == "tref" }

var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace

// onlyInStyle are the properties that resvg does not take as attributes.
var onlyInStyle = []string{"mix-blend-mode", "isolation", "font-kerning", "image-rendering", "background-color"}

// write stops once b is too long.
func (n *node) write(b *bytes.Buffer, replaced map[*node]*node) {
	n = cmp.Or(replaced[n], n)
	if n.tag == "" || b.Len() > spec.MaxFileBytes {
		b.WriteString(escape(n.text))
		return
	}
	name := strings.TrimPrefix(n.prefix+":"+n.tag, ":")
	b.WriteString("<" + name)
	for _, key := range slices.Sorted(maps.Keys(n.attributes)) {
		if value := n.attributes[key]; value != "" {
			b.WriteString(" " + key + `="` + escape(value) + `"`)
		}
	}
	style := ""
	for _, key := range onlyInStyle {
		if value := n.style[key]; value != "" {
			style += key + ":" + value + ";"
		}
	}
	if style != "" {
		b.WriteString(` style="` + escape(style) + `"`)
	}
	b.WriteByte('>')
	for _, child := range n.children {
		child.write(b, replaced)
	}
	b.WriteString("</" + name + ">")
}
