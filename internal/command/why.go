package command

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// Question names a target, or else a file by its path relative to the project.
type Question struct{ Name, Path string }

// Explanation is the object that `why --json` prints.
type Explanation struct {
	Path    string        `json:"path,omitempty"` // the file asked about, relative to the project
	Atlases []Verdict     `json:"atlases"`
	Errors  spec.Problems `json:"errors,omitempty"`
}

// Verdict is what one target has to do with the thing asked about.
type Verdict struct {
	Name    string            `json:"name"`
	Kind    string            `json:"kind,omitempty"`    // as in a report
	Outputs []string          `json:"outputs,omitempty"` // what a group makes of the file, relative to the project
	Rules   []string          `json:"rules,omitempty"`   // what takes or skips the file
	Taken   bool              `json:"taken"`
	Frames  []build.Placement `json:"frames,omitempty"` // where a build puts it
	// Status and Reasons are what `build --check` says.
	Status    string        `json:"status,omitempty"`
	Reasons   []string      `json:"reasons,omitempty"`
	LastBuild []string      `json:"lastBuild,omitempty"` // the reasons recorded then
	Errors    spec.Problems `json:"errors,omitempty"`
}

// why explains the target of a name or, if there is none, the file at a path.
func (r *Runner) why(ctx context.Context, q Question) Explanation {
	e := Explanation{Atlases: []Verdict{}, Errors: r.Project.Errors}
	named, _ := r.choose([]string{q.Name})
	for _, t := range named {
		v := Verdict{Name: t.Name, Kind: t.Kind.Name, Taken: true}
		r.addStatus(ctx, t, &v, check)
		e.Atlases = append(e.Atlases, v)
	}
	if len(named) > 0 {
		return e
	}
	file := disk.Absolute(r.Project.Dir, q.Path)
	e.Path = r.Project.Relative(file)
	for _, t := range r.Project.Targets {
		if v, concerned := r.judge(ctx, t, file); concerned {
			e.Atlases = append(e.Atlases, v)
		}
	}
	if _, err := os.Lstat(file); err != nil && len(e.Atlases) == 0 {
		message := fmt.Sprintf("%q is neither an atlas nor a file; `packrat build --check` lists the atlases", q.Name)
		e.Errors = append(slices.Clip(e.Errors), spec.Problem{Message: message})
	}
	return e
}

// judge says what a target has to do with the file at an absolute path, if anything.
func (r *Runner) judge(ctx context.Context, t *build.Target, file string) (v Verdict, concerned bool) {
	v.Name, v.Kind = t.Name, t.Kind.Name
	state := r.Session.Builder.State(t.ID)
	rel, inside := disk.Below(t.Root, file)
	if !inside {
		rel, inside = disk.Below(t.RealRoot, disk.Real(file))
	}
	name, inOut := disk.Below(t.Out, file)
	isOutput := inOut && state.Record != nil && slices.ContainsFunc(state.Record.Outputs, func(o spec.Output) bool { return o.Name == name })
	isExtra := state.Listing.Extras.Get(disk.Relative(t.Root, file)) != nil
	info, err := os.Lstat(file)
	switch {
	case isOutput:
		v.Rules = []string{fmt.Sprintf("it is one of this %s's outputs", spec.KindWord(t.Kind.Name))}
	case !t.HasRoot():
		return v, false
	case isExtra:
		v.Rules, v.Taken = []string{"it is an input, so a change to it causes a rebuild: it is a template, a sheet's picture, a font or its text, a program or a file that one reads"}, true
	case !inside || t.Only != nil && !slices.Contains(t.Only, rel):
		return v, false
	case t.InOut(rel):
		v.Rules = []string{"skipped: it lies in an output folder"}
		return v, true
	case err == nil && info.IsDir() && t.Enters(rel):
		v.Rules, v.Taken = []string{"packrat looks for source files in this folder"}, true
	case err == nil && info.IsDir():
		v.Rules = []string{"skipped: this folder is hidden or excluded"}
	default:
		v.Rules, v.Taken = t.Explain(rel), t.Takes(rel)
		if err != nil {
			v.Rules = append(v.Rules, "no file is at this path")
		} else if v.Taken {
			r.place(r.addStatus(ctx, t, &v, examine), rel, &v)
		}
		return v, true
	}
	r.addStatus(ctx, t, &v, check)
	return v, true
}

// addStatus fills in whether a target is up to date. It returns nil unless the target can be built.
func (r *Runner) addStatus(ctx context.Context, t *build.Target, v *Verdict, look ending) *build.Result {
	if record := r.Session.Builder.State(t.ID).Record; record != nil {
		v.LastBuild = record.Reasons
	}
	result := r.each(ctx, []*build.Target{t}, r.patiently(look))[t.ID]
	if result == nil {
		return nil
	}
	v.Status, v.Reasons, v.Errors = result.Report.Status, result.Report.Reasons, result.Report.Errors
	if len(v.Errors) > 0 {
		return nil
	}
	return result
}

// place finds what becomes of the source at rel.
func (r *Runner) place(result *build.Result, rel string, v *Verdict) {
	if result == nil {
		return
	}
	if result.State.Listing.Files.Get(rel) == nil {
		v.Taken, v.Rules = false, []string{whyUnlisted(disk.Absolute(result.Target.Root, rel))}
		return
	}
	use := result.UseOf(rel)
	v.Outputs, v.Frames, v.Rules = use.Outputs, use.Frames, append(v.Rules, use.Rules...)
	if use.Skipped != "" {
		v.Taken, v.Rules = false, []string{"skipped: " + use.Skipped}
	}
}

// whyUnlisted explains why a scan leaves out a file whose name a target takes.
func whyUnlisted(file string) string {
	if _, err := disk.Stat(file); err != nil {
		return "skipped: it is not a plain file, or is a link that leads to none"
	}
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return "skipped: it is a link to an output of packrat, to a hidden file or to a backup"
	}
	return "skipped: it is an output of packrat, according to a hidden .packrat file beside or above it, or an export in the place of one"
}
