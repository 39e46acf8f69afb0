package config

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

type kind uint8

const (
	kindTable kind = iota
	kindList
	kindString
	kindNumber
	kindBool
	kindDate
	kindFlag // text from the command line, which is whatever its key needs it to be
)

// value is a TOML value that remembers where it was written.
type value struct {
	kind   kind
	key    string // in lower case; the items of a list carry its key
	line   int
	text   string
	items  []*value          // of a list or a table, in the order written
	byKey  map[string]*value // of a table
	header bool              // opened by a [header] or [[header]] of its own
}

func (v *value) add(item *value) *value {
	if v.kind == kindTable {
		if v.byKey == nil {
			v.byKey = map[string]*value{}
		}
		v.byKey[item.key] = item
	}
	v.items = append(v.items, item)
	return item
}

// maxNesting is well past the deepest value that any key takes.
const maxNesting = 16

const backslashAdvice = "between double quotes a backslash starts an escape, such as \\n or \\t; write paths with / or between 'single quotes'"

// document turns TOML into values. It does its own checking for repeated keys, because keys
// that differ only in letter case are one key here.
type document struct {
	*decoder
	parser   unstable.Parser
	newlines []int
}

// parse returns the top table of data, or nil when the syntax is wrong.
func (d *decoder) parse(data []byte) *value {
	doc := &document{decoder: d}
	for i, b := range data {
		if b == '\n' {
			doc.newlines = append(doc.newlines, i)
		}
	}
	top := &value{}
	current := top
	doc.parser.Reset(data)
	for doc.parser.NextExpression() {
		if node := doc.parser.Expression(); node.Kind == unstable.KeyValue {
			doc.assign(current, node, 0)
		} else {
			current = doc.open(top, node)
		}
	}
	if err := doc.parser.Error(); err != nil {
		doc.syntaxError(data, err)
		return nil
	}
	return top
}

func (doc *document) lineAt(offset int) int {
	before, _ := slices.BinarySearch(doc.newlines, offset)
	return before + 1
}

func (doc *document) syntaxError(data []byte, err error) {
	offset := len(data)
	var perr *unstable.ParserError
	if errors.As(err, &perr) && len(perr.Highlight) > 0 {
		offset = cap(data) - cap(perr.Highlight) // Highlight is a slice of data
	}
	offset = max(0, min(offset, len(data)-1))
	text, _, _ := bytes.Cut(data[bytes.LastIndexByte(data[:offset], '\n')+1:], []byte("\n"))
	_, assigned, isAssignment := bytes.Cut(text, []byte("="))
	advice := ""
	switch {
	case bytes.ContainsAny(data[offset:min(offset+3, len(data))], "\u00a0\u202f\u200b\u3000"):
		err, advice = errors.New("it has a no-break or other unusual space"), "; type a plain space in its place"
	case !bytes.Contains(data, []byte("\n")) && bytes.Contains(data, []byte("\r")):
		err, advice = errors.New("its lines end in a bare carriage return"), "; save it with LF or CRLF line endings"
	case bytes.ContainsAny(text, "“”‘’"):
		advice = "; replace the curly quotes with straight ones"
	case bytes.Contains(text, []byte(`\`)) && bytes.Contains(text, []byte(`"`)):
		advice = "; " + backslashAdvice
	case bytes.HasPrefix(text, []byte("<<<<<<<")):
		advice = "; finish the merge that left this conflict marker"
	case isAssignment && !bytes.ContainsAny(assigned, `"'`):
		advice = `; text goes between quotes, as in root = "art/hero"`
	}
	doc.failAt(doc.lineAt(offset), "this is not valid TOML: %v%s", err, advice)
}

// descend follows a dotted key. It returns the table that holds the last part, and a new value
// named after that part. After a mistake the table is a scrap one.
func (doc *document) descend(table *value, node *unstable.Node) (holder, leaf *value) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		leaf = &value{key: strings.ToLower(string(part.Data)), line: doc.lineAt(int(part.Raw.Offset))}
		if parts.IsLast() {
			break
		}
		switch next := table.byKey[leaf.key]; {
		case next == nil:
			table = table.add(leaf)
		case next.kind == kindTable:
			table = next
		case next.kind == kindList && next.header:
			table = next.items[len(next.items)-1]
		default:
			doc.repeated(next, leaf)
			table = leaf
		}
	}
	return table, leaf
}

func (doc *document) repeated(first, second *value) {
	doc.failAt(second.line, "%q is already set on line %d; keep one of them", brief(second.key), first.line)
}

// open returns the table that a header starts.
func (doc *document) open(top *value, node *unstable.Node) *value {
	holder, table := doc.descend(top, node)
	table.header = true
	old := holder.byKey[table.key]
	switch many := node.Kind == unstable.ArrayTable; {
	case old == nil && many:
		holder.add(&value{kind: kindList, key: table.key, line: table.line, header: true}).add(table)
	case old == nil:
		holder.add(table)
	case many && old.kind == kindList && old.header:
		old.add(table)
	case !many && old.kind == kindTable && !old.header:
		old.header = true
		return old
	case many && old.kind == kindTable && !old.header:
		doc.failAt(old.line, "this belongs to a [[%s]], so move it below the one on line %d", brief(table.key), table.line)
	case slices.Contains([]string{"atlas", "files", "index", "rename", "sprite", "animation", "template"}, table.key):
		doc.failAt(table.line, "%q is already set on line %d; to have several, give each a header with [[double brackets]]", table.key, old.line)
	default:
		doc.repeated(old, table)
	}
	return table
}

func (doc *document) assign(table *value, node *unstable.Node, depth int) {
	holder, v := doc.descend(table, node)
	if old := holder.byKey[v.key]; old != nil {
		doc.repeated(old, v)
		return
	}
	doc.fill(holder.add(v), node.Value(), depth)
}

func (doc *document) fill(v *value, node *unstable.Node, depth int) {
	if depth > maxNesting {
		doc.failAt(v.line, "lists and tables are nested more than %d deep; no key takes that", maxNesting)
		return
	}
	v.text = string(node.Data)
	switch node.Kind {
	case unstable.InlineTable:
		for children := node.Children(); children.Next(); {
			doc.assign(v, children.Node(), depth+1)
		}
	case unstable.Array:
		v.kind = kindList
		for children := node.Children(); children.Next(); {
			item := v.add(&value{key: v.key, line: v.line})
			if raw := children.Node().Raw; raw.Length > 0 {
				item.line = doc.lineAt(int(raw.Offset))
			}
			doc.fill(item, children.Node(), depth+1)
		}
	case unstable.String:
		v.kind = kindString
	case unstable.Bool:
		v.kind = kindBool
	case unstable.Integer, unstable.Float:
		v.kind = kindNumber
		v.text = strings.ReplaceAll(v.text, "_", "")
		if n, err := strconv.ParseInt(v.text, 0, 64); err == nil {
			v.text = strconv.FormatInt(n, 10)
		}
	default:
		v.kind = kindDate
	}
}
