//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/packrat-build/packrat/internal/base/parallel"
)

const copies = 10

// measureScale packs ten recoloured copies of the art: as ten times the atlases, and as one.
func (b *bench) measureScale() {
	dir := b.checkout("scale")
	art := filepath.Join(dir, "art")
	files := pngFiles(art)
	parallel.For(len(files), func(i int) {
		m := must(decode(files[i]))
		atlas, rest, _ := strings.Cut(must(filepath.Rel(art, files[i])), "/")
		for n := 1; n < copies; n++ {
			path := filepath.Join(art, fmt.Sprint(atlas, n), rest)
			check(os.MkdirAll(filepath.Dir(path), 0o777))
			check(os.WriteFile(path, encode(recolour(m, n<<8)), 0o666))
		}
	})
	syscall.Sync()
	small := b.checkout("small")
	measure := func(column string) {
		// A shared machine's speed drifts, so the project itself is built just before and after.
		before := repeat(b.runs, forgetting(small), small, b.packrat, "build")
		b.cold(column, min(b.runs, 3), dir, b.packrat, "build")
		after := repeat(b.runs, forgetting(small), small, b.packrat, "build")
		b.table.set(column, "Cold build at 1x, just before and after", seconds, (before.seconds+after.seconds)/2)
		b.table.set(column, rowUnchanged, seconds, repeat(b.runs, func() {}, dir, b.packrat, "build").seconds)
		b.saves(column, dir)
	}
	measure(fmt.Sprintf("10x as %d atlases", copies*len(b.atlases())))
	config := filepath.Join(dir, "packrat.toml")
	check(os.WriteFile(config, []byte(strings.Replace(string(must(os.ReadFile(config))), `each = "art/*"`, `root = "art"`, 1)), 0o666))
	measure("10x as one atlas")
}
