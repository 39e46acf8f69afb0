package scan

import (
	"io"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/multihash"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// batchBytes is how much is read before it is hashed.
const batchBytes = 2 << 20

// hasher fills in files from their bytes. It gathers those that it reads whole, since several are
// hashed faster together.
type hasher struct {
	*Scanner
	cursor disk.Cursor

	files []*graph.File
	data  [][]byte
	size  int
}

// add sets f to the file at a path, at the latest by the next flush.
func (h *hasher) add(f *graph.File, rel string) error {
	if h.Read == nil {
		hash, size, stamp, err := h.cursor.Copy(io.Discard, rel)
		stamp.Size = size
		*f = graph.File{Path: rel, Stamp: stamp, Hash: hash}
		return err
	}
	data, stamp, err := h.cursor.Read(rel, spec.MaxFileBytes)
	if err != nil {
		return err
	}
	*f = graph.File{Path: rel, Stamp: stamp}
	h.files, h.data, h.size = append(h.files, f), append(h.data, data), h.size+len(data)
	if h.size >= batchBytes {
		h.flush()
	}
	return nil
}

func (h *hasher) flush() {
	for i, hash := range multihash.Sums(h.data) {
		f := h.files[i]
		needs, foreign := pack.Dependencies(f.Path, h.data[i])
		f.Hash, f.Foreign = hash, foreign
		f.SetNeeds(needs)
		h.Read(hash, h.data[i])
	}
	h.files, h.data, h.size = nil, nil, 0
}
