package index

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// soundExtensions is in the order in which a game should try them: the smallest for their quality, and
// those that loop with no gap, first. PixiJS has an order of its own, with which this one agrees.
var soundExtensions = []string{".ogg", ".oga", ".opus", ".m4a", ".aac", ".mp3", ".caf", ".flac", ".wav"}

func extensionOf(file string) string { return strings.ToLower(path.Ext(file)) }

// soundRank returns a sound's position in soundExtensions, or -1 for any other asset.
func (a *Asset) soundRank() int {
	if a.Atlas {
		return -1
	}
	return slices.Index(soundExtensions, extensionOf(a.Path))
}

// joinSounds makes one entry of the sounds of a bundle that differ only in their extension. It has
// the path of the most wanted one, and the files and the names of all.
func joinSounds(entries []entry) (joined []entry) {
	type sound struct{ bundle, stem string }
	places := map[sound]int{}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.soundRank() - b.soundRank() })
	for _, e := range entries {
		key := sound{e.Bundle, stemOf(e.Path)}
		at, isAlternative := places[key]
		switch {
		case e.soundRank() < 0:
			joined = append(joined, e)
		case isAlternative:
			joined[at].addAlternative(e)
		default:
			places[key] = len(joined)
			joined = append(joined, e)
		}
	}
	return joined
}

func (e *entry) addAlternative(other entry) {
	e.Files, e.others = slices.Concat(e.Files, other.Files), append(e.others, other.Path)
	first, second := e.names, other.names
	// @pixi/sound knows a sound only by its first alias, so one that the config gives goes there.
	if e.rule.Alias == "" && other.rule.Alias != "" {
		first, second = second, first
	}
	e.names = append(first, slices.DeleteFunc(second, func(name string) bool { return slices.Contains(first, name) })...)
	e.rule.Alias, e.rule.Data = cmp.Or(e.rule.Alias, other.rule.Alias), cmp.Or(e.rule.Data, other.rule.Data)
}
