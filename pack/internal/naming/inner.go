package naming

import (
	"strconv"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// addInner names the frames that come from inside one file.
func (p *planner) addInner(file int) {
	s, name := p.files[file].Source, p.names[file]
	keys := make([]string, len(s.Frames))
	// number lists frames under one name, counting from zero, and notes their keys.
	number := func(name string, subs []int) {
		for index, sub := range subs {
			keys[sub] = indexedKey(name, index)
			p.Frames = append(p.Frames, Frame{Key: keys[sub], Name: name, Index: index, File: file, Sub: sub})
		}
	}
	play := func(name string, r sprite.Run) {
		a := spec.Animation{Name: name, FPS: r.FPS, Loop: r.Loop}
		if r.Next != "" {
			a.Next = p.names[file] + "/" + Normal(r.Next)
		}
		for _, sub := range r.Order {
			a.Frames = append(a.Frames, keys[sub])
			if s.Frames[0].Duration > 0 {
				a.Durations = append(a.Durations, s.Frames[sub].Duration)
			}
		}
		p.addAnimation(a, file)
	}

	if s.Tagged {
		for i, r := range s.Runs {
			if len(p.Frames) > spec.MaxAtlasFrames {
				return
			}
			tag := name + "/" + Normal(r.Name)
			if r.Name == "" {
				tag += "tag" + strconv.Itoa(i+1)
			}
			subs := make([]int, r.To-r.From+1)
			for j := range subs {
				subs[j] = r.From + j
			}
			number(tag, subs)
			play(tag, r)
		}
	}
	var rest []int
	for sub, f := range s.Frames {
		switch {
		case keys[sub] != "":
		case f.Label != "" || len(s.Frames) == 1:
			keys[sub] = name
			if f.Label != "" {
				keys[sub] += "/" + Normal(f.Label)
			}
			p.addStatic(Frame{Key: keys[sub], Name: keys[sub], File: file, Sub: sub})
		default:
			rest = append(rest, sub)
		}
	}
	if len(rest) > 0 {
		number(name, rest)
		play(name, sprite.Run{Order: rest, Loop: s.Loop})
	}
	if !s.Tagged {
		for _, r := range s.Runs {
			play(name+"/"+Normal(r.Name), r)
		}
	}
}
