package svg

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
)

var errTooLong = fmt.Errorf("written out, it has more than %d MiB, the limit for one file; simplify it, or make its pictures smaller", spec.MaxFileBytes>>20)

var (
	prolog = lazy.Regexp(`^\s*<\?xml\s[^>]*\?>`)
	// Illustrator names its namespaces and styles by entities. One that holds markup, or names a file, stays unknown.
	entity = lazy.Regexp(`<!ENTITY\s+([\w.:-]+)\s+(?:"([^"<&]*)"|'([^'<&]*)')`)
)

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

func textOf(data []byte) ([]byte, error) {
	if isGzip(data) {
		packed, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(packed, spec.MaxFileBytes+1))
		}
		if err != nil {
			return nil, fmt.Errorf("its compression is damaged (%w); save it again", err)
		}
	}
	if len(data) > spec.MaxFileBytes {
		return nil, errTooLong
	}
	text, err := textfile.XML(data)
	return text[len(prolog().Find(text)):], err
}

// walk passes the tokens of a file to visit, with the elements that are open around each. Names keep
// their prefixes. It stops at the end of the root element, which it has checked to be <svg>.
func walk(data []byte, visit func(token xml.Token, within []xml.Name) error) error {
	text, err := textOf(data)
	if err != nil {
		return err
	}
	d := xml.NewDecoder(bytes.NewReader(text))
	var open []xml.Name
	for {
		token, err := d.RawToken()
		switch t := token.(type) {
		case xml.Directive:
			if d.Entity, err = entitiesOf(t, text); err != nil {
				return err
			}
		case xml.StartElement:
			if len(open) == 0 && t.Name.Local != "svg" {
				return fmt.Errorf("it is no SVG, since it starts with <%.40s>; restore it, or add it to `exclude`", t.Name.Local)
			}
		case xml.EndElement:
			if len(open) == 0 || open[len(open)-1] != t.Name {
				line, _ := d.InputPos()
				return fmt.Errorf("on line %d, </%.40s> closes another element; correct it, or save it again", line, t.Name.Local)
			}
			open = open[:len(open)-1]
		}
		switch {
		case errors.Is(err, io.EOF) && len(open) == 0:
			return errors.New("it holds no <svg> element, so it may be empty or a Git LFS pointer; restore it, or add it to `exclude`")
		case errors.Is(err, io.EOF):
			return errors.New("it is cut short; restore it, or save it again")
		case err != nil:
			return fmt.Errorf("it is damaged (%.200s); correct it, or save it again", err.Error())
		}
		if err := visit(token, open); err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok {
			open = append(open, start.Name)
		} else if _, ok := token.(xml.EndElement); ok && len(open) == 0 {
			return nil
		}
	}
}

// entitiesOf reads a DOCTYPE, and refuses one whose entities could blow the text up.
func entitiesOf(doctype, text []byte) (map[string]string, error) {
	entities, longest := map[string]string{}, 0
	for _, match := range entity().FindAllStringSubmatch(string(doctype), -1) {
		entities[match[1]] = match[2] + match[3]
		longest = max(longest, len(entities[match[1]]))
	}
	if int64(longest)*int64(bytes.Count(text, []byte("&"))) > spec.MaxFileBytes {
		return nil, errTooLong
	}
	return entities, nil
}
