package aseprite

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// maxPath bounds the text that a glob is matched against, and so the work of choosing layers.
const maxPath = 512

// path returns the names of the layer's groups and its own, joined by slashes.
func (l *layer) path() string {
	path := l.name
	for group := l.parent; group != nil && len(group.name)+len(path) < maxPath; group = group.parent {
		path = group.name + "/" + path
	}
	return path
}

// drawnLayers says of each layer whether it is drawn: without globs, when it and its groups are
// visible; otherwise when a glob matches it, or it is visible in a group that is drawn.
func (f *File) drawnLayers(globs []string) ([]bool, error) {
	drawn := make([]bool, len(f.layers))
	for _, glob := range globs {
		pattern, matched := norm.NFC.String(glob), false
		for i, l := range f.layers {
			if !l.reference && (matches(pattern, l.name) || matches(pattern, l.path())) {
				drawn[i], matched = true, true
			}
		}
		if !matched {
			return nil, fmt.Errorf("`layers` has %q, which matches no layer; the file has %s", glob, f.layerList())
		}
	}
	for i, l := range f.layers {
		inherited := len(globs) == 0
		if l.parent != nil {
			inherited = drawn[l.parent.index]
		}
		drawn[i] = drawn[i] || inherited && l.visible && !l.reference
	}
	return drawn, nil
}

// topLayers returns the top-level layers of which something is drawn, bottom first.
func (f *File) topLayers(drawn []bool) []*layer {
	var tops []*layer
	for i, l := range f.layers {
		if drawn[i] && (tops == nil || tops[len(tops)-1] != l.top) {
			tops = append(tops, l.top)
		}
	}
	return tops
}

// TopLayers returns a distinct name for each top-level layer that Render would draw, or draw a
// part of, bottom first. It warns of the names that it had to change.
func (f *File) TopLayers(globs []string) (layers, warnings []string, err error) {
	drawn, err := f.drawnLayers(globs)
	if err != nil {
		return nil, nil, err
	}
	tops, names := f.topLayers(drawn), newNamer("layer")
	for _, l := range tops {
		names.reserve(l.name)
	}
	for _, l := range tops {
		name, changed := names.take(l.name)
		if changed {
			tell(&warnings, "a layer needs a name of its own and is packed as %q; rename it in Aseprite", name)
		}
		layers = append(layers, name)
	}
	return layers, warnings, nil
}

// matches also takes a name as it stands, since layer names often hold brackets.
func matches(glob, name string) bool {
	name = norm.NFC.String(name)
	ok, _ := doublestar.Match(glob, name)
	return ok || glob == name
}

func (f *File) layerList() string {
	const most = 50
	var paths []string
	for _, l := range f.layers {
		if len(paths) == most {
			paths = append(paths, "and more")
			break
		}
		if !l.reference {
			paths = append(paths, fmt.Sprintf("%.200q", l.path()))
		}
	}
	if len(paths) == 0 {
		return "none"
	}
	return strings.Join(paths, ", ")
}
