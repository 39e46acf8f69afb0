package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"text/template"
	"unicode"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
)

var errTemplateBytes = errors.New("the template makes too much text; look for a huge range or a value that keeps growing")

// templateRun collects a template's output and bounds its work, in steps and bytes rather than
// time so that every machine gives the same answer. The allowance grows with the atlas.
type templateRun struct {
	out          []byte
	steps, bytes int // what is left
	depth        int
	ids          map[string]string
	manifest     *spec.Manifest
}

func newTemplateRun(m *spec.Manifest) *templateRun {
	return &templateRun{steps: 2_000_000 + 1000*len(m.Frames), bytes: 32<<20 + 4096*len(m.Frames), manifest: m}
}

func (r *templateRun) Write(p []byte) (int, error) {
	r.bytes -= len(p)
	if r.bytes < 0 {
		return 0, errTemplateBytes
	}
	r.out = append(r.out, p...)
	return len(p), nil
}

// made charges for a string that a function built, and for the bytes that it read beyond the
// length of that string.
func (r *templateRun) made(s string, read int) (string, error) {
	r.bytes -= len(s)
	if r.bytes < 0 {
		return "", errTemplateBytes
	}
	return s, r.spend(max(read-len(s), 0) / bytesPerStep)
}

// funcs returns the functions that templates can call. Those of text/template's own that build
// strings are replaced by metered ones.
func (r *templateRun) funcs() template.FuncMap {
	ofString := func(f func(string) string) any {
		return func(s string) (string, error) { return r.made(f(s), len(s)) }
	}
	ofValues := func(f func(...any) string) any {
		return func(args ...any) (string, error) {
			size := printedSize(args, r.bytes)
			if size > r.bytes {
				return "", errTemplateBytes
			}
			return r.made(f(args...), size)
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
	return r.made(fmt.Sprintf(format, args...), len(format)+size)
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
	return r.made(strings.TrimSuffix(b.String(), "\n"), 0)
}

func (r *templateRun) xml(s string) (string, error) {
	if !fitsXML(s) {
		return "", fmt.Errorf("XML has no way to write the control character in %q; rename it", s)
	}
	return r.made(escapeXML(s), len(s))
}

func (r *templateRun) replace(old, with, s string) (string, error) {
	if int64(strings.Count(s, old))*int64(len(with)) > int64(r.bytes) {
		return "", errTemplateBytes
	}
	return r.made(strings.ReplaceAll(s, old, with), len(s))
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
	return r.made(id, len(s))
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
