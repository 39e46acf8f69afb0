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

// measureScale compares the art as one atlas with ten recoloured copies of it: as one, and as ten times the atlases.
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
	measure := func(column, project, config string) {
		writeFile(project, "packrat.toml", config)
		b.cold(column, b.runs, project, b.packrat, "build")
		b.rebuilds(column, b.runs, project, b.packrat, "build")
		b.saves(column, project)
	}
	measure("1x as one atlas", small, oneAtlas+bareEdges)
	measure("10x as one atlas", dir, oneAtlas+bareEdges)
	measure(fmt.Sprintf("10x as %d atlases", copies*len(b.atlases())), dir, "[[atlas]]\neach = 'art/*'\nrotate = true\n"+bareEdges)
}
