package build

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
)

// ownName begins the ending of an output that has a name of its own, and not its source's stem. The
// rest is its path from the source's folder.
const ownName = "/"

// name gives an output of a treatment the name that it has in the group.
func (g *groupJob) name(t *treatment, o spec.Output) spec.Output {
	o.Source, o.Ending, o.Step = t.file.Path, o.Name, t.key
	like, extension, ending := o.Source, t.extension, o.Ending
	if rel, isOwn := strings.CutPrefix(ending, ownName); isOwn {
		dir, _ := path.Split(o.Source)
		like, extension, ending = dir+rel, path.Ext(rel), path.Ext(rel)
	}
	stem := g.group.Stem(like)
	if t.picture != nil {
		stem = t.picture.head
	}
	o.Asset = join(like, stem, extension)
	if g.Target.HashesNames {
		// The hash goes after a scale, where engines that read the scale from a name do not mind it.
		extension = path.Ext(ending)
		ending = strings.TrimSuffix(ending, extension) + o.HashMark() + extension
	}
	o.Name = join(like, stem, ending)
	return o
}

// join returns stem+ending. That is mostly the source's own path, which then needs no copy.
func join(source, stem, ending string) string {
	if len(source) == len(stem)+len(ending) && strings.HasPrefix(source, stem) && strings.HasSuffix(source, ending) {
		return source
	}
	return stem + ending
}

// checkNames refuses names that leave the output folder or collide, as they may after a rename or a
// program. A hash does not keep two apart, since games ask for a file without it.
func (g *groupJob) checkNames(r *graph.Result) (errs spec.Problems) {
	if was := g.State.Record; was != nil && was.Version == g.inputs.Version && g.keepsNames(was, r.Outputs) {
		return nil
	}
	source := func(o *spec.Output) string { return path.Join(g.Target.ShownRoot, o.Source) }
	plain := func(o *spec.Output) string {
		if g.Target.HashesNames {
			return o.Unhashed()
		}
		return o.Name
	}
	taken := make(map[string]*spec.Output, len(r.Outputs))
	for i := range r.Outputs {
		o := &r.Outputs[i]
		folded := strings.ToLower(norm.NFC.String(plain(o)))
		if first := taken[folded]; first != nil {
			errs = append(errs, spec.Problemf(source(o), "it would be written as %s, and so would %s; %s", plain(o), source(first), g.wayOutOfClash(o, first)))
		} else if !publish.PlainName(o.Name) {
			errs = append(errs, spec.Problemf(source(o), "it would be written as %q, which is no file within `out` on every system; rename it, or correct the `rename` rules", o.Name))
		}
		taken[folded] = o
	}
	for i := range r.Outputs {
		o := &r.Outputs[i]
		for dir, _ := path.Split(o.Name); dir != ""; dir, _ = path.Split(dir) {
			dir = dir[:len(dir)-1]
			if file := taken[strings.ToLower(norm.NFC.String(dir))]; file != nil && strings.EqualFold(file.Name, dir) {
				errs = append(errs, spec.Problemf(source(o), "it would be written in the folder %s, where %s is written as a file; %s", dir, source(file), g.wayOutOfClash(o, file)))
			}
		}
	}
	return errs
}

// keepsNames reports whether some outputs have the names of a record's, but for their hashes.
func (g *groupJob) keepsNames(was *graph.Record, outputs []spec.Output) bool {
	renamed, isAlike := renamings(was.Outputs, outputs)
	return isAlike && !slices.ContainsFunc(renamed, func(i int) bool {
		return !g.Target.HashesNames || was.Settings != g.inputs.Settings || was.Outputs[i].Unhashed() != outputs[i].Unhashed()
	})
}

func (g *groupJob) wayOutOfClash(a, b *spec.Output) string {
	if strings.HasPrefix(a.Ending, ownName) || strings.HasPrefix(b.Ending, ownName) {
		return "have the program name each file after its source, or delete the one that the game does not need"
	}
	if g.group.PNGByDefault && isFromJPEG(*a) != isFromJPEG(*b) {
		return wayToKeepJPEGs + ", or rename or exclude one of them"
	}
	return "rename or exclude one of them"
}
