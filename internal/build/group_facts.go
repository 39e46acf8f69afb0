package build

import (
	"image"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/version"
	"github.com/packrat-build/packrat/pack/pixels"
)

// fact returns some numbers that only a member's bytes can tell, and that too few groups need for a gist to
// have them. They are found once, so that a save reads no other file. It returns nil if find fails.
func (m *member) fact(name string, find func() ([]int, error)) (numbers []int) {
	if m.job.plan.trust == trustNothing {
		numbers, _ = find()
		return numbers
	}
	key := fileKey(spec.Key{}, m.hash, name+" of "+path.Ext(m.path)+" in "+version.String())
	data, err := m.job.session.Store.Fact(key, func() ([]byte, error) {
		found, err := find()
		return wire.Encode(func(c *wire.Codec) { c.Ints(&found) }), err
	})
	if err != nil || wire.Decode(data, func(c *wire.Codec) { c.Ints(&numbers) }) != nil {
		return nil
	}
	return numbers
}

// size is zero for a file that is no picture.
func (m *member) size() image.Point {
	if m.gist != nil {
		return image.Pt(m.gist.Size.Width, m.gist.Size.Height)
	}
	if !slices.Contains(spec.SourceExtensions, strings.ToLower(path.Ext(m.path))) {
		return image.Point{}
	}
	sides := m.fact("size", func() ([]int, error) {
		data, err := m.read()
		size := pixels.Size(m.path, data)
		return []int{size.X, size.Y}, err
	})
	if len(sides) != 2 {
		return image.Point{}
	}
	return image.Pt(sides[0], sides[1])
}

// isIdle reports whether the link is to a tileset from which a map takes no tile.
func (l link) isIdle() bool {
	m := l.from
	if kind := m.gist.Document; kind != spec.DocumentTiled && kind != spec.DocumentJSONMap {
		return false
	}
	idle := m.fact("idle tilesets", func() (positions []int, _ error) {
		d, err := m.parsed()
		for i := 0; err == nil && i < len(m.links); i++ {
			if d.IsIdle(i) {
				positions = append(positions, i)
			}
		}
		return positions, err
	})
	_, isIdle := slices.BinarySearch(idle, l.position)
	return isIdle
}
