package outline

import (
	"iter"
	"strings"
)

var (
	lineEnd  = setOf("\r\n")
	endOfKey = setOf(spaces + "=")
)

// Lines yields each line without the space around it, whatever ends it.
func Lines(text string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		r := &reader{text: text}
		for r.at < len(text) {
			from := r.at
			line := Span(text, from, from+len(r.until(lineEnd)))
			r.take("\r")
			r.take("\n")
			if !yield(line.trimmed()) {
				return
			}
		}
	}
}

func (n *Node) trimmed() *Node {
	text := strings.TrimLeft(n.Text, spaces)
	n.At += len(n.Text) - len(text)
	n.Text = strings.TrimRight(text, spaces)
	return n
}

// Field reads a line as "name: value". It returns nil for any other.
func (n *Node) Field() *Node {
	name, value, isField := strings.Cut(n.Text, ":")
	if !isField {
		return nil
	}
	return (&Node{Name: strings.TrimSpace(name), Text: value, At: n.At + len(name) + len(":")}).trimmed()
}

// Pairs reads lines such as `page id=0 file="a.png"`. The root has a child for each, named by its first word.
func Pairs(text string) (*Node, error) {
	root := &Node{}
	for line := range Lines(text) {
		r := &reader{text[:line.At+len(line.Text)], line.At}
		line.Name = r.until(space)
		for r.skip(space); r.at < len(r.text); r.skip(space) {
			if name := r.until(endOfKey); r.take("=") {
				line.Children = append(line.Children, r.pairValue(name))
			}
		}
		root.Children = append(root.Children, line)
	}
	return root, nil
}

func (r *reader) pairValue(name string) *Node {
	n := &Node{Name: name, syntax: inPairs, quoted: r.take(`"`)}
	n.At = r.at
	if !n.quoted {
		n.Text = r.until(space)
		return n
	}
	n.Text, _, _ = strings.Cut(r.rest(), `"`)
	r.skipPast(`"`)
	r.take(`"`) // makers of fonts write letter="""
	return n
}
