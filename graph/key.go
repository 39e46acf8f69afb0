package graph

import (
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// Sum returns the key that names these inputs. It depends on no stamp.
func (in *Inputs) Sum() spec.Key {
	var parts []spec.Hash
	for files := range slices.Chunk(in.Files, paged.PageSize) {
		parts = append(parts, HashPart(files))
	}
	return in.SumOfParts(parts)
}

// HashPart returns the hash of one of the runs of 128 sources from which a key is made.
func HashPart(files []File) spec.Hash {
	c := codecs.Get().(*wire.Codec)
	defer codecs.Put(c)
	wire.List(c, &files, (*File).codeContent)
	return spec.Sum(c.Take())
}

var codecs = sync.Pool{New: func() any { return new(wire.Codec) }}

// SumOfParts is Sum for a caller who has the hash of each run of Files, and so after an edit hashes
// only one run again. It does not read Files.
func (in *Inputs) SumOfParts(parts []spec.Hash) spec.Key {
	return spec.Key(spec.Sum(wire.Encode(func(c *wire.Codec) {
		c.String(&in.Version)
		c.Fixed(in.Settings[:])
		c.String(&in.Root)
		wire.List(c, &parts, func(h *spec.Hash, c *wire.Codec) { c.Fixed(h[:]) })
		wire.List(c, &in.Extras, (*File).codeContent)
	})))
}

func (f *File) codeContent(c *wire.Codec) {
	c.String(&f.Path)
	c.Fixed(f.Hash[:])
}
