package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/scan"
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
	Name    string      `json:"name"`
	Kind    string      `json:"kind,omitempty"`    // as in a report
	Outputs []string    `json:"outputs,omitempty"` // what a group makes of the file, relative to the project
	Rules   []string    `json:"rules,omitempty"`   // what takes or skips the file
	Taken   bool        `json:"taken"`
	Frames  []Placement `json:"frames,omitempty"` // where a build puts it
	// Status and Reasons are what `build --check` says.
	Status    string        `json:"status,omitempty"`
	Reasons   []string      `json:"reasons,omitempty"`
	LastBuild []string      `json:"lastBuild,omitempty"` // the reasons recorded then
	Errors    spec.Problems `json:"errors,omitempty"`
}

// Placement is a frame and the file of its page.
type Placement struct {
	spec.Frame
	Image string `json:"image"` // relative to the project
}

// why explains the target of a name or, if there is none, the file at a path.
func (r *Runner) why(ctx context.Context, q Question) Explanation {
	if r.Session.Builder.Resident {
		r.Session.Goal = build.Live // a daemon is asked about what is on disk now
	}
	e := Explanation{Atlases: []Verdict{}, Errors: r.Project.Errors}
	named, _ := r.choose([]string{q.Name})
	for _, t := range named {
		v := Verdict{Name: t.Name, Kind: t.Kind(), Taken: true}
		r.addStatus(ctx, t, &v, r.Session.Check)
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
	v.Name, v.Kind = t.Name, t.Kind()
	state := r.Session.Builder.State(t.ID)
	rel, inside := disk.Below(t.Root, file)
	if !inside {
		rel, inside = disk.Below(t.RealRoot, disk.Real(file))
	}
	name, inOut := disk.Below(t.Out, file)
	isOutput := inOut && state.Record != nil && slices.ContainsFunc(state.Record.Outputs, func(o graph.Output) bool { return o.Name == name })
	_, isExtra := scan.Find(paged.Of(state.Listing.Extras), disk.Relative(t.Root, file))
	info, err := os.Lstat(file)
	switch {
	case isOutput:
		v.Rules = []string{fmt.Sprintf("it is one of this %s's outputs", spec.KindWord(t.Kind()))}
	case t.Index != nil:
		return v, false
	case isExtra:
		v.Rules, v.Taken = []string{"it is an input, so a change to it causes a rebuild: it is a template, a sheet's picture, a program or a file that one reads"}, true
	case !inside:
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
			r.place(r.addStatus(ctx, t, &v, r.Session.Examine), rel, &v)
		}
		return v, true
	}
	r.addStatus(ctx, t, &v, r.Session.Check)
	return v, true
}

// addStatus fills in whether a target is up to date. It returns nil unless the target can be built.
func (r *Runner) addStatus(ctx context.Context, t *build.Target, v *Verdict, look step) *build.Result {
	if record := r.Session.Builder.State(t.ID).Record; record != nil {
		v.LastBuild = record.Reasons
	}
	result := r.each(ctx, []*build.Target{t}, look)[t.ID]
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
	t, packed := result.Target, result.State.Packed
	if _, listed := scan.Find(result.State.Listing.Files, rel); !listed {
		v.Taken, v.Rules = false, []string{whyUnlisted(disk.Absolute(t.Root, rel))}
		return
	}
	if t.Group != nil {
		for i, origin := range result.State.Record.Origins {
			if origin.Source == rel {
				v.Outputs = append(v.Outputs, r.Project.Relative(t.Out)+"/"+result.State.Record.Outputs[i].Name)
			}
		}
		return
	}
	var parts []string
	for _, s := range packed.Sprites() {
		if !slices.Contains(s.Files, rel) {
			continue
		}
		v.Frames = append(v.Frames, Placement{s.Frame, r.Project.Relative(t.Out) + "/" + s.Pages[0].Name})
		if s.Part != "" && s.Files[0] == rel && !slices.Contains(parts, s.Part) {
			parts = append(parts, s.Part)
			v.Rules = append(v.Rules, t.Atlas.ExplainPart(rel, s.Part)...)
		}
	}
	if len(v.Frames) == 0 {
		v.Taken, v.Rules = false, []string{"skipped: " + cmp.Or(packed.Skipped[rel], "it gives no frame")}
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
	return "skipped: it is an output of packrat, according to the hidden .packrat file beside it"
}
