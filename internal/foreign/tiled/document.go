package tiled

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// tag is a start tag, and where it lies in the document once that is UTF-8.
type tag struct {
	xml.StartElement
	from, to, line int
}

func (t *tag) text(name string) string {
	for _, a := range t.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// number reads an attribute that is 0 when it is left out.
func (t *tag) number(name string, least int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(t.text(name), "0"))
	if err != nil || n < least || n > spec.MaxSide {
		return 0, spec.Problem{Line: t.line, Message: fmt.Sprintf("the tileset's %s is %q; it must be a whole number from %d to %d", name, t.text(name), least, spec.MaxSide)}
	}
	return n, nil
}

// picture is an <image>, with the tileset that cuts it into tiles if one does.
type picture struct {
	image   tag
	tileset *tag
}

// parse returns the pictures that a map or a tileset file names.
func parse(data []byte) (pictures []picture, err error) {
	text, err := textfile.XML(data)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	var open []*tag
	for elements := 0; ; {
		from := int(decoder.InputOffset())
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && elements > 0 {
			return pictures, nil
		} else if err != nil {
			return nil, spec.Problem{Line: line, Message: fmt.Sprintf("it is not a file of Tiled's (%v); save it again in Tiled, or exclude it", err)}
		}
		switch token := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			elements++
			t := &tag{token.Copy(), from, int(decoder.InputOffset()), line}
			if t.Name.Local == "image" && t.text("source") != "" {
				p := picture{image: *t}
				if len(open) > 0 && open[len(open)-1].Name.Local == "tileset" {
					p.tileset = open[len(open)-1]
				}
				pictures = append(pictures, p)
			}
			open = append(open, t)
		}
	}
}

// Replacement sets whole-number attributes of the start tag at From to To.
type Replacement struct {
	From, To   int
	Attributes []Attribute
}

// Attribute is a name and its new value.
type Attribute struct {
	Name  string
	Value int
}

var attribute = lazy.Regexp(`([^\s=<]+)\s*=\s*("[^"]*"|'[^']*')`)

// apply returns the tag's text with nothing else about it changed.
func (r Replacement) apply(text []byte) []byte {
	for _, a := range r.Attributes {
		value, end := `"`+strconv.Itoa(a.Value)+`"`, 0
		found := false
		for _, at := range attribute().FindAllSubmatchIndex(text, -1) {
			end = at[1]
			if string(text[at[2]:at[3]]) == a.Name {
				text, found = splice(text, at[4], at[5], value), true
				break
			}
		}
		if !found {
			text = splice(text, end, end, " "+a.Name+"="+value)
		}
	}
	return text
}

func splice(text []byte, from, to int, with string) []byte {
	return bytes.Join([][]byte{text[:from], []byte(with), text[to:]}, nil)
}
