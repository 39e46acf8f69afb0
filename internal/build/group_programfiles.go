package build

import (
	"maps"
	"path"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/spec"
)

// programFiles are the files that look like a program's dependencies, but that it writes itself,
// such as a report. Each has the stamp that the last run left, by its path in the project. No
// system says who wrote a file, so one counts as such when it has changed in every round of a build,
// and only until it changes between two builds.
type programFiles map[string]spec.Stamp

// IsProgramFile reports whether a target's program writes the file at an absolute path.
func (b *Builder) IsProgramFile(p *Project, t *Target, file string) bool {
	_, written := b.journal.programFiles(t.ID)[p.Relative(file)]
	return written
}

// mayBeWritten reports whether nothing says that a dependency is only read.
func (j *Job) mayBeWritten(rel string) bool {
	depends, file := j.Target.Depends, disk.Absolute(j.Target.Root, rel)
	itself, _ := program.Find(j.project.Dir, j.Target.run[0])
	return file != itself && !program.IsScript(rel) && (depends == nil || !depends.Names(j.inProject(rel)))
}

// noteProgramFiles takes the stamps of the known ones afresh, and adds some by their paths from the root.
func (j *Job) noteProgramFiles(added []string) {
	journal := j.session.Builder.journal
	names := slices.Collect(maps.Keys(journal.programFiles(j.Target.ID)))
	for _, rel := range added {
		names = append(names, j.inProject(rel))
	}
	files := programFiles{}
	for _, name := range names {
		files[name], _ = disk.Stat(disk.Absolute(j.project.Dir, name))
	}
	journal.setProgramFiles(j.Target.ID, files)
}

// reviewProgramFiles makes dependencies again of those that somebody else has written since.
func (j *Job) reviewProgramFiles() {
	journal := j.session.Builder.journal
	files := maps.Clone(journal.programFiles(j.Target.ID))
	if !j.Target.RunsPrograms() {
		clear(files)
	}
	maps.DeleteFunc(files, func(name string, left spec.Stamp) bool {
		file := disk.Absolute(j.project.Dir, name)
		now, err := disk.Stat(file)
		isChanged := err == nil && !left.SameFile(now) && !j.othersMayWrite(file)
		return isChanged || !j.mayBeWritten(disk.Relative(j.Target.Root, file))
	})
	journal.setProgramFiles(j.Target.ID, files)
}

// othersMayWrite keeps two groups that share a report from starting each other for ever.
func (j *Job) othersMayWrite(file string) bool {
	return slices.ContainsFunc(j.project.Targets, func(t *Target) bool {
		return t != j.Target && j.session.Builder.IsProgramFile(j.project, t, file)
	})
}

// programFileNotes says which files are not followed for that reason.
func (j *Job) programFileNotes() (notes spec.Problems) {
	for _, name := range slices.Sorted(maps.Keys(j.session.Builder.journal.programFiles(j.Target.ID))) {
		notes = append(notes, spec.Problemf(name, "%s seems to write it, so it is no dependency; if the program only reads it, name it in `depends`", path.Base(j.Target.run[0])))
	}
	return notes
}
