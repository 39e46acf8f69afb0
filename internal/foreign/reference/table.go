// Package reference is the one table of other tools' files that name a picture: how to know one by its
// content, what it names, and how to rewrite it when those files change. It touches no disk and no pixel.
//
// Its errors are spec.Problem values that leave File for the caller to fill in.
package reference

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unsafe"

	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// format is one way of writing a kind of document.
type format struct {
	what string // as in "it is not …"
	// opens judges by the head of a file, so that most files cost no more than that. holds, if set,
	// judges all of it. A file that passes both and does not parse is damaged.
	opens func(head) bool
	holds func(text string) bool
	// parse is nil for a format whose reader takes the text as it is.
	parse func(text string) (*outline.Node, error)
	// read leaves the document's Kind empty if it turns out to be something else.
	read func(d *Document, root *outline.Node)
}

const aFont, aTiledFile, aSheet = "a bitmap font", "a file of Tiled's", "a sheet"

var formats = []format{
	{aFont, beginsWith("BMF\x03"), nil, parseBinaryFont, readBinaryFont},
	{aFont, beginsWith("info ", "common ", "page "), hasAll("page ", "file="), outline.Pairs, readFont},
	{aFont, rootIs("font"), hasAll("<page"), outline.XML, readFont},
	{aFont, hasKey("pages", "chars", "common"), hasAll(`"xadvance"`), outline.JSON, readFont},

	{aTiledFile, rootIs("map", "tileset", "template"), hasAny("<tileset", "tilewidth", "<object"), outline.XML, readTiled},
	{aTiledFile, hasKey(tiledOpenings...), hasAny(`"tilewidth"`, `"compressionlevel"`), outline.JSON, readTiled},
	{aTiledFile, hasKey("object", "maps"), hasAny(`"template"`, `"world"`), outline.JSON, readTiled},
	{aTiledFile, beginsWith("return {"), hasAll("luaversion", "tilewidth"), outline.Lua, readTiled},

	{aSheet, hasKey("frames", "textures", "animations"), isSheet, outline.JSON, readJSONSheet},
	{aSheet, rootIs("TextureAtlas"), nil, outline.XML, readSparrow},
	{aSheet, rootIs("plist"), isSheet, outline.XML, readPlist},

	{"a file of Godot's", beginsWith("[gd_scene", "[gd_resource", "[ext_resource"), nil, nil, readGodot},
	{"a file of LDtk's or Ogmo's", hasKey("__header__", "jsonVersion", "ogmoVersion"), nil, outline.JSON, readLevel},
	{"a glTF model", isNamed(".gltf"), nil, outline.JSON, readModel},
	{"a style sheet", isNamed(".css", ".scss", ".less"), nil, nil, readStyles},
	{"an atlas of DragonBones'", hasKey("SubTexture"), hasAll(`"imagePath"`), outline.JSON, readDragonBones},
	{"an audio sprite", hasKey("spritemap", "sprite"), hasAny(`"resources"`, `"src"`, `"urls"`), outline.JSON, readAudioSprite},
	{"an asset pack", hasKey("key"), isPack, outline.JSON, readPack},

	{aSheet, opensAsAtlas, nil, nil, readAtlas},
}

// Extensions lists the usual endings of documents, for a search that cannot read every file.
var Extensions = []string{
	".fnt", ".xml", ".json", ".tmx", ".tsx", ".tmj", ".tsj", ".lua", ".plist", ".atlas",
	".tscn", ".tres", ".ldtk", ".ogmo", ".css", ".scss", ".less",
}

// maxBytes is the size of the largest file that is taken for a document.
const maxBytes = 256 << 20

// headBytes reaches the first property of any document's own.
const headBytes = 8 << 10

// head is the start of a file, from its first character that is no space or comment.
type head struct{ name, text string }

func headOf(name string, data []byte) head {
	data = data[:min(len(data), headBytes)]
	if isUTF16(data) {
		data, _ = textfile.UTF8(data)
	}
	return head{name, outline.Start(withoutMark(view(data)))}
}

func isUTF16(data []byte) bool {
	return len(data) >= 4 && (string(data[:2]) == "\xff\xfe" || string(data[:2]) == "\xfe\xff" || (data[0] == 0) != (data[1] == 0) && data[2]&data[3] == 0)
}

func beginsWith(prefixes ...string) func(head) bool {
	return func(h head) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(h.text, prefix) })
	}
}

func rootIs(names ...string) func(head) bool {
	return func(h head) bool { return slices.Contains(names, outline.RootName(h.text)) }
}

func hasKey(names ...string) func(head) bool {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = name + `"` // a search that begins with a quote would stop at every string
	}
	has := hasAny(keys...)
	return func(h head) bool { return strings.HasPrefix(h.text, "{") && has(h.text) }
}

// isNamed is for a format whose content has no mark.
func isNamed(extensions ...string) func(head) bool {
	return func(h head) bool { return slices.Contains(extensions, strings.ToLower(path.Ext(h.name))) }
}

func hasAny(signs ...string) func(string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
}

func hasAll(signs ...string) func(string) bool {
	return func(text string) bool {
		return !slices.ContainsFunc(signs, func(sign string) bool { return !strings.Contains(text, sign) })
	}
}

func isSheet(text string) bool {
	return strings.Contains(text, "frames") && sheetfile.Recognise([]byte(text))
}

func isPack(text string) bool {
	return hasAny(`"type"`, `"defaultType"`)(text) && hasAny(`"files"`, `"url`, `URL"`)(text)
}

func mayBeDocument(h head) bool {
	return slices.ContainsFunc(formats, func(f format) bool { return f.opens(h) })
}

// Read returns the document in a file, or nil if it is none. An error says that it is a damaged one.
// The data must not change while the document is in use.
func Read(name string, data []byte) (*Document, error) {
	h := headOf(name, data)
	if len(data) > maxBytes || !mayBeDocument(h) {
		return nil, nil
	}
	text := textOf(data)
	for _, f := range formats {
		if !f.opens(h) || f.holds != nil && !f.holds(text) {
			continue
		}
		d := &Document{name: name, text: text}
		var root *outline.Node
		var err error
		if f.parse != nil {
			root, err = f.parse(text)
		}
		if err == nil {
			f.read(d, root)
		}
		if line := textfile.ConflictLine(data); line > 0 && (err != nil || d.Kind != "") {
			err = spec.Problem{Line: line, Message: "it has a merge conflict"}
		}
		if err != nil {
			p := spec.ProblemsOf("", err)[0]
			p.Message = fmt.Sprintf("it is not %s that can be read (%s); save it again, or exclude it", f.what, p.Message)
			return nil, p
		}
		if d.Kind != "" {
			d.findLines()
			return d, nil
		}
	}
	return nil, nil
}

// textOf converts UTF-16, and XML that declares a character set, and drops a byte order mark. Any other bytes are kept.
func textOf(data []byte) string {
	if isUTF16(data) || strings.HasPrefix(withoutMark(view(data)), "<?xml") {
		data, _ = textfile.XML(data)
	}
	return withoutMark(view(data))
}

func withoutMark(text string) string { return strings.TrimLeft(text, "\uFEFF") }

// view makes no copy, since every file of every group comes by.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
