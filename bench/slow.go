//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// measureSlow times saves in an atlas that has slow encodings, and beside one that is being encoded.
func (b *bench) measureSlow() {
	const column = "packrat"
	quick, slow := b.edited[0], b.edited[len(b.edited)-1]
	project := func(quickImage, slowImage string) (dir string, s *served) {
		dir = b.checkout(column)
		const table = "[[atlas]]\nroot = 'art/%s'\nrotate = true\nimage = %s\n" + bareEdges
		check(os.WriteFile(filepath.Join(dir, "packrat.toml"), fmt.Appendf(nil, table+table, quick, quickImage, slow, slowImage), 0o666))
		return dir, serve(b.packrat, dir)
	}
	record := func(row, dir string, s *served, before func()) {
		a := newArtist(filepath.Join(dir, "art", quick))
		times := s.sample(8*b.runs, atlasMessage(quick), func() func() {
			save := a.draw(recolour)
			before()
			return save
		})
		b.table.set(column, rowSave(quick)+", "+row, seconds, median(times))
	}

	dir, s := project("'png'", "'webp'")
	record("alone", dir, s, func() {})
	other := newArtist(filepath.Join(dir, "art", slow))
	record("while a save in `"+slow+"` is encoded as WebP", dir, s, func() { other.draw(recolour)() })
	s.stop()

	dir, s = project("['astc', 'png8']", "'png'")
	record("with `astc` and `png8`", dir, s, func() {})
	s.stop()
}
