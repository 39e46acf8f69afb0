package graph

import (
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
)

// filesPerPart is how many sources are hashed together for a key.
const filesPerPart = 128

// Summary is the key of some inputs, with what makes the key cheap after an edit: the hashes of
// their sources, part by part.
type Summary struct {
	Key   spec.Key
	parts []spec.Hash
}

// Sum returns the key that names these inputs. It depends on no stamp.
func (in *Inputs) Sum() spec.Key { return in.Summarise().Key }

// Summarise returns the summary whose Key is Sum.
func (in *Inputs) Summarise() Summary {
	var codec wire.Codec
	parts := make([]spec.Hash, (len(in.Files)+filesPerPart-1)/filesPerPart)
	for n := range parts {
		parts[n] = in.hashPart(&codec, n)
	}
	return in.summaryOf(parts)
}

// Edit returns the summary of inputs whose sources are as many as those of s, and differ from them
// only at some positions.
func (s Summary) Edit(in *Inputs, positions []int) Summary {
	var codec wire.Codec
	parts := slices.Clone(s.parts)
	for _, i := range positions {
		parts[i/filesPerPart] = in.hashPart(&codec, i/filesPerPart)
	}
	return in.summaryOf(parts)
}

func (in *Inputs) hashPart(codec *wire.Codec, n int) spec.Hash {
	part := in.Files[n*filesPerPart : min((n+1)*filesPerPart, len(in.Files))]
	wire.List(codec, &part, (*File).codeContent)
	return spec.Sum(codec.Take())
}

func (in *Inputs) summaryOf(parts []spec.Hash) Summary {
	key := spec.Sum(wire.Encode(func(c *wire.Codec) {
		c.String(&in.Version)
		c.Fixed(in.Settings[:])
		c.String(&in.Root)
		wire.List(c, &parts, func(h *spec.Hash, c *wire.Codec) { c.Fixed(h[:]) })
		wire.List(c, &in.Extras, (*File).codeContent)
	}))
	return Summary{spec.Key(key), parts}
}

func (f *File) codeContent(c *wire.Codec) {
	c.String(&f.Path)
	c.Fixed(f.Hash[:])
}
