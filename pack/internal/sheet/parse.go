package sheet

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// format is the highest version of the document that Parse reads.
const format = 1

// Parse reads a NacatamalOn .atlas file. The error is a spec.Problems with every mistake.
func Parse(data []byte) (*Document, error) {
	if len(data) > spec.MaxFileBytes {
		return nil, problemf("the file has %d bytes, over the limit of %d MiB; split the sheet", len(data), spec.MaxFileBytes>>20)
	}
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, spec.ProblemsOf("", err)
	}
	if bytes.HasPrefix(text, []byte("version https://git-lfs")) {
		return nil, problemf("the file is a Git LFS pointer, not the atlas itself; install Git LFS and run `git lfs pull`")
	}
	if line := textfile.ConflictLine(text); line > 0 {
		return nil, spec.Problems{{Line: line, Message: "the file has a merge conflict; resolve it, or save the file again"}}
	}
	root, err := readJSON(text)
	if err != nil {
		return nil, err
	}
	var p parser
	p.document(root)
	if err := p.err(); err != nil {
		return nil, err
	}
	return &p.doc, nil
}

type parser struct {
	report
	doc      Document
	names    map[string]int // of the packed frames; nil when they are not known
	numbered []int          // the position of each packed frame, in the order that the engine numbers them
	unrolled int            // the steps that "repeat" and "yoyo" have added
}

func (p *parser) document(root *value) {
	if !p.object(root, "the file") || !p.version(root) {
		return
	}
	p.kind(root)
	p.texture(root)
	frames := 0 // unknown
	switch grid, packed := root.get("grid"), root.get("packed"); {
	case grid != nil && packed != nil:
		p.addf(max(grid.line, packed.line), `the file has both "grid" and "packed"; keep one of them`)
		p.packed(packed)
	case grid != nil:
		frames = p.grid(grid)
	case packed != nil:
		p.packed(packed)
		frames = len(p.doc.packed)
	default:
		p.addf(root.line, `the file has neither "grid" nor "packed"; add one to say how the image is cut`)
	}
	if sequences := root.get("sequences"); sequences != nil && p.object(sequences, `"sequences"`) {
		p.sequences(sequences)
	}
	if points := root.get("points"); points != nil && p.object(points, `"points"`) {
		p.points(points)
	}
	// A grid may leave its count to the image.
	if frames > 0 || p.names != nil {
		p.doc.checkNumbers(&p.report, frames)
	}
}

// version returns false when the rest cannot be judged by the rules of this format.
func (p *parser) version(root *value) bool {
	v := root.get("format")
	if v == nil {
		p.addf(root.line, `"format" is missing; add "format": %d`, format)
		return true
	}
	n, _ := v.number()
	if n > format {
		p.addf(v.line, `"format" is %s, and this packrat reads up to %d; upgrade packrat`, v, format)
		return false
	}
	if n != format {
		p.addf(v.line, `"format" is %s; it must be the number %d`, v, format)
	}
	return true
}

func (p *parser) kind(root *value) {
	v := root.get("kind")
	if v == nil {
		p.addf(root.line, `"kind" is missing; add "kind": "atlas"`)
		return
	}
	kind, _ := v.token.(string)
	if !strings.EqualFold(kind, "atlas") {
		p.addf(v.line, `"kind" is %s; it must be "atlas"`, v)
	}
}

func (p *parser) texture(root *value) {
	v := root.get("texture")
	if v == nil {
		p.addf(root.line, `"texture" is missing; add the path of the image, relative to this file`)
		return
	}
	text, _ := v.token.(string)
	// The engine reads the path as a URL. A percent sign that starts no escape stands for itself.
	if decoded, err := url.PathUnescape(text); err == nil && utf8.ValidString(decoded) {
		text = decoded
	}
	clean := path.Clean(strings.ReplaceAll(text, `\`, "/"))
	switch {
	case clean == "." || len(clean) > maxName || path.Base(clean) == "..":
		p.addf(v.line, `"texture" is %s; it must be the path of the image, relative to this file`, v)
	case strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }):
		p.addf(v.line, `"texture" is %s, which holds a control character, since a backslash starts an escape in JSON; use forward slashes`, v)
	case path.IsAbs(clean) || strings.Contains(clean, ":/"):
		p.addf(v.line, `"texture" is %s, an absolute path or a URL; make it relative to this file`, v)
	}
	p.doc.Texture = clean
}

// grid returns the number of cells, or 0 when that depends on the image.
func (p *parser) grid(v *value) int {
	if !p.object(v, `"grid"`) {
		return 0
	}
	field := func(key string, least, most int) int {
		if f := v.get(key); f != nil {
			return p.integer(f, fmt.Sprintf("the grid's %q", key), least, most)
		}
		return 0
	}
	before := len(p.problems)
	g := spec.Grid{
		FrameWidth: field("frameWidth", 1, spec.MaxSide), FrameHeight: field("frameHeight", 1, spec.MaxSide),
		Columns: field("columns", 1, spec.MaxSide), Rows: field("rows", 1, spec.MaxSide),
		Margin: field("margin", 0, spec.MaxSide), Spacing: field("spacing", 0, spec.MaxSide),
		Count: field("count", 1, spec.MaxFileFrames),
	}
	if g.FrameWidth == 0 && g.Columns == 0 {
		p.addf(v.line, `the grid has neither "frameWidth" nor "columns"; give one of them`)
	}
	if g.FrameHeight == 0 && g.Rows == 0 {
		p.addf(v.line, `the grid has neither "frameHeight" nor "rows"; give one of them`)
	}
	p.doc.Grid, p.doc.gridLine = &g, v.line
	switch {
	case len(p.problems) > before:
		return 0
	case g.Count > 0:
		return g.Count
	}
	return g.Columns * g.Rows
}

func (p *parser) packed(v *value) {
	if !p.object(v, `"packed"`) {
		return
	}
	if n := len(v.children); n > spec.MaxFileFrames {
		p.addf(v.line, "the file has %d frames, over the limit of %d; split the sheet", n, spec.MaxFileFrames)
		return
	}
	if len(v.children) == 0 {
		p.doc.warnings = append(p.doc.warnings, `"packed" lists no frames, so nothing is taken from the sheet`)
	}
	p.names = map[string]int{}
	var pixels int64
	for _, item := range v.children {
		f := packedFrame{Frame{Name: p.name(item, "frame", p.names), Rect: p.rectangle(item)}, item.line}
		pixels += int64(f.Rect.Dx()) * int64(f.Rect.Dy())
		p.doc.packed = append(p.doc.packed, f)
	}
	p.numbered = engineOrder(v.children)
	if pixels > spec.MaxFilePixels {
		p.addf(v.line, "the frames add up to %d pixels, over the limit of %d million a file; split the sheet", pixels, spec.MaxFilePixels/1_000_000)
	}
}

func (p *parser) rectangle(v *value) image.Rectangle {
	what := fmt.Sprintf("frame %q", v.key)
	if !p.object(v, what) {
		return image.Rectangle{}
	}
	field := func(key string, least int) int {
		f := v.get(key)
		if f == nil {
			p.addf(v.line, `%s has no %q; a frame needs "x", "y", "w" and "h"`, what, key)
			return least
		}
		return p.integer(f, fmt.Sprintf("%q of %s", key, what), least, spec.MaxSide)
	}
	x, y := field("x", 0), field("y", 0)
	return image.Rect(x, y, x+field("w", 1), y+field("h", 1))
}

// name records the name of a frame or sequence under its position.
func (p *parser) name(v *value, noun string, seen map[string]int) string {
	name := norm.NFC.String(v.key)
	if _, repeated := seen[name]; repeated {
		p.addf(v.line, "there is more than one %s named %q; rename or remove one", noun, name)
		return name
	}
	if name == "" {
		p.addf(v.line, "a %s has an empty name; give it one", noun)
	}
	seen[name] = len(seen)
	return name
}

func (p *parser) object(v *value, what string) bool {
	if !v.isObject() {
		p.addf(v.line, "%s is %s; it must be a JSON object", what, v)
	}
	return v.isObject()
}

// integer stands in 1 for a wrong value, so that one mistake is reported once.
func (p *parser) integer(v *value, what string, least, most int) int {
	n, ok := v.number()
	if !ok || n != math.Trunc(n) || n < float64(least) || n > float64(most) {
		p.addf(v.line, "%s is %s; it must be a whole number from %d to %d", what, v, least, most)
		return 1
	}
	return int(n)
}
