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

// IsSound reports whether an index takes a file for a sound.
func IsSound(file string) bool { return slices.Contains(soundExtensions, extensionOf(file)) }

// soundRank returns a sound's position in soundExtensions, or -1 for any other asset.
func (a *Asset) soundRank() int {
	if a.Source == "" {
		return -1
	}
	return slices.Index(soundExtensions, extensionOf(a.Files[0].Path))
}

// joinSounds makes one entry of the sounds of a bundle that differ only in their extension. It has
// the path of the most wanted one, and the files and the names of all.
func joinSounds(entries []entry) (joined []entry) {
	type sound struct{ bundle, stem string }
	places := map[sound]int{}
	var sounds []entry
	joined = entries[:0]
	for i := range entries {
		if entries[i].soundRank() < 0 {
			joined = append(joined, entries[i])
		} else {
			sounds = append(sounds, entries[i])
		}
	}
	slices.SortStableFunc(sounds, func(a, b entry) int { return a.soundRank() - b.soundRank() })
	for _, e := range sounds {
		key := sound{e.Bundle, stemOf(e.Path)}
		switch at, isAlternative := places[key]; {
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
	e.Files = slices.Concat(e.Files, other.Files)
	if other.Path != e.Path && !slices.Contains(e.others, other.Path) {
		e.others = append(e.others, other.Path)
	}
	first, second := e.names, other.names
	// @pixi/sound knows a sound only by its first alias, so one that the config gives goes there.
	if e.rule.Alias == "" && other.rule.Alias != "" {
		first, second = second, first
	}
	e.names = append(first, slices.DeleteFunc(second, func(name string) bool { return slices.Contains(first, name) })...)
	e.rule.Alias, e.rule.Data = cmp.Or(e.rule.Alias, other.rule.Alias), cmp.Or(e.rule.Data, other.rule.Data)
}

// underSourceExtensions gives each sound and web font its source's extension. A font, which has no
// alternatives, keeps its own if the path is taken.
func underSourceExtensions(assets []Asset) []Asset {
	taken := make(map[string]bool, len(assets))
	for _, a := range assets {
		taken[a.Path] = true
	}
	assets = slices.Clone(assets)
	for i := range assets {
		a := &assets[i]
		asked := stemOf(a.Path) + path.Ext(a.Source)
		if a.soundRank() >= 0 || a.isWebFont() && !taken[asked] {
			a.Path, taken[asked] = asked, true
		}
	}
	return assets
}
