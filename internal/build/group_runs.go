package build

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/spec"
)

func (g *groupJob) planRuns(all []treatment) error {
	t, p := g.Target, g.project
	file, err := program.Find(p.Dir, g.group.Run[0])
	if err != nil {
		g.blame(Silent)
		return p.problem(t.Line, "%s runs %s, but %v", t.Label, g.group.Run[0], err)
	}
	// The program counts by its bytes alone, so that machines which keep it elsewhere share results.
	var others []string
	itself, inProject := disk.Relative(t.Root, file), disk.Rebase(t.Root, p.Dir)
	for _, extra := range g.inputs.Extras.All() {
		name := inProject(extra.Path)
		if extra.Path == itself {
			name = ""
		}
		others = append(others, name+"\x00"+extra.Hash.String())
	}
	slices.Sort(others)
	recipe := stepKey("run", g.group.Run, spec.Sum([]byte(strings.Join(others, "\x00"))).String())
	for i := range all {
		s := &all[i]
		s.extension = cmp.Or(g.group.Extension, s.extension)
		s.key = fileKey(recipe, s.file.Hash, g.shown(s.file)+"\x00"+s.extension)
		s.do = func(ctx context.Context) ([]spec.Output, error) { return g.run(ctx, file, s) }
	}
	if g.session.Programs == Skip {
		g.foresee(all)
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
	defer os.RemoveAll(dir)
	name := strings.TrimSuffix(path.Base(s.file.Path), path.Ext(s.file.Path)) + s.extension
	call := program.Call{
		Path: file, Words: g.group.Run, Dir: g.project.Dir, Timeout: g.group.Timeout,
		In: disk.Absolute(t.Root, s.file.Path), Out: filepath.Join(dir, name), Keeps: g.group.Keeps,
	}
	g.ran.Add(1)
	files, err := g.programs.Run(ctx, call)
	if err == nil || ctx.Err() == nil {
		// What was made from a file that changed meanwhile must not be cached under its old hash.
		err = cmp.Or(g.stream(io.Discard, call.In, s.file.Hash), err)
	}
	if err != nil {
		return nil, err
	}
	return g.collect(call.In, call.Out, s.extension, files)
}

// foresee gives each run the outputs that it would likely have: those of the last one.
func (g *groupJob) foresee(all []treatment) {
	last := map[string][]spec.Output{}
	if record := g.State.Record; record != nil {
		for _, o := range record.Outputs {
			last[o.Source] = append(last[o.Source], o)
		}
	}
	for i := range all {
		s := &all[i]
		for _, o := range last[s.file.Path] {
			if strings.HasPrefix(o.Ending, ownName) {
				s.likely = append(s.likely, spec.Output{Name: o.Ending})
			}
		}
		if len(s.likely) == 0 || len(s.likely) < len(last[s.file.Path]) {
			s.likely = slices.Insert(s.likely, 0, spec.Output{Name: s.extension})
		}
	}
}
