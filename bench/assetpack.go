//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// spinePages makes packrat scale and compress a bundle's Spine pages as AssetPack does. The config
// that init writes only copies them.
const spinePages = `
[[files]]
name = "%[1]s-pictures"
root = "raw-assets/%[1]s{m}"
include = "*.png"
out = "public/assets/%[1]s"
bundle = "%[1]s"
image = ["webp-lossy", "png8"]
scales = [1, 0.5]
`

// measureGame times a cold build of all the assets of Puzzling Potions, beside AssetPack. Sounds
// are copied on both sides, so that ffmpeg does not count.
func (b *bench) measureGame() {
	game := filepath.Join(b.source, "projects", "puzzling-potions")
	if _, err := os.Stat(game); err != nil {
		log.Printf("%s is missing, and is left out", game)
		return
	}
	driver := installPeers()
	ours, theirs := filepath.Join(b.scratch, "game-packrat"), filepath.Join(b.scratch, "game-assetpack")
	check(os.CopyFS(ours, os.DirFS(game)))
	check(os.CopyFS(theirs, os.DirFS(game)))

	run(ours, b.packrat, "init")
	file := filepath.Join(ours, "packrat.toml")
	config := strings.ReplaceAll(string(must(os.ReadFile(file))), "\nexclude = [", "\nexclude = ['*.png', ")
	config += fmt.Sprintf(spinePages, "common") + fmt.Sprintf(spinePages, "preload")
	check(os.WriteFile(file, []byte(config), 0o666))

	ourPictures := b.coldGame("packrat", ours, b.packrat, "build")
	theirPictures := b.coldGame("AssetPack", theirs, "node", driver, "assetpack-game")
	if !slices.Equal(ourPictures, theirPictures) {
		log.Panicf("the outputs differ: packrat wrote %q, and AssetPack %q", ourPictures, theirPictures)
	}
}

// coldGame records one packer's figures, and returns the names of the pictures that it wrote.
func (b *bench) coldGame(column, dir string, command ...string) (pictures []string) {
	c := repeat(b.runs, removing(dir, "public", ".packrat", "packrat.lock", ".assetpack"), dir, command...)

	var size float64
	outputs := os.DirFS(filepath.Join(dir, "public"))
	for _, pattern := range []string{"assets/*/*.png", "assets/*/*.webp"} {
		for _, name := range must(fs.Glob(outputs, pattern)) {
			pictures = append(pictures, name)
			size += float64(must(fs.Stat(outputs, name)).Size())
		}
	}
	b.table.set(column, "Puzzling Potions, cold", seconds, c.seconds)
	b.table.set(column, "Puzzling Potions, CPU time", seconds, c.cpu)
	b.table.set(column, "Puzzling Potions, peak memory", mebibytes, c.memory)
	b.table.set(column, "Puzzling Potions, bytes of pictures", whole, size)
	return pictures
}
