package svg

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// Links returns the paths of the files that a drawing shows, relative to its folder.
func Links(data []byte) (links []string) {
	_ = walk(data, func(token xml.Token, _ []xml.Name) error { // Parse says what is wrong
		if e, ok := token.(xml.StartElement); ok && showsPicture(e.Name.Local) {
			if link, ok := pathOf(reference(e)); ok {
				links = append(links, link)
			}
		}
		return nil
	})
	slices.Sort(links)
	return slices.Compact(links)
}

func showsPicture(tag string) bool { return tag == "image" || tag == "feImage" }

// reference returns an element's href, which wins over its xlink:href.
func reference(e xml.StartElement) (href string) {
	for _, a := range e.Attr {
		if a.Name.Local == "href" && (href == "" || a.Name.Space == "") {
			href = strings.TrimSpace(a.Value)
		}
	}
	return href
}

func isInternal(href string) bool { return href == "" || href[0] == '#' }

var absolute = lazy.Regexp(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|[/\\])`)

// pathOf returns the file that a relative URL names.
func pathOf(href string) (file string, ok bool) {
	if isInternal(href) || absolute().MatchString(href) {
		return "", false
	}
	return path.Clean(strings.ReplaceAll(unescape(href), `\`, "/")), true
}

// unescape leaves alone a text with a stray percent sign.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// maxDepth is how deep drawings may lie within drawings.
const maxDepth = 4

// embed returns a data URL of the picture that href names.
func (p *parser) embed(href string) (string, error) {
	name, data, err := p.fetch(href)
	kind := "png"
	switch {
	case err != nil:
	case isDrawing(data):
		kind = "svg+xml"
		data, err = p.nested(data)
	default:
		data, err = p.needs.PNG(name, data)
	}
	if err != nil {
		return "", fmt.Errorf("it shows %s, which cannot be used: %w", name, err)
	}
	return "data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}

func isDrawing(data []byte) bool {
	return isGzip(data) || bytes.HasPrefix(bytes.TrimLeft(data, "\x00\xef\xbb\xbf\xfe\xff \t\r\n"), []byte("<"))
}

// fetch also returns what messages call the picture.
func (p *parser) fetch(href string) (name string, data []byte, err error) {
	if rest, isData := strings.CutPrefix(href, "data:"); isData {
		kind, text, _ := strings.Cut(rest, ",")
		data = []byte(unescape(text))
		if strings.HasSuffix(kind, ";base64") {
			data, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(bytes.Join(bytes.Fields(data), nil), "="))
		}
		return "an embedded picture", data, err
	}
	link, ok := pathOf(href)
	switch {
	case !ok:
		return fmt.Sprintf("%.200s", href), nil, errors.New("only a relative path is followed; link a file of the project, or embed the picture")
	case p.depth > 0:
		return link, nil, errors.New("a drawing within a drawing cannot link files, as in browsers; embed the picture")
	}
	data, err = p.needs.Open(link)
	return link, data, err
}

// nested returns the text of a drawing that is shown as a picture.
func (p *parser) nested(data []byte) ([]byte, error) {
	if p.depth == maxDepth {
		return nil, fmt.Errorf("drawings lie more than %d deep; flatten them", maxDepth)
	}
	inner, err := parse(data, p.needs, p.depth+1)
	if err != nil {
		return nil, err
	}
	text, err := inner.text(inner.root, place{isLost: true})
	p.HasText = p.HasText || inner.HasText
	p.warn(inner.Warnings...)
	return text, err
}
