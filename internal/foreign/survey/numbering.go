package survey

import (
	"fmt"
	"image"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec/numbered"
)

// A numbering is a way to number frames that packrat does not group by itself, and the rename rule
// that puts the number last.
type numbering struct {
	from, to string
	// word, if set, is the pattern of what WORD in from stands for. Such a numbering also fits names
	// that are no frames, so its rule lists only the words that were seen to make animations.
	word string
}

var numberings = []numbering{
	{from: `[ _-]?\((\d+)\)$`, to: "_${1}"},
	{from: `[ _-]?\[(\d+)\]$`, to: "_${1}"},
	{from: `(\d+)_delay-[\d.]+s$`, to: "${1}"},
	{from: `(^|/)(\d+)[ _.-]+(WORD)$`, to: "${1}${3}_${2}", word: `[^/]*[^/\d]`},
	{from: `([^/\d _-])[ _-]?(\d+)(WORD)$`, to: "${1}${3}_${2}", word: `[ _-][^/\d]+|@\dx`},
}

// names are an atlas's sprites as paths without extensions, with their sizes.
type names struct {
	list  []string
	sizes []image.Point
}

func namesOf(pictures []picture) names {
	var n names
	seen := map[string]bool{}
	for _, p := range pictures {
		name := draft.Stem(p.path)
		if !seen[name] { // An Aseprite file and its export are one sprite.
			seen[name] = true
			n.list = append(n.list, name)
			n.sizes = append(n.sizes, p.size)
		}
	}
	return n
}

func (n names) groups() []numbered.Group {
	all := make([]int, len(n.list))
	for i := range all {
		all[i] = i
	}
	return numbered.Groups(n.list, all)
}

func (n names) renamed(from *regexp.Regexp, to string) names {
	out := names{sizes: n.sizes}
	for _, name := range n.list {
		out.list = append(out.list, from.ReplaceAllString(name, to))
	}
	return out
}

func (n names) distinct() bool {
	return len(slices.Compact(slices.Sorted(slices.Values(n.list)))) == len(n.list)
}

// sizesDiffer reports whether the members of a group are known to have several sizes.
func (n names) sizesDiffer(g numbered.Group) bool {
	sizes := map[image.Point]bool{}
	for _, member := range g.Members {
		sizes[n.sizes[member]] = true
	}
	delete(sizes, image.Point{})
	return len(sizes) > 1
}

// regroup adds a rule for each numbering that makes animations of these names, and returns the new names.
func (n names) regroup(a *draft.Atlas) names {
	for _, way := range numberings {
		from, example := way.rule(n)
		if from == "" {
			continue
		}
		renamed := n.renamed(regexp.MustCompile(from), way.to)
		if renamed.distinct() {
			a.Rename(from, way.to, fmt.Sprintf("Frames such as %q get their number last, which makes them an animation.", path.Base(example)))
			n = renamed
		}
	}
	return n
}

// rule returns the pattern to write and a name that it changes, or "" if it would make no animation.
func (way numbering) rule(n names) (from, example string) {
	pattern := regexp.MustCompile(strings.Replace(way.from, "WORD", way.word, 1))
	renamed := n.renamed(pattern, way.to)
	words := map[string]bool{}
	for _, g := range renamed.groups() {
		first := n.list[g.Members[0]]
		match := pattern.FindStringSubmatch(first)
		looksPlayed := !g.Gaps && len(g.Members) > 2 && !renamed.sizesDiffer(g)
		if match != nil && (way.word == "" || looksPlayed) {
			words[regexp.QuoteMeta(match[len(match)-1])] = true
			example = first
		}
	}
	if example == "" {
		return "", ""
	}
	return strings.Replace(way.from, "WORD", strings.Join(slices.Sorted(maps.Keys(words)), "|"), 1), example
}

// whyKeepNumbers says why the numbers in these names are probably no frame numbers, or returns "".
// Indexed keys count from zero, so deleting one such file would point keys at other pictures.
func (n names) whyKeepNumbers() string {
	groups := n.groups()
	gaps := 0
	for _, g := range groups {
		if g.Gaps {
			gaps++
		}
	}
	if gaps >= 5 || gaps > 0 && 4*gaps >= len(groups) {
		return "many numbered names here have gaps, so keys keep their numbers"
	}
	variants := slices.IndexFunc(groups, n.sizesDiffer)
	if variants < 0 {
		return ""
	}
	first := n.list[groups[variants].Members[0]]
	return fmt.Sprintf("%q and the next differ in size, as variants do, so keys keep their numbers", path.Base(first))
}
