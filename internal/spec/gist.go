package spec

import "slices"

// Document is a kind of file that names pictures, or names files that do.
type Document string

// The kinds. Package reference has the table that reads and rewrites them.
const (
	DocumentFont       Document = "font" // BMFont's text, JSON and binary
	DocumentXMLFont    Document = "xml-font"
	DocumentAtlas      Document = "atlas"      // Spine's and libGDX's
	DocumentSheet      Document = "sheet"      // JSON with "frames" and "meta"
	DocumentMultiatlas Document = "multiatlas" // Phaser's
	DocumentManifest   Document = "manifest"   // packrat's own
	DocumentSparrow    Document = "sparrow"
	DocumentPlist      Document = "plist"
	DocumentJSONMap    Document = "json-map" // Tiled's
	DocumentTiled      Document = "tiled"    // any other map, tileset, template or world
	DocumentScene      Document = "scene"    // Godot's scenes and resources
	DocumentLevel      Document = "level"    // LDtk's and Ogmo's
	DocumentModel      Document = "model"    // glTF
	DocumentStyles     Document = "styles"

	DocumentPack        Document = "pack" // Phaser's list of assets
	DocumentAudioSprite Document = "audio-sprite"
	DocumentDragonBones Document = "dragonbones" // its texture atlas
)

// IsSheet reports whether the kind names the frames of a packed sheet.
func (d Document) IsSheet() bool {
	return slices.Contains([]Document{DocumentAtlas, DocumentSheet, DocumentMultiatlas, DocumentManifest, DocumentSparrow, DocumentPlist}, d)
}

// Gist is what a group must know of a file to plan its work. It is kept with the file's hash, so that
// a save reads no other file. It never changes once made.
type Gist struct {
	Size Size // of a PNG

	Document   Document
	References []Reference
	Damage     *Problem // why a document cannot be read
	// Mentions has the other words of a text that may be names of files, sorted, as reference.LastWord gives them.
	Mentions []string
}

// Reference is a place where a document names another file.
type Reference struct {
	Path string // as written, once the escapes of the document's syntax are read
	Line int
	Use  Use
	// Loose says that games give the picture to their loader themselves, so Path is often stale. Key,
	// if set, is the name under which they do that by default. In an asset pack, it is the folder of Path.
	Loose bool
	Key   string
	// Optional says that the document can be scaled though the group lacks the file: games often leave a collection's pictures to the editor.
	Optional bool

	Size   Size // that the picture is said to have, or zero
	Grid   Grid // of UseTiles, and of a sprite sheet: FrameWidth, FrameHeight, Margin and Spacing, or zero if they are unsound
	Values Values
}

// Use is what a document does with a file that it names.
type Use uint8

// The uses.
const (
	UseMention Use = iota // the document does not draw it
	UseFile               // it is another document, which is a part of this one
	UseWhole              // it is drawn as it is
	UseFrames             // rectangles are taken from it
	UseTiles              // a grid is laid over it
	UseParts              // parts are taken from it, by figures that packrat cannot rewrite
)

// Values says what the pixels of a picture mean.
type Values uint8

// The meanings. Where documents disagree about a picture, the later one counts.
const (
	ValuesColours  Values = iota
	ValuesUnstated        // colours, in a format that cannot say whether they are premultiplied
	ValuesPremultiplied
	ValuesKeyed    // one colour stands for transparency
	ValuesChannels // each channel is a picture of its own
	ValuesField    // distances or normals
)

// Links is what a group knows of an output that is a document. It never changes once made.
type Links struct {
	Document Document
	// Named has the Asset of each file that it draws on, or the path from `out` of one that the group lacks.
	Named []string
	// Stale, if set, is a path that it still has though the file is elsewhere.
	Stale string
	// Implied says that it is a sheet which leaves the name of its page unsaid.
	Implied bool
	// Mark, if set, takes the place of its hash in its name: files that name each other cannot hold each other's hashes.
	Mark Hash
	// RawHash and RawSize, if set, are those of the file as a program wrote it.
	RawHash Hash
	RawSize int64
}
