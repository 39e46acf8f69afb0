package pack

import (
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/pack/internal/sheet"
)

// File is one input of an atlas.
type File struct {
	Path    string // below the root, with forward slashes
	Hash    Hash
	Options SpriteOptions
	Texture string // short for a Needs of this one path; read only when Needs is empty
	Support bool   // not a source in its own right
	// Needs holds the Path of each other file that this one is made from, as Dependencies gives them.
	Needs []string
}

func (f *File) needs() []string {
	if len(f.Needs) == 0 && f.Texture != "" {
		return []string{f.Texture}
	}
	return f.Needs
}

// sourceKind declares how files of one kind relate to the files around them. Pictures that stand
// alone need no row here, only one in the table of package decode.
type sourceKind struct {
	extensions []string // in lower case
	// dependencies is set for a document that holds no pixels of its own. It returns the paths of
	// the pictures that it cuts up, relative to its folder.
	dependencies func(data []byte) (needs []string, foreign bool)
	// replacesPNG marks an editor's own file. A PNG of the same name is taken to be its export.
	replacesPNG bool
}

var sourceKinds = []sourceKind{
	{extensions: []string{".atlas"}, dependencies: sheetDependencies},
	{extensions: []string{".aseprite", ".ase"}, replacesPNG: true},
}

func kindOf(file string) sourceKind {
	extension := strings.ToLower(path.Ext(file))
	for _, kind := range sourceKinds {
		if slices.Contains(kind.extensions, extension) {
			return kind
		}
	}
	return sourceKind{}
}

func sheetDependencies(data []byte) (needs []string, foreign bool) {
	if sheet.Foreign(data) {
		return nil, true
	}
	document, err := sheet.Parse(data)
	if err != nil {
		return nil, false
	}
	return []string{document.Texture}, false
}

// HasDependencies reports whether a file of this name can need others, so that Dependencies has
// to see its bytes.
func HasDependencies(file string) bool { return kindOf(file).dependencies != nil }

// Dependencies returns the paths of the other files that a source is made from, for File.Needs.
// A broken document has none, and Build reports it. Foreign says that the file is another tool's.
func Dependencies(file string, data []byte) (needs []string, foreign bool) {
	if !HasDependencies(file) {
		return nil, false
	}
	needs, foreign = kindOf(file).dependencies(data)
	for i, need := range needs {
		needs[i] = path.Join(path.Dir(file), need)
	}
	return needs, foreign
}

// IsSheet reports whether a file's name makes it a sheet document.
func IsSheet(file string) bool { return strings.EqualFold(path.Ext(file), ".atlas") }

// Texture returns the path of the image that a sheet document cuts up; it is empty when the
// document is broken. Foreign says that the file is some other tool's, and no source at all.
func Texture(file string, data []byte) (texture string, foreign bool) {
	needs, foreign := sheetDependencies(data)
	if foreign || len(needs) == 0 {
		return "", foreign
	}
	return path.Join(path.Dir(file), needs[0]), false
}
