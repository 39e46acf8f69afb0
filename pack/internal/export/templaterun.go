package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
	"time"
	"unicode"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
)

// text/template has no limits of its own that would keep a process alive, and cannot be cancelled.
const (
	maxTemplateBytes = 16 << 20
	// maxTemplateMarks bounds the parser, which recurses for each block and searches for each variable.
	maxTemplateMarks = 50_000
	// maxTemplateStack is in Go's calls. A template's block takes three or four, and so does its call.
	maxTemplateStack = 16_000
)

// templateTime is how long a template may run, besides a millisecond for each frame.
var templateTime = 10 * time.Second

var (
	errTemplateBytes = errors.New("the template makes too much text; look for a huge range or a value that keeps growing")
	errTemplateTime  = errors.New("the template takes too long; look for a huge range or a template that calls itself")
	errTemplateDepth = errors.New("the template passes the limit on the depth of blocks and calls; look for a template that calls itself")
)

func checkTemplateSize(text []byte) error {
	if len(text) > maxTemplateBytes {
		return fmt.Errorf("the template has %d bytes, over the limit of %d MiB; shorten it", len(text), maxTemplateBytes>>20)
	}
	if bytes.Count(text, []byte("{{"))+bytes.Count(text, []byte("$")) > maxTemplateMarks {
		return fmt.Errorf("the template has more than %d actions and variables, the limit; use range for what repeats", maxTemplateMarks)
	}
	return nil
}

// templateRun collects a template's output, and stops it at its limits, which grow with the atlas.
type templateRun struct {
	out      []byte
	bytes    int // what is left
	deadline time.Time
	writes   int
	ids      map[string]string
	manifest *spec.Manifest
}

func newTemplateRun(m *spec.Manifest) *templateRun {
	allowed := templateTime + time.Duration(len(m.Frames))*time.Millisecond
	return &templateRun{bytes: 32<<20 + 4096*len(m.Frames), deadline: time.Now().Add(allowed), manifest: m}
}

// addWrites starts a block, and each within it, with an empty text. No loop or recursion can then
// go on without calling Write.
func addWrites(block *parse.ListNode) {
	if block == nil {
		return
	}
	for _, node := range block.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		}
		addWrites(branch.List)
		addWrites(branch.ElseList)
	}
	block.Nodes = slices.Insert(block.Nodes, 0, parse.Node(&parse.TextNode{}))
}

func (r *templateRun) Write(p []byte) (int, error) {
	r.bytes -= len(p)
	r.writes++
	switch {
	case r.bytes < 0:
		return 0, errTemplateBytes
	case time.Until(r.deadline) < 0:
		return 0, errTemplateTime
	case r.writes%256 == 0 && runtime.Callers(maxTemplateStack, make([]uintptr, 1)) > 0: // too slow for every write
		return 0, errTemplateDepth
	}
	r.out = append(r.out, p...)
	return len(p), nil
}

// made counts a string that a function built as output, since a variable can keep it.
func (r *templateRun) made(s string) (string, error) {
	r.bytes -= len(s)
	if r.bytes < 0 {
		return "", errTemplateBytes
	}
	return s, nil
}

// funcs returns the functions that templates can call. Those of text/template's own that build
// strings are replaced by ones that count them.
func (r *templateRun) funcs() template.FuncMap {
	ofString := func(f func(string) string) any {
		return func(s string) (string, error) { return r.made(f(s)) }
	}
	ofValues := func(f func(...any) string) any {
		return func(args ...any) (string, error) {
			if printedSize(args, r.bytes) > r.bytes {
				return "", errTemplateBytes
			}
			return r.made(f(args...))
		}
	}
	return template.FuncMap{
		"print": ofValues(fmt.Sprint), "println": ofValues(fmt.Sprintln), "printf": r.printf,
		"html": ofValues(template.HTMLEscaper), "js": ofValues(template.JSEscaper), "urlquery": ofValues(template.URLQueryEscaper),

		"json": r.json, "xml": r.xml, "ident": r.ident, "replace": r.replace,
		"quote": ofString(quote), "url": ofString(urlOf), "lower": ofString(strings.ToLower), "upper": ofString(strings.ToUpper),

		"add": arithmetic(func(a, b float64) float64 { return a + b }),
		"sub": arithmetic(func(a, b float64) float64 { return a - b }),
		"mul": arithmetic(func(a, b float64) float64 { return a * b }),
		"div": arithmetic(func(a, b float64) float64 { return a / b }),
		"mod": arithmetic(math.Mod),
		"int": func(v any) (any, error) {
			return arithmetic(func(a, _ float64) float64 { return math.Trunc(a) })(v, 0)
		},
	}
}

// printedSize estimates the text that args make, before it is made. It stops once past most.
func printedSize(args []any, most int) int {
	n := 0
	for _, arg := range args {
		if s, ok := arg.(string); ok {
			n += len(s)
		} else {
			n += len(fmt.Sprint(arg))
		}
		if n > most {
			break
		}
	}
	return n
}

var hugeWidth = lazy.Regexp(`%[-+# .\d\[\]]*(\*|[1-9]\d{3})`)

func (r *templateRun) printf(format string, args ...any) (string, error) {
	if hugeWidth().MatchString(strings.ReplaceAll(format, "%%", "")) {
		return "", errors.New("a width or precision must be a number below 1000")
	}
	size := printedSize(args, r.bytes)
	if int64(strings.Count(format, "%")+1)*int64(size+1000) > int64(r.bytes) {
		return "", errTemplateBytes
	}
	return r.made(fmt.Sprintf(format, args...))
}

func (r *templateRun) json(v any) (string, error) {
	if list := reflect.ValueOf(v); list.Kind() == reflect.Slice && list.Len() == 0 {
		return "[]", nil
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return "", err
	}
	return r.made(strings.TrimSuffix(b.String(), "\n"))
}

func (r *templateRun) xml(s string) (string, error) {
	if !fitsXML(s) {
		return "", fmt.Errorf("XML has no way to write the control character in %q; rename it", s)
	}
	return r.made(escapeXML(s))
}

func (r *templateRun) replace(old, with, s string) (string, error) {
	if int64(strings.Count(s, old))*int64(len(with)) > int64(r.bytes) {
		return "", errTemplateBytes
	}
	return r.made(strings.ReplaceAll(s, old, with))
}

// ident spells s as an identifier. No two keys or animation names of the atlas share one.
func (r *templateRun) ident(s string) (string, error) {
	if r.ids == nil {
		names := frameKeys(r.manifest)
		keys := framesByKey(r.manifest)
		for _, a := range r.manifest.Animations {
			if keys[a.Name] == nil {
				names = append(names, a.Name)
			}
		}
		r.ids = identifiers("", names)
	}
	id, ok := r.ids[s]
	if !ok {
		id = identifiers("", []string{s})[s]
	}
	if unicode.IsDigit([]rune(id)[0]) {
		id = "_" + id
	}
	return r.made(id)
}

// arithmetic lets op take whole numbers and fractions alike. A whole result is an int, which
// prints without an exponent, compares with other ints and suits %d.
func arithmetic(op func(a, b float64) float64) func(a, b any) (any, error) {
	return func(a, b any) (any, error) {
		var operands [2]float64
		for i, v := range []any{a, b} {
			switch v := v.(type) {
			case int:
				operands[i] = float64(v)
			case float64:
				operands[i] = v
			default:
				return nil, fmt.Errorf("expected a number, got a %T", v)
			}
		}
		v := op(operands[0], operands[1])
		switch {
		case math.IsNaN(v) || math.IsInf(v, 0):
			return nil, errors.New("division by zero, or a result too large")
		case v == math.Trunc(v) && math.Abs(v) <= math.MaxInt32:
			return int(v), nil
		}
		return v, nil
	}
}
