// Package webp writes WebP files, lossless and lossy.
package webp

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/vp8l"
)

// Lossless returns a file that holds every byte of the four-byte picture m, even under alpha 0.
func Lossless(ctx context.Context, m *raster.Image) ([]byte, error) {
	err := checkSize(m)
	if err != nil {
		return nil, err
	}
	indexed := palette.Exact(m)
	if indexed != nil {
		m = indexed
	}
	return inContainer(vp8l.EncodeThoroughly(ctx, m))
}

// losslessFile is for the ways of a lossy file, which have less time to search.
func losslessFile(ctx context.Context, m *raster.Image) ([]byte, error) {
	return inContainer(vp8l.Encode(ctx, m))
}

func inContainer(data []byte, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return container(chunk{"VP8L", data}), nil
}

func checkSize(m *raster.Image) error {
	if min(m.W, m.H) < 1 || max(m.W, m.H) > vp8l.MaxSide {
		return fmt.Errorf("a WebP has 1 to %d pixels a side, not %dx%d; lower max_size", vp8l.MaxSide, m.W, m.H)
	}
	return nil
}

type chunk struct {
	name string
	data []byte
}

func container(chunks ...chunk) []byte {
	const header = 8 // a name and a size
	size := len("WEBP")
	for _, c := range chunks {
		size += header + len(c.data) + len(c.data)%2
	}
	file := append(make([]byte, 0, header+size), "RIFF"...)
	file = binary.LittleEndian.AppendUint32(file, uint32(size))
	file = append(file, "WEBP"...)
	for _, c := range chunks {
		file = append(file, c.name...)
		file = binary.LittleEndian.AppendUint32(file, uint32(len(c.data)))
		file = append(file, c.data...)
		file = append(file, make([]byte, len(c.data)%2)...)
	}
	return file
}
