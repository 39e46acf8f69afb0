package outline

import "strings"

var endOfXMLName = setOf(spaces + "=/<>")

// XML returns the root element. An element's children are its attributes and then its elements, and
// its Text is what it holds if it has no elements.
func XML(text string) (*Node, error) {
	r := &reader{text: text}
	if !r.nextTag() {
		return nil, r.fail("it has no element")
	}
	return r.element(0)
}

// RootName returns the name of the first element, or "" if the text does not begin as XML.
func RootName(text string) string {
	r := &reader{text: text}
	if r.skip(space); !strings.HasPrefix(r.rest(), "<") || !r.nextTag() {
		return ""
	}
	return r.until(endOfXMLName)
}

// nextTag moves past the "<" of the next start or end tag.
func (r *reader) nextTag() bool {
	for r.skipPast("<") {
		switch {
		case r.take("!--"):
			r.skipPast("-->")
		case r.take("![CDATA["):
			r.skipPast("]]>")
		case r.take("!"), r.take("?"):
			r.skipPast(">")
		default:
			return true
		}
	}
	return false
}

func (r *reader) element(depth int) (*Node, error) {
	n := &Node{At: r.at, syntax: inXML}
	n.Name = r.until(endOfXMLName)
	if n.Name == "" || depth > maxDepth {
		return nil, r.fail("a tag has no name, or is nested too deeply")
	}
	for n.end = r.at; ; n.end = r.at {
		r.skip(space)
		if r.take("/>") {
			return n, nil
		}
		if r.take(">") {
			return n, r.content(n, depth)
		}
		attribute := r.attribute()
		if attribute == nil {
			return nil, r.fail("the tag <" + n.Name + "> is malformed")
		}
		n.Children = append(n.Children, attribute)
	}
}

func (r *reader) attribute() *Node {
	name := r.until(endOfXMLName)
	if r.skip(space); name == "" || !r.take("=") {
		return nil
	}
	r.skip(space)
	if !r.take(`"`) && !r.take("'") {
		return nil
	}
	from, quote := r.at, r.text[r.at-1:r.at]
	if !r.skipPast(quote) {
		return nil
	}
	r.take(quote) // makers of fonts write letter="""
	return &Node{Name: name, Text: r.text[from : r.at-1], At: from, syntax: inXML, quoted: true}
}

// content reads what an element holds, and its end tag.
func (r *reader) content(n *Node, depth int) error {
	from, attributes := r.at, len(n.Children)
	for r.nextTag() {
		to := r.at - len("<")
		if r.take("/") {
			if r.until(endOfXMLName) != n.Name || !r.skipPast(">") {
				break
			}
			if len(n.Children) == attributes {
				n.Text, n.At = r.text[from:to], from
			}
			return nil
		}
		child, err := r.element(depth + 1)
		if err != nil {
			return err
		}
		// Tiled's oldest maps have a <tile gid="1"/> for each cell.
		if n.Name != "data" && n.Name != "chunk" {
			n.Children = append(n.Children, child)
		}
	}
	return r.fail("<" + n.Name + "> is not closed")
}
