// Package naming gives an atlas's frames their keys and gathers them into animations.
package naming

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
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
	names   []string // of each file
	// Animations of several frames get their names first; static frames take what is left.
	origins map[string]int // animation name to a file it comes from
	statics []Frame
	errs    spec.Problems
}

// Make names the frames of files. Messages put root before each path. The error is spec.Problems.
func Make(files []File, o *spec.Options, root string) (*Plan, error) {
	p := &planner{options: o, root: root, files: files, names: make([]string, len(files)), origins: make(map[string]int, len(files))}
	p.Frames = make([]Frame, 0, len(files))
	p.Animations = make([]spec.Animation, 0, len(files))
	var stills []int
	for i, f := range files {
		p.names[i] = Normal(sprite.Name(f.Path))
		if s := f.Source; len(s.Frames) == 1 && s.Frames[0].Label == "" && len(s.Runs) == 0 {
			stills = append(stills, i)
		} else {
			p.addInner(i)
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
	p.addStaticAnimations()
	p.applyRules()
	if len(p.errs) > 0 {
		return nil, p.errs
	}
	return &p.Plan, nil
}

// Normal returns a name as manifests spell it: valid UTF-8, in NFC.
func Normal(name string) string {
	return norm.NFC.String(strings.ToValidUTF8(name, "\uFFFD"))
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
		problem.Message = prefix + what + " twice; rename one of the tags or frames"
	}
	if len(p.errs) < maxClashes && !slices.ContainsFunc(p.errs, func(e spec.Problem) bool {
		return e.File == problem.File && strings.HasPrefix(e.Message, prefix)
	}) {
		p.errs = append(p.errs, problem)
	}
}

const maxClashes = 200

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
	wayOut := `, or set keys = "filename"`
	if p.options.Keys == spec.KeysFilename || len(p.files[file].Source.Frames) > 1 && len(p.files[other].Source.Frames) > 1 {
		wayOut = ""
	}
	p.clash(file, other, fmt.Sprintf("the frame key %q", key), wayOut)
}

// addStaticAnimations gives each static frame its list of one, under the file's whole name
// where the frame's own name is taken.
func (p *planner) addStaticAnimations() {
	keys := make([]string, len(p.statics))
	for i, f := range p.statics {
		name := f.Name
		if _, taken := p.origins[name]; taken {
			if p.files[f.File].Source.Frames[f.Sub].Label != "" {
				continue // a sheet's sequence has taken the name of one of its frames
			}
			name = Normal(p.files[f.File].Path)
		}
		keys[i] = f.Key
		p.addAnimation(spec.Animation{Name: name, Frames: keys[i : i+1 : i+1]}, f.File)
	}
}

func (p *planner) addStatic(f Frame) {
	p.Frames = append(p.Frames, f)
	p.statics = append(p.statics, f)
}
