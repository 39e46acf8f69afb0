//go:build unix

package main

// measureUnpack times the way back from one atlas of all the art.
func (b *bench) measureUnpack() {
	const column = "packrat"
	dir := b.checkout("unpack")
	writeFile(dir, "packrat.toml", oneAtlas)
	packing := repeat(b.runs, forgetting(dir), dir, b.packrat, "build")
	unpacking := repeat(b.runs, removing(dir, "frames"), dir, b.packrat, "unpack", "dist/all/atlas.json", "-o", "frames")
	b.table.set(column, "Packing one atlas of all the art", seconds, packing.seconds)
	b.table.set(column, "Unpacking it", seconds, unpacking.seconds)
	b.table.set(column, "Unpacking, against packing", factor, unpacking.seconds/packing.seconds)
}
