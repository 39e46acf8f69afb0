package naming

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/numbered"
	"github.com/packrat-build/packrat/internal/spec"
)

// addStills names the files that hold one picture each, alone or as an animation's frames.
func (p *planner) addStills(files []int) {
	var groups []numbered.Group
	if mode := p.options.Animations; mode != spec.AnimationsNone {
		files = p.withoutTwins(files)
		var candidates []int
		for _, f := range files {
			if mode == spec.AnimationsNumbered || numbered.Bare(p.names[f]) {
				candidates = append(candidates, f)
			}
		}
		groups = numbered.Groups(p.names, candidates)
		p.warnOfGaps(groups)
		if mode == spec.AnimationsFolders {
			groups = append(groups, p.folders(files)...)
		}
	}
	grouped := make([]bool, len(p.files))
	for _, g := range groups {
		a := spec.Animation{Name: g.Name}
		if a.Name == "" {
			a.Name = Normal(p.options.Name)
		}
		for index, f := range g.Members {
			key := p.fileKey(f)
			if p.options.Keys == spec.KeysIndexed {
				key = indexedKey(a.Name, index)
			}
			grouped[f] = true
			a.Frames = append(a.Frames, key)
			p.Frames = append(p.Frames, Frame{Key: key, Name: a.Name, Index: index, File: f})
		}
		p.addAnimation(a, g.Members[0])
	}
	for _, f := range files {
		if !grouped[f] {
			p.addStatic(Frame{Key: p.fileKey(f), Name: p.names[f], File: f})
		}
	}
}

func (p *planner) fileKey(file int) string {
	if p.options.Keys == spec.KeysFilename {
		return Normal(p.files[file].Path)
	}
	return p.names[file]
}

// withoutTwins reports files that differ only in their extension. Renumbering would hide them:
// run_1.png and run_1.jpg would pass for two frames.
func (p *planner) withoutTwins(files []int) []int {
	seen := make(map[string]int, len(files))
	return slices.DeleteFunc(files, func(f int) bool {
		key := p.fileKey(f)
		first, twin := seen[key]
		if twin {
			p.keyClash(f, first, key)
		} else {
			seen[key] = f
		}
		return twin
	})
}

func (p *planner) folders(files []int) []numbered.Group {
	var groups []numbered.Group
	position := map[string]int{}
	for _, f := range files {
		dir := path.Dir(p.names[f])
		if !strings.Contains(p.names[f], "/") {
			continue
		}
		if _, ok := position[dir]; !ok {
			position[dir] = len(groups)
			groups = append(groups, numbered.Group{Name: dir})
		}
		g := &groups[position[dir]]
		g.Members = append(g.Members, f)
	}
	for _, g := range groups {
		slices.SortStableFunc(g.Members, func(a, b int) int { return numbered.Compare(p.names[a], p.names[b]) })
	}
	return groups
}

func (p *planner) warnOfGaps(groups []numbered.Group) {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g numbered.Group) bool { return !g.Gaps })
	if len(groups) == 0 || p.options.Keys != spec.KeysIndexed {
		return
	}
	others := ""
	if len(groups) > 1 {
		others = fmt.Sprintf(" (%d groups have gaps)", len(groups))
	}
	members := groups[0].Members
	p.Warnings = append(p.Warnings, spec.Problemf(p.path(members[len(members)-1]),
		`its group is numbered with gaps, and is renumbered from zero as an animation%s; if the numbers mean something, set keys = "path" to keep them`, others))
}
