package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxValues bounds the memory that a document takes. The most frames a file may have need a
// tenth of it.
const maxValues = 500_000

// maxName bounds a name or a path, which many messages may repeat.
const maxName = 4096

// value is a JSON value that knows its line and keeps its properties in order.
type value struct {
	line     int
	key      string     // its name in the object that holds it
	token    json.Token // a scalar, or the opening bracket
	children []*value
}

func (v *value) isObject() bool { return v.token == json.Delim('{') }
func (v *value) isList() bool   { return v.token == json.Delim('[') }

// get returns an object's property, or nil when it is absent or null. Of two with one name the
// later counts, as in JavaScript.
func (v *value) get(key string) *value {
	var found *value
	for _, child := range v.children {
		if child.key == key {
			found = child
		}
	}
	if found == nil || found.token == nil {
		return nil
	}
	return found
}

// number returns false for anything but a finite number.
func (v *value) number() (float64, bool) {
	text, ok := v.token.(json.Number)
	if !ok {
		return 0, false
	}
	f, err := text.Float64()
	return f, err == nil
}

// String describes the value for a message.
func (v *value) String() string {
	switch t := v.token.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%.40q", t)
	case json.Number:
		return fmt.Sprintf("%.40s", t)
	case bool:
		return strconv.FormatBool(t)
	}
	if v.isList() {
		return "a list"
	}
	return "an object"
}

// readJSON returns the tree of text, or spec.Problems.
func readJSON(text []byte) (*value, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, problemf("the file is empty; save or export it again")
	}
	// Only the whole-text check gives exact offsets. It also bounds the depth of nesting.
	if !json.Valid(text) {
		return nil, syntaxProblem(text)
	}
	r := treeReader{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	root, err := r.value()
	if err != nil {
		return nil, spec.ProblemsOf("", err)
	}
	return root, nil
}

// pageAlone matches a libGDX or Spine atlas that ends before the first field, by which it is known.
var pageAlone = lazy.Regexp(`(?i)^\s*[^{\n]+\.(png|jpe?g|webp)\s*\w*$`)

func syntaxProblem(text []byte) spec.Problems {
	err := json.Unmarshal(text, new(json.RawMessage))
	problem := spec.Problem{Message: fmt.Sprintf("the file is not valid JSON (%v); correct it, or add it to `exclude` if it is not a NacatamalOn atlas", err)}
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		problem.Line = 1 + bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n"))
		if syntax.Error() == "unexpected end of JSON input" {
			problem.Message = "the file is cut off in the middle of its JSON; save it again, or close the open brackets"
		}
	}
	if pageAlone().Match(text) {
		problem.Message = "the file is cut off after the name of its page; export it again, or add it to `exclude`"
	}
	return spec.Problems{problem}
}

type treeReader struct {
	decoder *json.Decoder
	text    []byte
	offset  int64 // how far lines have been counted
	line    int
	values  int
}

func (r *treeReader) token() (json.Token, error) {
	token, err := r.decoder.Token()
	end := r.decoder.InputOffset()
	r.line += bytes.Count(r.text[r.offset:end], []byte("\n"))
	r.offset = end
	return token, err
}

func (r *treeReader) value() (*value, error) {
	r.values++
	if r.values > maxValues {
		return nil, fmt.Errorf("the file holds more than the limit of %d JSON values; split the sheet", maxValues)
	}
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	v := &value{line: r.line, token: token}
	if !v.isObject() && !v.isList() {
		return v, nil
	}
	for r.decoder.More() {
		var key json.Token
		if v.isObject() {
			key, err = r.token()
			if err != nil {
				return nil, err
			}
		}
		child, err := r.value()
		if err != nil {
			return nil, err
		}
		child.key, _ = key.(string)
		if len(child.key) > maxName {
			return nil, spec.Problem{Line: child.line, Message: fmt.Sprintf("a name is over the limit of %d bytes; shorten it", maxName)}
		}
		v.children = append(v.children, child)
	}
	_, err = r.token()
	return v, err
}
