package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/foreign/tiled"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// treatment is what a group does to one file.
type treatment struct {
	file      *graph.File
	extension string // of the asset, as an index names it
	key       spec.Key
	// do makes the file's outputs. It is nil for a copy, which has no key and is in no cache.
	do func(context.Context) ([]spec.Output, error)
}

// treat returns the outputs of a treatment, each named by its ending. link is as for take.
func (g *groupJob) treat(ctx context.Context, t *treatment, link func(*graph.Result)) ([]spec.Output, error) {
	s := partStep(t.key, true)
	if g.Target.RunsPrograms() && g.session.Programs == Skip && g.find(ctx, s) == nil {
		return []spec.Output{{Name: t.extension}}, nil
	}
	return g.take(ctx, s, func() ([]spec.Output, error) { return t.do(ctx) }, link)
}

// sizeOf returns the size of a source. One that was deleted or emptied a moment ago has that of its copy.
func (g *groupJob) sizeOf(f *graph.File) int64 {
	if f.Stamp == scan.StandIn {
		for _, o := range g.State.Record.Outputs {
			if o.Hash == f.Hash {
				return o.Size
			}
		}
	}
	return f.Stamp.Size
}

// keep holds an output's bytes until it is published.
func (g *groupJob) keep(ending string, data []byte) spec.Output {
	o := spec.Output{Name: ending, Hash: spec.Sum(data), Size: int64(len(data))}
	g.stash.Put(o.Hash, data)
	return o
}

// treatments returns one for each file. Each starts as a copy, which the group's settings may replace.
func (g *groupJob) treatments() (all []treatment, warnings spec.Problems, err error) {
	all = make([]treatment, g.inputs.Files.Len())
	for i := range all {
		f := g.inputs.Files.At(i)
		all[i] = treatment{file: f, extension: path.Ext(f.Path)}
	}
	switch group := g.group; {
	case group.Run != nil:
		err = g.planRuns(all)
	case group.Pictures != nil:
		g.planPictures(all)
	case group.Extrude > 0:
		warnings, err = g.planExtrusion(all)
	}
	return all, warnings, err
}

func (g *groupJob) read(f *graph.File) ([]byte, error) {
	return g.stash.Source(&pack.File{Path: f.Path, Hash: f.Hash})
}

func (g *groupJob) planRuns(all []treatment) error {
	t, p := g.Target, g.project
	file, err := program.Find(p.Dir, g.group.Run[0])
	if err != nil {
		g.blame(Silent)
		return p.problem(t.Line, "%s runs %s, but %v", t.Label, g.group.Run[0], err)
	}
	// The program counts by its bytes alone, so that machines which keep it elsewhere share results.
	var others []string
	for _, extra := range g.inputs.Extras.All() {
		name := g.inProject(extra.Path)
		if extra.Path == disk.Relative(t.Root, file) {
			name = ""
		}
		others = append(others, name+"\x00"+extra.Hash.String())
	}
	slices.Sort(others)
	shared := spec.Sum([]byte(strings.Join(others, "\x00"))).String()
	for i := range all {
		s := &all[i]
		s.extension = cmp.Or(g.group.Extension, s.extension)
		s.key = stepKey(s.file.Hash.String(), "run", g.group.Run, g.shown(s.file), s.extension, shared)
		s.do = func(ctx context.Context) ([]spec.Output, error) { return g.run(ctx, file, s) }
	}
	return nil
}

// run starts the group's program for one file, with a folder of its own to write in.
func (g *groupJob) run(ctx context.Context, file string, s *treatment) ([]spec.Output, error) {
	t := g.Target
	if g.session.Programs == Refuse {
		return nil, fmt.Errorf("no cache has its result, and --no-run forbids starting %s", g.group.Run[0])
	}
	done, err := g.programs.Await(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	dir, err := os.MkdirTemp("", "packrat-run")
	if err != nil {
		return nil, fmt.Errorf("no folder can be made for its result: %w", disk.Cause(err))
	}
	name := strings.TrimSuffix(path.Base(s.file.Path), path.Ext(s.file.Path)) + s.extension
	call := program.Call{
		Path: file, Words: g.group.Run, Dir: g.project.Dir, Timeout: g.group.Timeout,
		In: disk.Absolute(t.Root, s.file.Path), Out: filepath.Join(dir, name),
	}
	g.ran.Add(1)
	err = g.programs.Run(ctx, call)
	if err == nil || ctx.Err() == nil {
		// What was made from a file that changed meanwhile must not be cached under its old hash.
		err = cmp.Or(g.stream(io.Discard, call.In, s.file.Hash), err)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	return g.collect(call.Out, s.extension)
}

// maxCached is the largest output of a program that is held in memory and cached.
const maxCached = 64 << 20

// collect takes what a program wrote, and sees to its folder's removal.
func (g *groupJob) collect(file, extension string) ([]spec.Output, error) {
	data, _, err := disk.Read(file, maxCached)
	if !errors.As(err, new(*disk.TooLargeError)) {
		_ = os.RemoveAll(filepath.Dir(file))
		return []spec.Output{g.keep(extension, data)}, err
	}
	hash, size, _, err := new(disk.Cursor).Copy(io.Discard, file)
	g.stash.putLarge(hash, file)
	return []spec.Output{{Name: extension, Hash: hash, Size: size}}, err
}

// stillPictures are the kinds of file that `image` and `scales` convert.
var stillPictures = []string{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".qoi"}

func (g *groupJob) planPictures(all []treatment) {
	options := *g.group.Pictures
	for i := range all {
		s := &all[i]
		extension := strings.ToLower(s.extension)
		if !slices.Contains(stillPictures, extension) {
			continue
		}
		s.key = stepKey(s.file.Hash.String(), "picture", options, extension)
		s.do = func(ctx context.Context) ([]spec.Output, error) { return g.convert(ctx, s.file, &options) }
	}
}

// loosePicture is the pack.Store of an atlas that has one source.
type loosePicture struct {
	*stash
	data []byte
}

func (l loosePicture) Source(*pack.File) ([]byte, error) { return l.data, nil }

// convert packs a picture as an atlas of one untrimmed sprite, whose pages are the outputs.
func (g *groupJob) convert(ctx context.Context, f *graph.File, options *spec.Options) ([]spec.Output, error) {
	data, err := g.read(f)
	if err != nil {
		return nil, err
	}
	// The name is a plain one, so that no ending such as .9 or _1 is taken to mean anything.
	source := pack.File{Path: "picture" + path.Ext(f.Path), Hash: f.Hash}
	atlas, err := pack.Build(ctx, pack.Input{Options: options, Files: []pack.File{source}, Store: loosePicture{g.stash, data}})
	if err != nil {
		problems := spec.ProblemsOf("", err)
		for i := range problems {
			problems[i].File = g.shown(f)
		}
		return nil, problems
	}
	if atlas.Frames != 1 {
		return nil, errors.New("it is an animation, and `image` converts only still pictures; exclude it, and put it in an atlas or a group that copies")
	}
	outputs := make([]spec.Output, len(atlas.Outputs))
	for i, o := range atlas.Outputs {
		role := spec.OutputRole{Scale: o.Scale, Encoding: o.Encoding}
		outputs[i] = spec.Output{Name: strings.TrimPrefix(o.Name, options.Basename), Hash: o.Hash, Size: o.Size, OutputRole: role}
	}
	return outputs, nil
}

func (g *groupJob) planExtrusion(all []treatment) (spec.Problems, error) {
	files := g.inputs.Files
	read := func(rel string) ([]byte, error) {
		return g.read(files.Get(rel))
	}
	edits, warnings, errs := tiled.Extrude(files.Paths(), read, g.group.Extrude)
	for _, problems := range []spec.Problems{warnings, errs} {
		for i := range problems {
			problems[i].File = path.Join(g.Target.ShownRoot, problems[i].File)
		}
	}
	for i := range all {
		s := &all[i]
		edit, ok := edits[s.file.Path]
		if !ok {
			continue
		}
		s.key = stepKey(s.file.Hash.String(), "extrude", edit)
		s.do = func(context.Context) ([]spec.Output, error) {
			data, err := g.read(s.file)
			if err == nil {
				data, err = edit.Apply(data)
			}
			if err != nil {
				return nil, err
			}
			return []spec.Output{g.keep(s.extension, data)}, nil
		}
	}
	return warnings, errs.Err()
}
