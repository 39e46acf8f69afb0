package raster

import (
	"sync"

	"github.com/zeebo/xxh3"
)

// Digest tells pictures apart by size and pixels. It is not proof against deliberate collisions.
type Digest [16]byte

type digester struct {
	hash xxh3.Hasher
	buf  [16 << 10]byte // small enough to stay in the first-level cache
}

var digesters = sync.Pool{New: func() any { return new(digester) }}

// Digest hashes the four-byte pixels and the size, so an indexed picture and its expansion agree.
func (m *Image) Digest() Digest {
	d := digesters.Get().(*digester)
	defer digesters.Put(d)
	d.hash.Reset()
	if m.Palette == nil {
		_, _ = d.hash.Write(m.Pix)
	} else {
		for rest := m.Pix; len(rest) > 0; {
			n := min(len(rest), len(d.buf)/4)
			m.Palette.Expand(d.buf[:], rest[:n])
			_, _ = d.hash.Write(d.buf[:4*n])
			rest = rest[n:]
		}
	}
	le.PutUint64(d.buf[:], uint64(m.W)|uint64(m.H)<<32)
	_, _ = d.hash.Write(d.buf[:8])
	return d.hash.Sum128().Bytes()
}
