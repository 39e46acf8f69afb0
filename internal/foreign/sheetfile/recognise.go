package sheetfile

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"slices"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/textfile"
)

var (
	jsonSign      = lazy.Regexp(`^"frame"\s*:\s*\{\s*"[xywh]`)
	atlasSign     = lazy.Regexp(`(?m)\A\s*[^:\n]+\n(\s*\w+\s*:.*\n)*\s*(size|format|filter|repeat|pma)\s*:`)
	firstProperty = lazy.Regexp(`^\s*\{\s*"([^"]*)"`)
)

// sheetOpenings are the properties that a JSON sheet may start with.
var sheetOpenings = []string{"frames", "textures", "meta", "animations", "format"}

// Recognise reports whether data is meant as a sheet, so that a level in JSON or a font in XML
// can be passed over while a damaged sheet gets an error from Parse.
func Recognise(data []byte) bool {
	text := legible(data)
	if isEndOfSheet(text) || isBinaryPlistSheet(data) {
		return true
	}
	switch firstByte(text) {
	case '{':
		return hasJSONFrames(text) || isJSONWithoutFrames(text)
	case '[':
		return BeginsAsAtlas(text) // a page may be named so, but no sheet is a JSON list
	case '<':
		return hasSubTextures(text) || isXMLWithoutFrames(text) || hasPlistFrames(text)
	}
	return BeginsAsAtlas(text) || hasJSONFrames(text) // such as JSON below a comment
}

// Unreadable reports whether data has lost what would tell a sheet from any other file: it is
// empty, wiped, a Git LFS pointer, or cut off while it could still be a sheet. Parse gives the cause.
func Unreadable(data []byte) bool {
	if bytes.HasPrefix(data, make([]byte, 4)) {
		return true
	}
	text := legible(data)
	switch firstByte(text) {
	case 0:
		return true
	case '{':
		return isStartOfJSONSheet(text)
	case '<':
		return isStartOfXMLSheet(text) || isStartOfPlistSheet(text)
	}
	return bytes.HasPrefix(text, []byte(lfsPointer))
}

// legible returns what can be made out of data, from the first line that is no conflict marker.
// Without its zero bytes, a half-written file still shows its ASCII.
func legible(data []byte) []byte {
	text, _ := textfile.XML(data)
	text = bytes.ReplaceAll(text, []byte{0}, nil)
	text = bytes.Trim(text, "\uFFFD") // a part of a byte order mark, or of the last character
	if textfile.ConflictLine(text) == 1 {
		_, text, _ = bytes.Cut(text, []byte("\n"))
		return bytes.TrimPrefix(text, []byte("=======")) // which follows at once if one side is empty
	}
	return text
}

// BeginsAsAtlas reports whether text opens with a page of a libGDX or Spine atlas.
func BeginsAsAtlas[Text string | []byte](text Text) bool {
	return atlasSign().MatchString(lineEndings.Replace(string(text[:min(len(text), 2*maxNameBytes)])))
}

func hasJSONFrames(text []byte) bool {
	return bytes.Contains(text, []byte(`"frames"`)) && hasFrameRectangle(text)
}

// isEndOfSheet reports whether text is a JSON or XML sheet that has lost its start.
func isEndOfSheet(text []byte) bool {
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	if bytes.HasSuffix(bytes.TrimSpace(text), []byte("</TextureAtlas>")) {
		return !has("<TextureAtlas")
	}
	if bytes.HasSuffix(bytes.TrimSpace(text), []byte("</plist>")) {
		return !isPlist(text) && plistSign().Match(text)
	}
	return !has(`"frames"`) && has(`"meta"`) && hasFrameRectangle(text) && !json.Valid(text)
}

func hasFrameRectangle(text []byte) bool {
	for {
		i := bytes.Index(text, []byte(`"frame"`))
		if i < 0 {
			return false
		}
		if jsonSign().Match(text[i:]) {
			return true
		}
		text = text[i+1:]
	}
}

// isJSONWithoutFrames reports whether text is a whole sheet that names its image and lists nothing on it.
func isJSONWithoutFrames(text []byte) bool {
	var file jsonFile
	if !bytes.Contains(text, []byte(`"frames"`)) || json.Unmarshal(text, &file) != nil {
		return false
	}
	frames := string(bytes.Join(bytes.Fields(file.Frames), nil))
	return file.Meta.Image != "" && (frames == "{}" || frames == "[]")
}

func isStartOfJSONSheet(text []byte) bool {
	if first := firstProperty().FindSubmatch(text); first != nil && !slices.Contains(sheetOpenings, string(first[1])) {
		return false
	}
	return isCutOffJSON(text)
}

func isCutOffJSON(text []byte) bool {
	err := json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

func hasSubTextures(text []byte) bool {
	return bytes.Contains(text, []byte("<TextureAtlas")) && bytes.Contains(text, []byte("<SubTexture"))
}

// isXMLWithoutFrames reports whether text is a sheet's root element with nothing in it.
func isXMLWithoutFrames(text []byte) bool {
	names, err := firstElements(text)
	return errors.Is(err, io.EOF) && slices.Equal(names, []string{"TextureAtlas"})
}

func isStartOfXMLSheet(text []byte) bool {
	names, err := firstElements(text)
	if len(names) == 0 {
		return errors.Is(err, io.EOF) || isCutOffXML(err)
	}
	return names[0] == "TextureAtlas" && isCutOffXML(err)
}

// firstElements returns the names of the first two elements, or fewer and what ended the text.
func firstElements(text []byte) (names []string, err error) {
	decoder := newXMLDecoder(text)
	for len(names) < 2 {
		token, err := decoder.Token()
		if err != nil {
			return names, err
		}
		if element, ok := token.(xml.StartElement); ok {
			names = append(names, element.Name.Local)
		}
	}
	return names, nil
}

func isCutOffXML(err error) bool {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	return ok && syntax.Msg == "unexpected EOF"
}

func firstByte(text []byte) byte {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return 0
	}
	return text[0]
}
