//go:build unix

package main

import (
	"path/filepath"
	"slices"
)

// contender is one of two builds of packrat, with a project of its own.
type contender struct {
	column, binary, dir string
	artists             map[string]*artist // by atlas
	daemon              *served
}

// measureInTurns compares packrat with another build of it. They take turns at each row, so that a
// machine whose speed drifts treats both alike.
func (b *bench) measureInTurns(other string) {
	both := []*contender{{column: "packrat", binary: b.packrat}, {column: "the other", binary: other}}
	for _, c := range both {
		c.dir, c.artists = b.checkout(c.column), map[string]*artist{}
		for _, atlas := range b.edited {
			c.artists[atlas] = newArtist(filepath.Join(c.dir, "art", atlas))
		}
	}
	row := func(name string, rounds int, measure func(*contender) float64) {
		times := map[*contender][]float64{}
		order := slices.Clone(both)
		for range rounds {
			for _, c := range order {
				times[c] = append(times[c], measure(c))
			}
			slices.Reverse(order)
		}
		for _, c := range both {
			b.table.set(c.column, name, seconds, median(times[c]))
		}
	}
	build := func(c *contender) float64 { return run(c.dir, c.binary, "build").seconds }

	row(rowCold, 10*b.runs, func(c *contender) float64 {
		forgetting(c.dir)()
		return build(c)
	})
	row(rowUnchanged, 10*b.runs, build)
	for _, atlas := range b.edited {
		buildAfter := func(change edit) func(*contender) float64 {
			return func(c *contender) float64 {
				c.artists[atlas].draw(change)()
				return build(c)
			}
		}
		row(rowBuild(atlas, "recoloured"), 3*b.runs, buildAfter(recolour))
		row(rowBuild(atlas, "enlarged"), 3*b.runs, buildAfter(enlarge))
	}
	for _, c := range both {
		c.daemon = serve(c.binary, c.dir)
		defer c.daemon.stop()
	}
	for _, atlas := range b.edited {
		save := func(change edit) func(*contender) float64 {
			return func(c *contender) float64 {
				return c.daemon.sample(1, `"type":"atlas"`, func() func() { return c.artists[atlas].draw(change) })[0]
			}
		}
		row(rowSave(atlas), 10*b.runs, save(recolour))
		row(rowSave(atlas)+", sprite enlarged", 3*b.runs, save(enlarge))
	}
}
