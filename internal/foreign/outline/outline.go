// Package outline reads text into a tree whose values know where they lie, and replaces some of them
// while every other byte stays as it was. Its readers are as forgiving as those of engines, and take
// any character set that agrees with ASCII.
package outline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxDepth bounds the stack that a reader takes.
const maxDepth = 500

// syntax says how a value is escaped, and how a member is added to a node.
type syntax uint8

const (
	plain syntax = iota
	inXML
	inJSON
	inLua
	inPairs
	inBinary
)

// Node is a value, or something that holds others. A nil Node is one that is absent: it is empty, it
// is zero, and edits of it do nothing.
type Node struct {
	Name     string // of the property, attribute or element; empty for an item of a list
	Text     string // as written, without quotes
	At       int    // where Text begins
	Children []*Node

	syntax syntax
	quoted bool
	end    int // where one more member would go
}

// Get follows some names down the tree, taking the first child that has each.
func (n *Node) Get(names ...string) *Node {
	for _, name := range names {
		at := slices.IndexFunc(n.Items(), func(child *Node) bool { return child.Name == name })
		if at < 0 {
			return nil
		}
		n = n.Children[at]
	}
	return n
}

// Items returns the children.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// All yields the children that have a name.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, child := range n.Items() {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Walk visits n and all below it, in the order of the text.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// Value returns the text with its escapes read.
func (n *Node) Value() string {
	switch {
	case n == nil, n.syntax == inJSON && !n.quoted && n.Text == "null":
		return ""
	case n.syntax == inXML:
		return entity().ReplaceAllStringFunc(n.Text, html.UnescapeString)
	case n.syntax == inJSON || n.syntax == inLua:
		var value string
		if strings.Contains(n.Text, `\`) && json.Unmarshal([]byte(`"`+n.Text+`"`), &value) == nil {
			return value
		}
	}
	return n.Text
}

var entity = lazy.Regexp(`&#?\w+;`)

// Number returns the value as a number, and whether it is one.
func (n *Node) Number() (float64, bool) {
	if n == nil {
		return 0, false
	}
	if n.syntax == inBinary {
		return float64(signed(n.Text)), true
	}
	v, err := strconv.ParseFloat(strings.TrimSpace(n.Text), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, false
	}
	return v, true
}

// Float is Number for a value that is zero unless it is given.
func (n *Node) Float() float64 {
	v, _ := n.Number()
	return v
}

// Int rounds Float. A number that is far too large for a length stays so, on every processor.
func (n *Node) Int() int {
	const beyond = 4 * spec.MaxSide
	return int(math.Round(min(max(n.Float(), -beyond), beyond)))
}

// IsTrue reports whether the value is true or 1, or is the element <true/>.
func (n *Node) IsTrue() bool {
	return n != nil && (strings.EqualFold(n.Text, "true") || n.Text == "1" || n.Name == "true")
}

var number = lazy.Regexp(`-?\d*\.?\d+(?:[eE][-+]?\d+)?`)

// Numbers returns those that the text lists, as in "1, 2" or "{{1,2},{3,4}}". Nils make up at least so many.
func (n *Node) Numbers(least int) []*Node {
	var all []*Node
	if n != nil {
		for _, at := range number().FindAllStringIndex(n.Text, -1) {
			all = append(all, &Node{Name: n.Name, Text: n.Text[at[0]:at[1]], At: n.At + at[0]})
		}
	}
	return append(all, make([]*Node, max(0, least-len(all)))...)
}

// Span returns the part of a text between two positions, as a value that has no escapes.
func Span(text string, from, to int) *Node { return &Node{Text: text[from:to], At: from} }

// Edits is a list of changes to the text that some nodes came from. The zero value is empty.
type Edits struct{ all []edit }

type edit struct {
	from, to int
	with     string
}

// Replace puts text, as it is, in place of a value.
func (e *Edits) Replace(n *Node, text string) {
	if n != nil && n.Text != text {
		e.all = append(e.all, edit{n.At, n.At + len(n.Text), text})
	}
}

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")

// SetText replaces a value with one that is escaped as its place needs.
func (e *Edits) SetText(n *Node, value string) {
	if n == nil || n.Value() == value {
		return
	}
	switch n.syntax {
	case inXML:
		value = xmlEscapes.Replace(value)
	case inJSON, inLua:
		escapesSlashes := strings.Contains(n.Text, `\/`)
		value = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)
		if escapesSlashes {
			value = strings.ReplaceAll(value, "/", `\/`)
		}
	case inPairs:
		if !n.quoted && strings.Contains(value, " ") {
			value = `"` + value + `"`
		}
	}
	e.Replace(n, value)
}

// SetNumber replaces a number, unless it has that value already.
func (e *Edits) SetNumber(n *Node, value float64) {
	switch old, ok := n.Number(); {
	case !ok || old == value:
	case n.syntax == inBinary:
		e.Replace(n, littleEndian(int(value), len(n.Text)))
	default:
		const places = 1e9 // fewer than a float has, so that 0.1 times 3 is 0.3
		e.Replace(n, strconv.FormatFloat(math.Round(value*places)/places+0, 'f', -1, 64))
	}
}

// SetInts gives each of some numbers its value.
func (e *Edits) SetInts(nodes []*Node, values ...int) {
	for i, value := range values {
		e.SetNumber(nodes[i], float64(value))
	}
}

// Put sets a member of a node, which has at least one, to a number or a truth. It adds the member if need be.
func (e *Edits) Put(n *Node, name string, value any) {
	if member := n.Get(name); member != nil || n == nil {
		e.Replace(member, fmt.Sprint(value))
		return
	}
	format := map[syntax]string{inXML: ` %s="%v"`, inJSON: `, "%s":%v`, inLua: `, %s = %v`}[n.syntax]
	e.Insert(n.end, fmt.Sprintf(format, name, value))
}

// Insert adds text at a position.
func (e *Edits) Insert(at int, text string) { e.all = append(e.all, edit{at, at, text}) }

// Apply returns the edited text. Of two edits of one value, the first counts.
func (e *Edits) Apply(text string) []byte {
	slices.SortStableFunc(e.all, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	edited := make([]byte, 0, len(text))
	done := 0
	for _, change := range e.all {
		if change.from >= done {
			edited = append(append(edited, text[done:change.from]...), change.with...)
			done = change.to
		}
	}
	return append(edited, text[done:]...)
}

// reader is a position in a text.
type reader struct {
	text string
	at   int
}

func (r *reader) rest() string { return r.text[r.at:] }

// take moves past a prefix, if it comes next.
func (r *reader) take(prefix string) bool {
	has := strings.HasPrefix(r.rest(), prefix)
	if has {
		r.at += len(prefix)
	}
	return has
}

// skipPast moves past the next place that has some text, or to the end.
func (r *reader) skipPast(end string) bool {
	before, _, found := strings.Cut(r.rest(), end)
	r.at = min(r.at+len(before)+len(end), len(r.text))
	return found
}

// byteSet is a table, since a map's million numbers go through it.
type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

const spaces = " \t\r\n"

var space = setOf(spaces)

func (r *reader) skip(set *byteSet) {
	for r.at < len(r.text) && set[r.text[r.at]] {
		r.at++
	}
}

// until returns, and moves past, what comes before the next byte of a set.
func (r *reader) until(set *byteSet) string {
	from := r.at
	for r.at < len(r.text) && !set[r.text[r.at]] {
		r.at++
	}
	return r.text[from:r.at]
}

// fail returns a problem at the reader's line.
func (r *reader) fail(cause string) error {
	if r.at >= len(r.text) {
		cause = "it is cut off"
	}
	return spec.Problem{Line: 1 + strings.Count(r.text[:min(r.at, len(r.text))], "\n"), Message: cause}
}
