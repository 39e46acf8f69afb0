package sheetfile

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// maxDepth bounds the memory that open elements take. A sheet needs two.
const maxDepth = 100

func newXMLDecoder(text []byte) *xml.Decoder {
	return xml.NewDecoder(strings.NewReader(lineEndings.Replace(string(text))))
}

func badXML(line int, err error) error {
	if isCutOffXML(err) {
		return cutOff(line)
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntax.Msg)
	}
	return problemf(line, "the file is not valid XML (%.200v); correct it, or export the sheet again", err)
}

func (b *builder) readSparrow(text []byte) error {
	b.sheet.Format = "sparrow"
	if isStartOfXMLSheet(text) {
		return cutOff(0)
	}
	decoder := newXMLDecoder(text)
	depth, root := 0, ""
	for {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return badXML(line, err)
		}
		switch element := token.(type) {
		case xml.EndElement:
			depth--
		case xml.StartElement:
			depth++
			if depth > maxDepth {
				return problemf(line, "the XML is nested deeper than the limit of %d; export the sheet again", maxDepth)
			}
			if depth == 1 {
				root = element.Name.Local
			}
			if root == "skeleton" && element.Name.Local == "TextureAtlas" {
				return problemf(line, "this is a cocos2d skeleton, whose <TextureAtlas> need not say where the frames lie in the image; "+
					"use the .plist that was exported with it, and leave this file out")
			}
			if err := b.readElement(element, line); err != nil {
				return err
			}
		}
	}
	if len(b.sheet.Pages) == 0 {
		return errNotASheet
	}
	for _, page := range b.sheet.Pages {
		spreadPivots(page.Frames)
	}
	return nil
}

func (b *builder) readElement(element xml.StartElement, line int) error {
	attributes := make(map[string]string, len(element.Attr))
	for _, a := range element.Attr {
		attributes[a.Name.Local] = a.Value
	}
	switch name := element.Name.Local; {
	case name == "TextureAtlas":
		b.noteAttributes(element, "imagePath", "width", "height", "scale")
		b.setScale(numberOrZero(attributes["scale"]))
		size := point(numberOrZero(attributes["width"]), numberOrZero(attributes["height"]))
		return b.addPage(Page{Image: attributes["imagePath"], Size: size}, line)
	case name == "SubTexture" && len(b.sheet.Pages) > 0:
		b.noteAttributes(element, subTextureAttributes...)
		return b.readSubTexture(attributes, line)
	case name == "sprite" && len(b.sheet.Pages) > 0:
		return problemf(line, "this is TexturePacker's generic XML; export the sheet as Sparrow / Starling, or as JSON")
	}
	return nil
}

var (
	subTextureNumbers    = []string{"x", "y", "width", "height", "frameX", "frameY", "frameWidth", "frameHeight", "pivotX", "pivotY"}
	subTextureAttributes = append([]string{"name", "rotated"}, subTextureNumbers...)
)

func (b *builder) noteAttributes(element xml.StartElement, known ...string) {
	for _, a := range element.Attr {
		if a.Name.Space == "" && a.Name.Local != "xmlns" {
			b.noteUnread(a.Name.Local, known...)
		}
	}
}

func (b *builder) readSubTexture(attributes map[string]string, line int) error {
	f := Frame{Name: attributes["name"], Index: NoIndex, Line: line}
	n := map[string]float64{}
	for _, key := range subTextureNumbers {
		text, given := attributes[key]
		if !given && key != "width" && key != "height" {
			continue
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return problemf(line, "%q of frame %.80q is %.40q, which is not a number; correct it", key, f.Name, text)
		}
		n[key] = value
	}
	packed := point(n["width"], n["height"])
	if rotated := attributes["rotated"]; strings.EqualFold(rotated, "true") || rotated == "1" {
		f.Turn = Clockwise
		packed.X, packed.Y = packed.Y, packed.X
	}
	f.Size = packed
	if n["frameWidth"] > 0 && n["frameHeight"] > 0 {
		f.Size = point(n["frameWidth"], n["frameHeight"])
		f.Offset = point(-n["frameX"], -n["frameY"])
	}
	_, hasX := n["pivotX"]
	_, hasY := n["pivotY"]
	if hasX || hasY {
		f.Pivot = &spec.Pivot{X: n["pivotX"] / float64(max(f.Size.X, 1)), Y: n["pivotY"] / float64(max(f.Size.Y, 1))}
	}
	return b.addFrame(b.lastPage(), f, point(n["x"], n["y"]), packed)
}

// spreadPivots gives the frames of an animation the pivot of its first frame, at the same pixel.
// Adobe Animate writes only that one, and Starling fills in the others.
func spreadPivots(frames []Frame) {
	first := map[string]*Frame{}
	for i := range frames {
		f := &frames[i]
		animation := strings.TrimRight(f.Name, "0123456789")
		from := first[animation]
		switch {
		case animation == f.Name:
		case f.Pivot != nil && from == nil:
			first[animation] = f
		case f.Pivot == nil && from != nil:
			f.Pivot = &spec.Pivot{
				X: from.Pivot.X * float64(from.Size.X) / float64(f.Size.X),
				Y: from.Pivot.Y * float64(from.Size.Y) / float64(f.Size.Y),
			}
		}
	}
}
