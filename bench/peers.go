//go:build unix

package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

var npmPackages = []string{"@assetpack/core@1.7.0", "free-tex-packer-core@0.3.9", "esbuild@0.28.2"}

//go:embed peers.ts
var driverSource []byte

func (b *bench) measureNPM() {
	driver := installPeers()
	b.cold("free-tex-packer-core", 1, b.checkout("free"), "node", driver, "free-tex-packer")
	b.measureAssetPack(driver)
}

func (b *bench) measureSpright() {
	const column = "spright"
	if !installed("spright") {
		return
	}
	dir, conf := b.checkout(column), ""
	for _, atlas := range b.atlases() {
		conf += fmt.Sprintf("sheet %q\n  max-width 2048\n  max-height 2048\n  padding 2 0\n  allow-rotate true\n  duplicates share\n  output \"dist/%[1]s{0-}.png\"\n"+
			"glob \"art/%[1]s/**/*.png\"\n  sheet %[1]q\n", atlas)
	}
	check(os.WriteFile(filepath.Join(dir, "spright.conf"), []byte(conf), 0o666))
	b.cold(column, b.runs, dir, "spright", "-m", "rebuild")
	b.rebuilds(column, b.runs, dir, "spright")
	// It cannot watch, so a watcher would run it.
	for _, atlas := range b.edited {
		b.table.set(column, rowSave(atlas), seconds, b.table.cells[[2]string{rowBuild(atlas, "recoloured"), column}])
	}
}

// installPeers returns the script that drives the npm packers.
func installPeers() string {
	dir := filepath.Join(must(os.UserCacheDir()), "packrat-bench", "peers")
	check(os.MkdirAll(dir, 0o777))
	check(os.WriteFile(filepath.Join(dir, "peers.ts"), driverSource, 0o666))
	run(dir, slices.Concat([]string{"npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--save-exact"}, npmPackages)...)
	run(dir, "node_modules/.bin/esbuild", "peers.ts", "--outfile=peers.mjs")
	return filepath.Join(dir, "peers.mjs")
}

func (b *bench) measureAssetPack(driver string) {
	const column, tag = "AssetPack", "{tps}" // the tag makes a folder an atlas
	dir := b.checkout("assetpack")
	for _, atlas := range b.atlases() {
		check(os.Rename(filepath.Join(dir, "art", atlas), filepath.Join(dir, "art", atlas+tag)))
	}
	b.cold(column, 1, dir, "node", driver, "assetpack")
	b.table.set(column, rowUnchanged, seconds, repeat(b.runs, func() {}, dir, "node", driver, "assetpack").seconds)
	lines, stop := start(dir, "node", driver, "assetpack-watch")
	defer stop()
	await(lines, "watching")
	for _, atlas := range b.edited {
		save := newArtist(filepath.Join(dir, "art", atlas+tag)).draw(recolour)
		time.Sleep(5 * time.Second) // its watcher gives no sign of being ready
		began := time.Now()
		save()
		await(lines, "rebuilt")
		b.table.set(column, rowSave(atlas), seconds, time.Since(began).Seconds())
	}
}
