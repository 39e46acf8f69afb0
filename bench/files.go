//go:build unix

package main

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
)

// A fileKind is a sort of group: its config, and the name and text of its file number n at an edit.
type fileKind struct {
	name, config string
	counts       []int
	file         func(n, edit int) (name, text string)
}

const groupConfig = "[[files]]\nroot = 'data'\n"

var fileKinds = []fileKind{
	{"copied files", groupConfig, []int{10, 10_000}, smallFile},
	{"indexed files", groupConfig + "hashed_names = true\n[[index]]\nformat = 'pixi'\nfile = 'dist/manifest.json'\n", []int{10, 1000}, smallFile},
	{"Tiled maps", groupConfig + "extrude = 1\nscales = [1, 0.5]\nimage = 'png'\n", []int{10, 20}, tiledMap},
}

func smallFile(n, edit int) (name, text string) {
	return fmt.Sprintf("data/%d/%d.json", n/100, n), fmt.Sprintf("[%d, %d]", n, edit)
}

// tiledMap has 256x256 tiles, from the picture that newGroup writes. Its second tileset is unused and missing, which
// only its cells can tell.
func tiledMap(n, edit int) (name, text string) {
	const layout = `<map version="1.10" orientation="orthogonal" width="256" height="256" tilewidth="16" tileheight="16">
 <properties><property name="edit" value="%d"/></properties>
 <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="16" columns="4"><image source="tiles.png" width="64" height="64"/></tileset>
 <tileset firstgid="900" source="../icons.tsx"/>
 <layer id="1" name="ground %d" width="256" height="256"><data encoding="csv">%s1</data></layer>
</map>`
	return fmt.Sprintf("data/%d.tmx", n), fmt.Sprintf(layout, edit, n, strings.Repeat("7,", 256*256-1))
}

func (b *bench) newGroup(config string, count int, file func(n, edit int) (name, text string)) (dir string) {
	dir = must(os.MkdirTemp(b.scratch, "files"))
	writeFile(dir, "packrat.toml", config)
	writeFile(dir, "data/tiles.png", string(encode(image.NewGray(image.Rect(0, 0, 64, 64)))))
	for n := range count {
		name, text := file(n, 0)
		writeFile(dir, name, text)
	}
	return dir
}

// measureFiles times saves in small and large groups, and builds that must look at many files.
func (b *bench) measureFiles() {
	for _, kind := range fileKinds {
		for _, count := range kind.counts {
			dir := b.newGroup(kind.config, count, kind.file)
			s := serve(b.packrat, dir)
			var times []float64
			for range 8 * b.runs {
				edits++
				name, text := kind.file(edits%count, edits)
				// A save may give several messages, so the wait is for one about this file.
				stem := strings.TrimSuffix(strings.TrimPrefix(name, "data/"), filepath.Ext(name))
				save := func() { writeFile(dir, name, text) }
				times = append(times, s.sample(1, `"path":"`+stem, func() func() { return save })...)
			}
			s.stop()
			b.table.set("packrat", "Save to message, among "+whole(float64(count))+" "+kind.name, seconds, median(times))
		}
	}

	dir := b.newGroup(groupConfig, 10_000, smallFile)
	b.table.set("packrat", "10,000 copied files, cold", seconds, repeat(b.runs, forgetting(dir), dir, b.packrat, "build").seconds)
	b.unchanged("10,000 copied files", dir)

	const dependent = "[[files]]\nroot = 'data'\ninclude = '*.png'\nrun = ['cp', '{in}', '{out}']\ndepends = 'data/**/*.json'\n"
	for _, count := range []int{2000, 20_000} {
		dir = b.newGroup(dependent, count, smallFile)
		b.unchanged("`depends` on "+whole(float64(count))+" files", dir)
	}
}

// unchanged records a build with nothing to do, beside the least that any tool must do with the folder data.
func (b *bench) unchanged(row, dir string) {
	run(dir, b.packrat, "build")
	b.table.set("packrat", row+", nothing changed", seconds, repeat(3*b.runs, func() {}, dir, b.packrat, "build").seconds)
	listing := repeat(3*b.runs, func() {}, dir, "du", "-s", "data")
	b.table.set("packrat", row+", listed with their stamps by `du`", seconds, listing.seconds)
}
