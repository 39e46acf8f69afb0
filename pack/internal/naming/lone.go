package naming

import (
	"cmp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/numbered"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// loneFrames returns a group of one for each numbered file that has no other like it, but whose
// animation a rule names. So when jump_1.png is deleted, "jump" stays and jump_0.png keeps its key,
// while a boss2.png that no rule calls "boss" is still the frame "boss2".
func (p *planner) loneFrames(names []string, candidates []int) []numbered.Group {
	if len(p.options.AnimationRules) == 0 {
		return nil
	}
	listed, named, defined := map[string]bool{}, map[string]bool{}, map[string]bool{}
	var globs []string
	for _, r := range p.options.AnimationRules {
		for _, key := range r.Frames {
			listed[spritename.Normal(key)] = true
		}
		named[spritename.Normal(r.Next)], named[spritename.Normal(r.Match)] = true, true
		defined[spritename.Normal(r.Name)] = true
		globs = append(globs, spritename.Normal(r.Match))
	}
	used := make(map[string]bool, len(names))
	for _, name := range names {
		used[name] = true
	}
	return slices.DeleteFunc(numbered.Lone(names, candidates), func(g numbered.Group) bool {
		whole, stem := names[g.Members[0]], cmp.Or(g.Name, spritename.Normal(p.options.Name))
		indexed := p.options.Keys == spec.KeysIndexed
		switch {
		case used[stem] || p.taken(stem) || named[whole] || indexed && listed[whole]:
			return true
		case indexed && listed[indexedKey(stem, 0)]:
			return false
		}
		// A glob such as * fits the file under its own name too, so it says nothing about a group.
		singlesOut := func(glob string) bool {
			return doublestar.MatchUnvalidated(glob, stem) && !doublestar.MatchUnvalidated(glob, whole)
		}
		return defined[stem] || !named[stem] && !slices.ContainsFunc(globs, singlesOut)
	})
}
