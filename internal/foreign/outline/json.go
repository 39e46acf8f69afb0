package outline

import "strings"

var (
	endOfWord     = setOf(spaces + `,:=[]{}"/`)
	betweenValues = setOf(spaces + ",")
	inNumberList  = setOf(spaces + ",0123456789.")
	inString      = setOf(`"\`)
)

// JSON returns the value that a text begins with. A list's numbers are left out after the first
// few, since a map has millions. Comments, bare keys and stray commas are allowed.
func JSON(text string) (*Node, error) {
	r := &tableReader{reader{text: text}, inJSON, ":", "//"}
	return r.value(0)
}

// Lua is JSON for a file that only returns a table of constants.
func Lua(text string) (*Node, error) {
	r := &tableReader{reader{text: text}, inLua, "=", "--"}
	r.skipBlanks()
	r.take("return")
	return r.value(0)
}

// Start returns a text without the spaces, and the comments of JSON's kind, at its start.
func Start(text string) string {
	r := &tableReader{reader: reader{text: text}, comment: "//"}
	r.skipBlanks()
	return r.rest()
}

// tableReader reads either, as they differ in little but their signs.
type tableReader struct {
	reader
	syntax          syntax
	assign, comment string
}

func (r *tableReader) skipBlanks() {
	for {
		r.skip(betweenValues)
		switch {
		case r.take(r.comment):
			r.skipPast("\n")
		case r.take("/*"):
			r.skipPast("*/")
		default:
			return
		}
	}
}

func (r *tableReader) value(depth int) (*Node, error) {
	r.skipBlanks()
	n := &Node{At: r.at, syntax: r.syntax}
	switch {
	case depth > maxDepth:
		return nil, r.fail("it is nested too deeply")
	case r.take("{"):
		return n, r.members(n, "}", depth)
	case r.take("["):
		return n, r.members(n, "]", depth)
	case r.take(`"`):
		n.At, n.quoted = r.at, true
		for r.until(inString); r.take(`\`); r.until(inString) {
			r.at = min(r.at+1, len(r.text))
		}
		n.Text = r.text[n.At:r.at]
		if !r.take(`"`) {
			return nil, r.fail("a string has no end")
		}
	default:
		if n.Text = r.until(endOfWord); n.Text == "" {
			return nil, r.fail("a value is missing")
		}
	}
	return n, nil
}

func (r *tableReader) members(n *Node, closing string, depth int) error {
	for {
		const few = 4
		if len(n.Children) >= few && (closing == "]" || r.syntax == inLua) {
			r.skip(inNumberList)
		}
		if r.skipBlanks(); r.take(closing) {
			return nil
		}
		member, err := r.value(depth + 1)
		if err != nil {
			return err
		}
		end := r.at
		if r.skip(space); r.take(r.assign) {
			name := member.Value()
			if len(member.Children) == 1 { // as Lua's ["name"]
				name = member.Children[0].Value()
			}
			if member, err = r.value(depth + 1); err != nil {
				return err
			}
			member.Name, end = name, r.at
		} else if r.syntax == inJSON && closing == "}" {
			return r.fail("a property has no value")
		}
		if len(n.Children) < few || member.Name != "" || member.quoted || !strings.HasPrefix(member.Text, "-") {
			n.Children, n.end = append(n.Children, member), end
		}
	}
}
