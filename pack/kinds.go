package pack

import (
	"path"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/sheet"
	"github.com/packrat-build/packrat/pack/internal/svg"
)

// File is one input of an atlas.
type File struct {
	Path    string // below the root, with forward slashes
	Hash    spec.Hash
	Options spec.SpriteOptions
	Support bool // not a source in its own right
	// Needs holds the Path of each other file that this one is made from, as Dependencies gives them.
	Needs []string
}

// sourceKind declares how files of one kind relate to the files around them. Pictures that stand
// alone need no row here, only one in the table of package decode.
type sourceKind struct {
	// dependencies is set for a document that holds no pixels of its own. It returns the paths of
	// the pictures that it cuts up, relative to its folder, and whether it is to be File.Support.
	dependencies func(file string, data []byte) (needs []string, support bool)
	// links is set for a picture that shows others. It returns their paths likewise.
	links func(data []byte) []string
	// foreign marks a document that is always another tool's sheet, or no sheet at all.
	foreign bool
	// replacesPNG marks an editor's own file. A PNG of the same name is taken to be its export.
	replacesPNG bool
}

// sourceKinds goes by extension, in lower case.
var sourceKinds = map[string]sourceKind{
	".atlas": {dependencies: atlasDependencies},
	".json":  {dependencies: foreignDependencies, foreign: true},
	".plist": {dependencies: foreignDependencies, foreign: true},
	".xml":   {dependencies: foreignDependencies, foreign: true},

	".svg": {links: svg.Links, replacesPNG: true}, ".svgz": {links: svg.Links, replacesPNG: true},

	".aseprite": {replacesPNG: true}, ".ase": {replacesPNG: true},
	".psd": {replacesPNG: true}, ".psb": {replacesPNG: true}, ".kra": {replacesPNG: true}, ".ora": {replacesPNG: true},
}

func kindOf(file string) sourceKind {
	if strings.HasSuffix(file, ".png") {
		return sourceKind{} // Nearly every file is one, and each is asked about on every save.
	}
	return sourceKinds[strings.ToLower(path.Ext(file))]
}

// atlasDependencies tells NacatamalOn's documents from those of libGDX and Spine, which share the
// extension and are sources only for an atlas that asks for sheets.
func atlasDependencies(file string, data []byte) (needs []string, support bool) {
	if reference.IsAtlas(file, data) {
		return pagesOf(file, data), true
	}
	document, err := sheet.Parse(data)
	if err != nil {
		return nil, false
	}
	return []string{document.Texture}, false
}

func foreignDependencies(file string, data []byte) (needs []string, support bool) {
	if !sheetfile.Recognise(data) && !sheetfile.Unreadable(data) {
		return nil, true
	}
	return pagesOf(file, data), false
}

func pagesOf(file string, data []byte) (images []string) {
	s, err := sheetfile.Parse(file, data)
	if err != nil {
		return nil
	}
	for _, page := range s.Pages {
		images = append(images, page.Image)
	}
	return images
}

// isDocument reports whether a file of this name holds no pixels of its own.
func isDocument(file string) bool { return kindOf(file).dependencies != nil }

// Dependencies returns the paths of the other files that a source is made from, for File.Needs.
// A broken document has none, and Build reports it. Foreign is for File.Support: it says that the
// file is another tool's .atlas, which only also_read makes a source, or that it is no sheet at all.
func Dependencies(file string, data []byte) (needs []string, foreign bool) {
	switch kind := kindOf(file); {
	case kind.dependencies != nil:
		needs, foreign = kind.dependencies(file, data)
	case kind.links != nil:
		needs = kind.links(data)
	}
	for i, need := range needs {
		needs[i] = path.Join(path.Dir(file), need)
	}
	return needs, foreign
}
