package build

import (
	"maps"
	"path"
	"slices"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// dependencies returns the files besides its sources that decide what a target makes, by their paths from
// the root. A group has its program, the files among its arguments, and those in `depends`. An atlas has its
// fonts and their texts.
func (j *Job) dependencies() (paths []string) {
	t, p := j.Target, j.project
	var files []string
	if t.RunsPrograms() {
		if file, err := program.Find(p.Dir, t.run[0]); err == nil {
			files = append(files, file)
		}
	}
	for _, file := range t.named {
		if _, err := disk.Stat(file); err == nil {
			files = append(files, file)
		}
	}
	for _, file := range files {
		paths = append(paths, disk.Relative(t.Root, file))
	}
	if t.Depends != nil {
		finder := &scan.Scanner{Matcher: dependsMatcher{t.Depends}, Root: p.Dir, Standing: j.standingForDepends}
		found, fromRoot := finder.Paths(), disk.Rebase(p.Dir, t.Root)
		for i, rel := range found {
			found[i] = fromRoot(rel)
		}
		paths = append(found, paths...)
	}
	if written := j.session.Builder.journal.programFiles(t.ID); len(written) > 0 {
		inProject := disk.Rebase(t.Root, p.Dir)
		paths = slices.DeleteFunc(paths, func(rel string) bool { _, isWritten := written[inProject(rel)]; return isWritten })
	}
	return paths
}

func (j *Job) scanWithDependencies(old *scan.Listing, paths []string) *scan.Listing {
	scanner := j.scanner()
	scanner.Others = j.dependencies()
	return scanner.Update(old, paths)
}

// Extras returns the absolute paths of a target's inputs that no rule takes, with those that are missing
// and may come.
func (b *Builder) Extras(p *Project, t *Target, l *scan.Listing) []string {
	scanner := p.Scanner(t)
	scanner.Others = l.Extras.Paths()
	paths := scanner.ExtraPaths(l)
	for i, rel := range paths {
		paths[i] = disk.Absolute(t.Root, rel)
	}
	return append(paths, slices.DeleteFunc(slices.Clone(t.named), func(file string) bool { return b.IsProgramFile(p, t, file) })...)
}

// dependsMatcher leaves out packrat's own hidden files in an output folder.
type dependsMatcher struct{ *config.Depends }

func (d dependsMatcher) Takes(rel string) bool {
	return d.Depends.Takes(rel) && !publish.IsOwn(path.Base(rel))
}

// standingForDepends takes any file but the outputs of a target that may be built later.
func (j *Job) standingForDepends(l publish.Listing) scan.Standing {
	writer := j.project.byLedger[ledgerKey(l.Dir, l.Basename)]
	if writer != nil && !slices.Contains(j.Target.Upstream, writer) {
		return scan.Outputs
	}
	return scan.Present // a program that lists the folder sees the unused ones too
}

// inProject returns the path from the project's folder of one that is given from the target's root.
func (j *Job) inProject(rel string) string {
	return j.project.Relative(disk.Absolute(j.Target.Root, rel))
}

// idleDepends returns a warning for each glob of `depends` that matches nothing.
func (j *Job) idleDepends() spec.Problems {
	depends := j.Target.Depends
	if depends == nil {
		return nil
	}
	paths, inProject := slices.Clone(j.inputs.Extras.Paths()), disk.Rebase(j.Target.Root, j.project.Dir)
	for i, rel := range paths {
		paths[i] = inProject(rel)
	}
	paths = slices.AppendSeq(paths, maps.Keys(j.session.Builder.journal.programFiles(j.Target.ID)))
	return depends.Unmatched(j.project.configName(), paths)
}

// rescanDependencies returns the listing with the dependencies as they are now, and the paths of
// those that have come, gone or been written since the job's scan.
func (j *Job) rescanDependencies() (now *scan.Listing, changed []string) {
	now = j.scanWithDependencies(j.State.Listing, nil)
	for f := range now.Extras.Since(j.inputs.Extras) {
		changed = append(changed, f.Path)
	}
	// The stamp also shows an edit that was undone.
	for f := range now.Extras.Unshared(j.inputs.Extras) {
		if before := j.inputs.Extras.Get(f.Path); before != nil && before.Hash == f.Hash && !before.Stamp.SameFile(f.Stamp) {
			changed = append(changed, f.Path)
		}
	}
	slices.Sort(changed)
	return now, changed
}
