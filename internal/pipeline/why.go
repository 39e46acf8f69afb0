package pipeline

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// Explanation is the object that `why --json` prints.
type Explanation struct {
	Path    string        `json:"path,omitempty"` // the file asked about, relative to the project
	Atlases []Verdict     `json:"atlases"`
	Errors  spec.Problems `json:"errors,omitempty"`
}

// Verdict is what one atlas has to do with the thing asked about.
type Verdict struct {
	Name   string      `json:"name"`
	Rules  []string    `json:"rules,omitempty"` // what takes or skips the file
	Taken  bool        `json:"taken"`
	Frames []Placement `json:"frames,omitempty"` // where a build puts it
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

// why explains the atlas called name or, if there is none, the file at an absolute path.
func (p *Pipeline) why(ctx context.Context, name, path string) Explanation {
	p.resolve()
	e := Explanation{Atlases: []Verdict{}, Errors: p.errors}
	if a := p.find(name); a != nil {
		v := Verdict{Name: name, Taken: true}
		p.examine(ctx, a, &v, "")
		e.Atlases = append(e.Atlases, v)
		return e
	}
	e.Path = p.relative(path)
	info, err := os.Lstat(path)
	for _, a := range p.atlases {
		rel, inside := disk.Below(a.Root, path)
		if !inside {
			rel, inside = disk.Below(disk.Real(a.Root), disk.Real(path))
		}
		v := Verdict{Name: a.Name}
		switch out, isOut := disk.Below(a.Out, path); {
		case isOut && a.record != nil && slices.ContainsFunc(a.record.Outputs, func(o graph.Output) bool { return o.Name == out }):
			v.Rules = []string{"it is one of this atlas's outputs"}
			p.examine(ctx, a, &v, "")
		case inside && p.inOut(a, path):
			v.Rules = []string{"skipped: it lies in an output folder"}
		case inside && err == nil && info.IsDir():
			v.Taken = a.Enters(rel)
			v.Rules = []string{map[bool]string{true: "this folder is searched for sprites", false: "skipped: this folder is hidden or excluded"}[v.Taken]}
			p.examine(ctx, a, &v, "")
		case inside:
			if v.Rules, v.Taken = a.Explain(rel), a.Takes(rel); err != nil {
				v.Rules = append(v.Rules, "no file is at this path")
			} else if v.Taken {
				p.examine(ctx, a, &v, rel)
			}
		default:
			if _, found := scan.Find(a.listing.Extras, disk.Relative(a.Root, path)); !found {
				continue
			}
			v.Rules, v.Taken = []string{"it is read as a template, or as the texture of a sheet"}, true
			p.examine(ctx, a, &v, "")
		}
		e.Atlases = append(e.Atlases, v)
	}
	if len(e.Atlases) == 0 && err != nil {
		e.Errors = append(slices.Clip(e.Errors), spec.Problem{Message: fmt.Sprintf("%q is neither an atlas nor a file; `packrat build --check` lists the atlases", name)})
	}
	return e
}

// examine checks an atlas, and finds the frames of the file at rel if that is not empty.
func (p *Pipeline) examine(ctx context.Context, a *atlas, v *Verdict, rel string) {
	if a.record != nil {
		v.LastBuild = a.record.Reasons
	}
	view := *a
	view.touched = []string{""}
	// A daemon is asked about what is on disk now, which is its live layout.
	u, _ := p.attempt(ctx, &view, mode{Request: Request{Check: true}, live: p.Daemon, full: rel != ""})
	v.Status, v.Reasons, v.Errors = u.report.Status, u.report.Reasons, u.report.Errors
	packed := u.a.packed
	if rel == "" || packed == nil || len(v.Errors) > 0 {
		return
	}
	for _, s := range packed.Sprites() {
		if slices.Contains(s.Files, rel) {
			v.Frames = append(v.Frames, Placement{s.Frame, p.relative(a.Out) + "/" + s.Pages[0].Name})
		}
	}
	if _, listed := scan.Find(u.a.listing.Files, rel); !listed {
		v.Taken, v.Rules = false, append(v.Rules, "but it is skipped: a ledger (.NAME.packrat) beside it says that packrat wrote it, or it is no plain file")
	} else if len(v.Frames) == 0 {
		v.Taken, v.Rules = false, append(v.Rules, "but it gives no frame: an Aseprite file beside it wins, or it is another tool's atlas")
	}
}
