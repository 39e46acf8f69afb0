package scan

import (
	"io"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// hash returns the file at a path below the cursor's root.
func (s *Scanner) hash(cursor *disk.Cursor, rel string) (graph.File, error) {
	if s.Read == nil {
		f := graph.File{Path: rel}
		var size int64
		var err error
		gist := reference.Skim(rel, func(w io.Writer) { f.Hash, size, f.Stamp, err = cursor.Copy(w, rel) })
		f.Stamp.Size, f.Gist = size, gist
		return f, err
	}
	data, stamp, err := cursor.Read(rel, spec.MaxFileBytes)
	if err != nil {
		return graph.File{}, err
	}
	f := graph.File{Path: rel, Stamp: stamp, Hash: spec.Sum(data)}
	f.Needs, f.Foreign = pack.Dependencies(rel, data)
	s.Read(f.Hash, data)
	return f, nil
}
