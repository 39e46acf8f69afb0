package aseprite

import (
	"cmp"
	"fmt"

	"golang.org/x/text/unicode/norm"
)

// namer gives distinct names in Unicode NFC to tags, layers or slices. The editor allows names
// that are empty or repeated, which cannot name frames.
type namer struct {
	unnamed string // stands for an empty name
	taken   map[string]bool
	uses    map[string]int
}

func newNamer(unnamed string) *namer {
	return &namer{unnamed: unnamed, taken: map[string]bool{}, uses: map[string]int{}}
}

// reserve keeps a name that the file uses from being made up for something else.
func (n *namer) reserve(stored string) { n.taken[norm.NFC.String(stored)] = true }

// take returns the name for the next thing that is stored under a name. The first keeps it, and
// later ones get "idle (2)" and so on.
func (n *namer) take(stored string) (name string, changed bool) {
	stored = norm.NFC.String(stored)
	n.uses[stored]++
	if n.uses[stored] == 1 && stored != "" {
		return stored, false
	}
	base := cmp.Or(stored, n.unnamed)
	for name = base; n.taken[name]; n.uses[stored]++ {
		name = fmt.Sprintf("%s (%d)", base, max(2, n.uses[stored]))
	}
	n.taken[name] = true
	return name, true
}
