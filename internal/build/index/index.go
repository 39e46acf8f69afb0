// Package index writes the one file from which a game learns of every atlas and file, whatever
// their pages, scales, encodings and hashes.
package index

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Asset is an atlas, or one source file of a group. Its paths are relative to the index.
type Asset struct {
	Bundle string
	Target string // the name of its atlas or group
	Atlas  bool
	// Path is what the asset would be called with no scale, encoding or hash. That of an atlas is
	// its folder and basename.
	Path string
	// Files has the main scale first, and in each scale the most wanted encoding first.
	Files []File
}

// File is one output of an asset.
type File struct {
	Path string
	spec.OutputRole
}

type format struct {
	name  string
	needs string // the format of atlas manifests that it cannot do without
	write func(bundles []bundle) any
}

var formats = []format{
	{"packrat", "", native},
	{"pixi", "pixi", pixi},
	{"phaser", "phaser", phaser},
}

// Formats returns the names of the formats. The first is the default.
func Formats() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

func formatNamed(name string) format { return formats[slices.Index(Formats(), name)] }

// Needs returns the format that every atlas must write for an index of a format, if there is one.
func Needs(name string) string { return formatNamed(name).needs }

type bundle struct {
	name   string
	assets []entry
}

// entry is an asset with the names by which a game asks for it. No two entries share one.
type entry struct {
	Asset
	names []string
}

// Write returns an index of the assets in the named format, which must be one of Formats.
func Write(name string, assets []Asset) ([]byte, error) {
	users := map[string]int{}
	for _, a := range assets {
		for _, alias := range aliases(a) {
			users[alias]++
		}
	}
	sorted := slices.SortedStableFunc(slices.Values(assets), func(a, b Asset) int {
		return cmp.Or(strings.Compare(a.Bundle, b.Bundle), strings.Compare(a.Path, b.Path))
	})
	bundles := []bundle{{name: "default"}}
	for _, a := range sorted {
		at := slices.IndexFunc(bundles, func(b bundle) bool { return b.name == a.Bundle })
		if at < 0 {
			at = len(bundles)
			bundles = append(bundles, bundle{name: a.Bundle})
		}
		names := slices.DeleteFunc(aliases(a), func(alias string) bool { return users[alias] > 1 && alias != a.Path })
		bundles[at].assets = append(bundles[at].assets, entry{a, names})
	}
	text, err := json.MarshalIndent(formatNamed(name).write(bundles), "", "  ")
	return append(text, '\n'), err
}

// aliases returns an asset's path, and then a short name.
func aliases(a Asset) []string {
	short := path.Base(a.Path)
	if a.Atlas {
		short = a.Target
	}
	return slices.Compact([]string{a.Path, short})
}

// manifests returns the files of an atlas that are in one format, but for those of later pages.
func (a Asset) manifests(format string) []File {
	return slices.DeleteFunc(slices.Clone(a.Files), func(f File) bool { return f.Format != format || f.Page > 1 })
}
