package build

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/spec"
)

// checkMentions refuses to move an output of a program if a text from the same run names it, and is
// of no kind that packrat can rewrite. The runs whose outputs are as they were have passed already.
func (g *groupJob) checkMentions(outputs []spec.Output) (errs spec.Problems) {
	if g.group.Run == nil {
		return nil
	}
	passed := map[string]spec.Key{}
	if was := g.State.Record; was != nil {
		for _, o := range was.Outputs {
			passed[o.Name] = o.Step
		}
	}
	runs := map[string][]*spec.Output{}
	for i := range outputs {
		runs[outputs[i].Source] = append(runs[outputs[i].Source], &outputs[i])
	}
	for i := range outputs {
		o := &outputs[i]
		run := runs[o.Source]
		if o != run[0] || len(run) == 1 || !slices.ContainsFunc(run, func(o *spec.Output) bool { return passed[o.Name] != o.Step }) {
			continue
		}
		if text, named := g.brokenMention(run); text != nil {
			errs = append(errs, spec.Problemf(path.Join(g.Target.ShownRoot, o.Source),
				"%s made %s, which names %s in a way that packrat cannot rewrite, and that file would be written as %s; "+
					"give the source a group with neither `hashed_names` nor `rename`", g.group.Run[0], asLeft(text), asLeft(named), named.Name))
		}
	}
	return errs
}

// asLeft returns the path that a program gave an output, from the folder that it wrote in.
func asLeft(o *spec.Output) string {
	if rel, isOwn := strings.CutPrefix(o.Ending, ownName); isOwn {
		return rel
	}
	return strings.TrimSuffix(path.Base(o.Source), path.Ext(o.Source)) + o.Ending
}

// brokenMention returns a text among the outputs of one run, and another that it would no longer find.
func (g *groupJob) brokenMention(run []*spec.Output) (text, named *spec.Output) {
	isInPlace := func(o *spec.Output) bool { return o.Name == path.Join(path.Dir(o.Source), asLeft(o)) }
	if !slices.ContainsFunc(run, func(o *spec.Output) bool { return !isInPlace(o) }) {
		return nil, nil
	}
	byName := map[string][]*spec.Output{}
	for _, o := range run {
		if name := path.Base(asLeft(o)); strings.Contains(name, ".") { // Any other may be a mere word.
			word := reference.LastWord(name)
			byName[word] = append(byName[word], o)
		}
	}
	for _, text := range run {
		data, err := g.stash.Get(text.Hash)
		if text.Links != nil || err != nil || bytes.IndexByte(data, 0) >= 0 {
			continue
		}
		for word := range bytes.FieldsFuncSeq(data, reference.EndsWord) {
			for _, named := range byName[reference.LastWord(string(word))] {
				was, now := disk.Relative(path.Dir(asLeft(text)), asLeft(named)), disk.Relative(path.Dir(text.Name), named.Name)
				if named != text && was != now && bytes.Contains(data, []byte(path.Base(was))) {
					return text, named
				}
			}
		}
	}
	return nil, nil
}

// unfollowedNames warns of each text that has the name of a file which is no longer found by it, where packrat cannot
// rewrite that. It goes by gists, and so reads no file.
func (g *groupJob) unfollowedNames(outputs []spec.Output) (warnings spec.Problems) {
	if !slices.ContainsFunc(outputs, func(o spec.Output) bool { return o.Name != o.Source }) {
		return nil
	}
	var byWord map[string][][]spec.Output // the outputs of each source
	for i, source := 0, 0; i < len(outputs); i++ {
		text := &outputs[i]
		gist := text.Gist
		if g.group.Run == nil {
			for g.inputs.Files.At(source).Path != text.Source { // Outputs are in the order of their sources.
				source++
			}
			gist = g.inputs.Files.At(source).Gist
		}
		if gist == nil || len(gist.Mentions) == 0 || g.group.Run == nil && i > 0 && outputs[i-1].Source == text.Source {
			continue
		}
		if byWord == nil {
			byWord = bySourcesLastWord(outputs)
		}
		var lost []string
		for _, word := range gist.Mentions {
			if made := byWord[word]; made != nil && !slices.ContainsFunc(made, func(of []spec.Output) bool { return isFoundFrom(text, of) }) {
				lost = append(lost, path.Base(made[0][0].Source))
			}
		}
		if lost != nil && !reference.IsForPeople(text.Source) {
			warnings = append(warnings, spec.Problemf(path.Join(g.Target.ShownRoot, text.Source),
				"it names %s, which this group writes under another name, and packrat cannot rewrite that; "+
					"look the name up in an index, exclude this file, or move what it names to a group that keeps names", firstFew(lost)))
		}
	}
	return warnings
}

func bySourcesLastWord(outputs []spec.Output) map[string][][]spec.Output {
	byWord := map[string][][]spec.Output{}
	for from, to := 0, 1; from < len(outputs); to++ {
		if to == len(outputs) || outputs[to].Source != outputs[from].Source {
			word := reference.LastWord(outputs[from].Source)
			byWord[word], from = append(byWord[word], outputs[from:to]), to
		}
	}
	return byWord
}

// isFoundFrom reports whether one of a source's outputs lies where the source did, as seen from a text.
func isFoundFrom(text *spec.Output, made []spec.Output) bool {
	return slices.ContainsFunc(made, func(o spec.Output) bool {
		return o.Source == text.Source || disk.Relative(path.Dir(text.Source), o.Source) == disk.Relative(path.Dir(text.Name), o.Name)
	})
}
