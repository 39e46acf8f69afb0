//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// measureFiles times a group of 10,000 copied files, and a save in a small one.
func (b *bench) measureFiles() {
	const column, count = "packrat", 10_000
	dir := must(os.MkdirTemp(b.scratch, "files"))
	write := func(rel, text string) {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, rel)), 0o777))
		check(os.WriteFile(filepath.Join(dir, rel), []byte(text), 0o666))
	}
	write("packrat.toml", "[[files]]\nroot = 'data'\n[[files]]\nroot = 'levels'\n")
	for n := range count {
		write(fmt.Sprintf("data/%d/%d.json", n%100, n), fmt.Sprint(n))
	}
	for n := range 100 {
		write(fmt.Sprintf("levels/%d.json", n), fmt.Sprint(n))
	}
	b.table.set(column, "10,000 copied files, cold", seconds, run(dir, b.packrat, "build").seconds)
	b.table.set(column, "10,000 copied files, nothing changed", seconds, repeat(3*b.runs, func() {}, dir, b.packrat, "build").seconds)
	var listings []float64
	for range 3 * b.runs {
		began := time.Now()
		check(filepath.WalkDir(filepath.Join(dir, "data"), func(_ string, entry fs.DirEntry, err error) error {
			if err == nil {
				_, err = entry.Info()
			}
			return err
		}))
		listings = append(listings, time.Since(began).Seconds())
	}
	b.table.set(column, "Listing those files and reading their stamps", seconds, median(listings))

	s := serve(b.packrat, dir)
	defer s.stop()
	for group, file := range map[string]string{"levels": "levels/7.json", "data": "data/7/7.json"} {
		times := s.sample(4*b.runs, `"type":"file"`, func() func() {
			edits++
			return func() { write(file, fmt.Sprint("edit ", edits)) }
		})
		size := map[string]string{"levels": "100", "data": "10,000"}[group]
		b.table.set(column, "Save to message, in a group of "+size+" files", seconds, median(times))
	}
}
