//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// bareEdges has packrat do what its peers do: no ring, and no bleed.
const bareEdges = "alpha = \"clear\"\nextrude = 0\n"

var edgeKeys = regexp.MustCompile(`(?m)^(alpha|extrude) *=.*\n`)

// configure gives a copy of the project its config, with these lines in place of its own for edges.
func (b *bench) configure(dir, edges string) {
	config := edgeKeys.ReplaceAllString(string(must(os.ReadFile(filepath.Join(b.source, "packrat.toml")))), "")
	config = strings.ReplaceAll(config, "[[atlas]]\n", "[[atlas]]\n"+edges)
	check(os.WriteFile(filepath.Join(dir, "packrat.toml"), []byte(config), 0o666))
}

// measureEdges records what the default ring and bleed cost. The two take turns, so that drift treats them alike.
func (b *bench) measureEdges() {
	const column = "packrat"
	type side struct {
		name, edges         string
		times, memory, size []float64
	}
	bare, usual := &side{name: "bare edges", edges: bareEdges}, &side{name: "default edges"}
	dir, order := b.checkout(column), []*side{bare, usual}
	for range 3 * b.runs {
		for _, s := range order {
			b.configure(dir, s.edges)
			c := repeat(1, forgetting(dir), dir, b.packrat, "build")
			_, size := measurePages(filepath.Join(dir, "dist"))
			s.times, s.memory, s.size = append(s.times, c.seconds), append(s.memory, c.memory), append(s.size, size)
		}
		slices.Reverse(order)
	}
	for _, s := range []*side{bare, usual} {
		b.table.set(column, rowCold+", "+s.name, seconds, median(s.times))
		b.table.set(column, rowMemory+", "+s.name, mebibytes, median(s.memory))
		b.table.set(column, rowBytes+", "+s.name, whole, median(s.size))
	}
}
