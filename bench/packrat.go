//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
)

// The rows that several packers share.
const (
	rowCold      = "Cold build"
	rowUnchanged = "Nothing changed"
	rowMemory    = "Peak memory, cold"
	rowArea      = "Page area, pixels"
	rowBytes     = "PNG bytes"
)

func rowBuild(atlas, how string) string { return "Build after one `" + atlas + "` sprite is " + how }
func rowSave(atlas string) string       { return "Save to result while watching, `" + atlas + "`" }

func removing(dir string, names ...string) func() {
	return func() {
		for _, name := range names {
			check(os.RemoveAll(filepath.Join(dir, name)))
		}
	}
}

// forgetting returns the function that leaves a project as if packrat had never run.
func forgetting(dir string) func() { return removing(dir, "dist", ".packrat", "packrat.lock") }

// cold records the cost of a build from nothing, and the pages that it leaves in dist.
func (b *bench) cold(column string, runs int, dir string, command ...string) {
	c := repeat(runs, removing(dir, "dist", ".packrat", "packrat.lock", ".assetpack"), dir, command...)
	area, size := measurePages(filepath.Join(dir, "dist"))
	b.table.set(column, rowCold, seconds, c.seconds)
	b.table.set(column, rowMemory, mebibytes, c.memory)
	b.table.set(column, rowArea, whole, area)
	b.table.set(column, rowBytes, whole, size)
}

// rebuilds records the cost of a new process after no change and after one.
func (b *bench) rebuilds(column string, runs int, dir string, command ...string) {
	b.table.set(column, rowUnchanged, seconds, repeat(runs, func() {}, dir, command...).seconds)
	for _, atlas := range b.edited {
		a := newArtist(filepath.Join(dir, "art", atlas))
		b.table.set(column, rowBuild(atlas, "recoloured"), seconds, repeat(runs, func() { a.draw(recolour)() }, dir, command...).seconds)
		b.table.set(column, rowBuild(atlas, "enlarged"), seconds, repeat(runs, func() { a.draw(enlarge)() }, dir, command...).seconds)
		b.table.set(column, rowBuild(atlas, "added"), seconds, repeat(runs, a.add, dir, command...).seconds)
	}
}

func (b *bench) measurePackrat() {
	const column = "packrat"
	dir := b.checkout(column)
	b.cold(column, 3*b.runs, dir, b.packrat, "build")
	b.rebuilds(column, 3*b.runs, dir, b.packrat, "build")
	b.saves(column, b.checkout(column))
}

func (b *bench) measureBest() {
	const column = "packrat"
	dir := b.checkout(column)
	config := filepath.Join(dir, "packrat.toml")
	best := strings.Replace(string(must(os.ReadFile(config))), "[[atlas]]", "[[atlas]]\ncompression = \"best\"", 1)
	check(os.WriteFile(config, []byte(best), 0o666))
	b.table.set(column, "Cold build, `compression = \"best\"`", seconds, run(dir, b.packrat, "build").seconds)
	_, size := measurePages(filepath.Join(dir, "dist"))
	b.table.set(column, "PNG bytes, `compression = \"best\"`", whole, size)
}

// saves records the time from the start of a file's write until a client has the daemon's message.
func (b *bench) saves(column, dir string) {
	s := serve(b.packrat, dir)
	defer func() { b.table.set(column, "Peak memory, watching", mebibytes, s.stop()) }()
	for _, atlas := range b.edited {
		a := newArtist(filepath.Join(dir, "art", atlas))
		sample := func(change edit, count int) []float64 {
			return s.sample(count, `"type":"atlas"`, func() func() { return a.draw(change) })
		}
		times := sample(recolour, 40*b.runs)
		b.table.set(column, rowSave(atlas), seconds, median(times))
		b.table.set(column, rowSave(atlas)+", 99th percentile", seconds, quantile(times, 0.99))
		b.table.set(column, rowSave(atlas)+", sprite enlarged", seconds, median(sample(enlarge, 4*b.runs)))
	}
}
