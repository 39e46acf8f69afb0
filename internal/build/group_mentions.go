package build

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/packrat-build/packrat/internal/base/disk"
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
			byName[lastWord(name)] = append(byName[lastWord(name)], o)
		}
	}
	for _, text := range run {
		data, err := g.stash.Get(text.Hash)
		if text.Links != nil || err != nil || bytes.IndexByte(data, 0) >= 0 {
			continue
		}
		for word := range bytes.FieldsFuncSeq(data, endsWord) {
			for _, named := range byName[string(word)] {
				was, now := disk.Relative(path.Dir(asLeft(text)), asLeft(named)), disk.Relative(path.Dir(text.Name), named.Name)
				if named != text && was != now && bytes.Contains(data, []byte(path.Base(was))) {
					return text, named
				}
			}
		}
	}
	return nil, nil
}

func endsWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
}

// lastWord returns the end of a file's name that a search by words can find, such as "1.ogg" of "hit 1.ogg".
func lastWord(name string) string {
	words := strings.FieldsFunc(name, endsWord)
	return words[len(words)-1]
}
