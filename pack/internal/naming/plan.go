// Package naming gives an atlas's frames their keys and gathers them into animations.
package naming

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// File is a source and its path below the root.
type File struct {
	Path   string
	Source *sprite.Source
}

// Frame is a named frame: number Sub of the source at position File.
type Frame struct {
	Key, Name string
	Index     int
	File, Sub int
}

// Plan is the frames and animations of an atlas, in the order every format lists them.
type Plan struct {
	Frames     []Frame
	Animations []spec.Animation
	Position   map[string]int // frame key to its place in Frames
	Unmatched  []int          // the animation rules that matched nothing
	Warnings   spec.Problems
}

type planner struct {
	Plan
	options *spec.Options
	root    string
	files   []File
	entries []entry
	inner   map[string]*entry // those that are not stills, by name
	// Animations of several frames get their names first; static frames take what is left.
	origins map[string]int // animation name to a file it comes from
	statics []static
	errs    spec.Problems
}

// static is a frame that is in no animation but its own.
type static struct {
	key, name string
	file      int
	entry     *entry // nil for a labelled frame of a sheet
}

// Make names the frames of files. Messages put root before each path. The error is spec.Problems.
func Make(files []File, o *spec.Options, root string) (*Plan, error) {
	p := &planner{options: o, root: root, files: files, inner: map[string]*entry{}, origins: make(map[string]int, len(files))}
	p.findEntries()
	p.Frames = make([]Frame, 0, len(p.entries))
	p.Animations = make([]spec.Animation, 0, len(p.entries))
	p.statics = make([]static, 0, len(p.entries))
	stills := make([]int, 0, len(p.entries))
	for i := range p.entries {
		e := &p.entries[i]
		if e.still() {
			stills = append(stills, i)
		} else {
			p.inner[e.name] = e
			p.addInner(e)
		}
	}
	p.addStills(stills)
	if len(p.Frames) > spec.MaxAtlasFrames {
		return nil, TooManyFrames(root)
	}
	slices.SortFunc(p.Frames, func(a, b Frame) int {
		if c := strings.Compare(a.Name, b.Name); c != 0 {
			return c
		}
		return cmp.Or(a.Index-b.Index, strings.Compare(a.Key, b.Key), a.File-b.File)
	})
	p.checkKeys()
	p.addSheetRuns()
	p.addStaticAnimations()
	p.addTagsOfStills()
	p.applyRules()
	if len(p.errs) > 0 {
		return nil, p.errs
	}
	if o.NeedsTimelines() {
		p.addTimelines()
	}
	return &p.Plan, nil
}

// TooManyFrames is the error for an atlas past spec.MaxAtlasFrames.
func TooManyFrames(root string) error {
	return spec.Problemf(root, "more than %d frames, the limit for one atlas; split it, for instance with `each`", spec.MaxAtlasFrames)
}

func (p *planner) path(file int) string { return path.Join(p.root, p.files[file].Path) }

func indexedKey(name string, index int) string {
	digits := strconv.Itoa(index)
	return name + "_0000"[:max(1, 5-len(digits))] + digits
}

// taken reports whether an animation has a name.
func (p *planner) taken(name string) bool {
	_, found := p.origins[name]
	return found
}

// fail reports a problem, unless there are already too many to read.
func (p *planner) fail(problem spec.Problem) {
	if len(p.errs) < maxProblems {
		p.errs = append(p.errs, problem)
	}
}

// addAnimation lists a, which comes from file.
func (p *planner) addAnimation(a spec.Animation, file int) {
	if other, taken := p.origins[a.Name]; taken {
		p.clash(file, other, fmt.Sprintf("the animation %q", a.Name), "")
		return
	}
	p.origins[a.Name] = file
	p.Animations = append(p.Animations, a)
}

// clash reports two files that give one name. A pair is reported once, however many names it shares.
func (p *planner) clash(file, other int, what, wayOut string) {
	file, other = max(file, other), min(file, other)
	prefix := "it and " + p.path(other) + " both give "
	problem := spec.Problemf(p.path(file), "%s%s; rename or exclude one of them%s", prefix, what, wayOut)
	if file == other {
		prefix = "it gives "
		problem.Message = prefix + what + " twice; rename one of its tags, frames, layers or slices"
		if wayOut == templateWayOut {
			problem.Message = prefix + what + " twice" + wayOut
		}
	}
	if len(p.errs) < maxProblems && !slices.ContainsFunc(p.errs, func(e spec.Problem) bool {
		return e.File == problem.File && strings.HasPrefix(e.Message, prefix)
	}) {
		p.errs = append(p.errs, problem)
	}
}

const (
	maxProblems    = 200
	templateWayOut = "; with {name} and {frame}, frame_names gives each frame a key of its own"
)

func (p *planner) checkKeys() {
	p.Position = make(map[string]int, len(p.Frames))
	for i, f := range p.Frames {
		if first, taken := p.Position[f.Key]; taken {
			p.keyClash(f.File, p.Frames[first].File, f.Key)
			continue
		}
		p.Position[f.Key] = i
	}
}

func (p *planner) keyClash(file, other int, key string) {
	a, b := &p.files[file], &p.files[other]
	wayOut := `, or set keys = "filename"`
	renames := p.options.Flatten || len(p.options.Renames) > 0
	switch {
	case p.options.FrameNames != "" && len(a.Source.Frames) > 1 && len(b.Source.Frames) > 1:
		wayOut = templateWayOut
	case renames && spritename.Stem(a.Path) != spritename.Stem(b.Path):
		wayOut = ", or keep them apart with a rename rule; `packrat why FILE` shows how each got its name"
	case p.options.Keys == spec.KeysFilename || len(a.Source.Frames) > 1 && len(b.Source.Frames) > 1:
		wayOut = ""
	}
	p.clash(file, other, fmt.Sprintf("the frame key %q", key), wayOut)
}

// addStaticAnimations gives each static frame its list of one, under a name with the file's
// extension where the frame's own name is taken.
func (p *planner) addStaticAnimations() {
	keys := make([]string, len(p.statics))
	for i, s := range p.statics {
		name := s.name
		if p.taken(name) {
			if s.entry == nil {
				continue // a sheet's sequence has taken the name of one of its frames
			}
			name = p.spareName(s.entry)
		}
		keys[i] = s.key
		p.addAnimation(spec.Animation{Name: name, Frames: keys[i : i+1 : i+1]}, s.file)
	}
}

func (p *planner) addStatic(f Frame, e *entry) {
	p.Frames = append(p.Frames, f)
	p.statics = append(p.statics, static{f.Key, f.Name, f.File, e})
}
