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

// plan returns a step for each file. Each starts as a copy, which the group's treatment may replace.
func (g *groupJob) plan() (steps []step, warnings spec.Problems, err error) {
	steps = make([]step, g.inputs.Files.Len())
	for i := range steps {
		f := g.inputs.Files.At(i)
		steps[i] = step{file: f, extension: path.Ext(f.Path)}
	}
	switch group := g.Target.Group; {
	case group.Run != nil:
		err = g.planRuns(steps)
	case group.Pictures != nil:
		g.planPictures(steps)
	case group.Extrude > 0:
		warnings, err = g.planExtrusion(steps)
	}
	return steps, warnings, err
}

func (g *groupJob) read(f *graph.File) ([]byte, error) {
	return g.stash.Source(&pack.File{Path: f.Path, Hash: f.Hash})
}

func (g *groupJob) planRuns(steps []step) error {
	t, p := g.Target, g.project
	file, err := program.Find(p.Dir, t.Group.Run[0])
	if err != nil {
		g.Transient = true
		return p.problem(t.Line, "%s runs %s, but %v", t.Label, t.Group.Run[0], err)
	}
	// The program counts by its bytes alone, so that machines which keep it elsewhere share results.
	var others []string
	for _, extra := range g.inputs.Extras {
		name := g.inProject(extra.Path)
		if extra.Path == disk.Relative(t.Root, file) {
			name = ""
		}
		others = append(others, name+"\x00"+extra.Hash.String())
	}
	slices.Sort(others)
	shared := spec.Sum([]byte(strings.Join(others, "\x00"))).String()
	for i := range steps {
		s := &steps[i]
		s.extension = cmp.Or(t.Group.Extension, s.extension)
		s.key = stepKey(s.file, "run", t.Group.Run, g.shown(s.file), s.extension, shared)
		s.do = func(ctx context.Context) ([]piece, error) { return g.run(ctx, file, s) }
	}
	return nil
}

// run starts the group's program for one file, with a folder of its own to write in.
func (g *groupJob) run(ctx context.Context, file string, s *step) ([]piece, error) {
	t := g.Target
	if g.session.Programs == Refuse {
		return nil, fmt.Errorf("no cache has its result, and --no-run forbids starting %s", t.Group.Run[0])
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
		Path: file, Words: t.Group.Run, Dir: g.project.Dir, Timeout: t.Group.Timeout,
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
func (g *groupJob) collect(file, extension string) ([]piece, error) {
	data, _, err := disk.Read(file, maxCached)
	if !errors.As(err, new(*disk.TooLargeError)) {
		_ = os.RemoveAll(filepath.Dir(file))
		return []piece{g.keep(extension, data)}, err
	}
	hash, size, _, err := new(disk.Cursor).Copy(io.Discard, file)
	g.mu.Lock()
	defer g.mu.Unlock()
	if twin, ok := g.large[hash]; ok {
		_ = os.RemoveAll(filepath.Dir(twin))
	}
	g.large[hash] = file
	return []piece{{Output: graph.Output{Name: extension, Hash: hash, Size: size}}}, err
}

// stillPictures are the kinds of file that `image` and `scales` convert.
var stillPictures = []string{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".qoi"}

func (g *groupJob) planPictures(steps []step) {
	options := *g.Target.Group.Pictures
	for i := range steps {
		s := &steps[i]
		extension := strings.ToLower(s.extension)
		if !slices.Contains(stillPictures, extension) {
			continue
		}
		s.key = stepKey(s.file, "picture", options, extension)
		s.do = func(ctx context.Context) ([]piece, error) { return g.convert(ctx, s.file, &options) }
	}
}

// loosePicture is the pack.Store of an atlas that has one source.
type loosePicture struct {
	*stash
	data []byte
}

func (l loosePicture) Source(*pack.File) ([]byte, error) { return l.data, nil }

// convert packs a picture as an atlas of one untrimmed sprite, whose pages are the outputs.
func (g *groupJob) convert(ctx context.Context, f *graph.File, options *spec.Options) ([]piece, error) {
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
	pieces := make([]piece, len(atlas.Outputs))
	for i, o := range atlas.Outputs {
		o.Name = strings.TrimPrefix(o.Name, options.Basename)
		role := spec.OutputRole{Scale: atlas.Roles[i].Scale, Encoding: atlas.Roles[i].Encoding}
		pieces[i] = piece{graph.Output(o), graph.Origin{OutputRole: role}}
	}
	return pieces, nil
}

func (g *groupJob) planExtrusion(steps []step) (spec.Problems, error) {
	files := g.inputs.Files
	read := func(rel string) ([]byte, error) {
		at, _ := scan.Find(files, rel)
		return g.read(files.At(at))
	}
	edits, warnings, errs := tiled.Extrude(PathsOf(files.Slice()), read, g.Target.Group.Extrude)
	for _, problems := range []spec.Problems{warnings, errs} {
		for i := range problems {
			problems[i].File = path.Join(g.Target.ShownRoot, problems[i].File)
		}
	}
	for i := range steps {
		s := &steps[i]
		edit, ok := edits[s.file.Path]
		if !ok {
			continue
		}
		s.key = stepKey(s.file, "extrude", edit)
		s.do = func(context.Context) ([]piece, error) {
			data, err := g.read(s.file)
			if err == nil {
				data, err = edit.Apply(data)
			}
			if err != nil {
				return nil, err
			}
			return []piece{g.keep(s.extension, data)}, nil
		}
	}
	return warnings, errs.Err()
}
