package build

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// stillPictures are the kinds of file that `image` and `scales` convert.
var stillPictures = []string{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".qoi"}

// loosePicture is what a group makes of one picture.
type loosePicture struct {
	// Options are the group's, with the picture's own Density and the Scales that no twin serves better.
	// Like pictures share them, so only those of a copy may be changed.
	*spec.Options
	// head and tail are the stem of its outputs, before and after the place of a density's mark.
	head, tail string
}

// scaleOf returns the factor by which one of the picture's outputs is resized. The output's own Scale is its density.
func (p *loosePicture) scaleOf(o *spec.Output) float64 {
	for i, scale := range p.Scales {
		if p.Resolution(i) == o.Scale {
			return scale
		}
	}
	return 1
}

// copy returns the picture with options of its own.
func (p *loosePicture) copy() *loosePicture {
	options := *p.Options
	options.Scales, options.ScaleSuffixes = slices.Clone(p.Scales), slices.Clone(p.ScaleSuffixes)
	return &loosePicture{&options, p.head, p.tail}
}

// newLoosePicture reads a density from the name that renames have left. Without one, it shares the options given.
func (g *groupJob) newLoosePicture(file string, unmarked *spec.Options) *loosePicture {
	p := &loosePicture{Options: unmarked, head: g.group.Stem(file)}
	density, bare := spec.CutDensityMark(p.head)
	if density == 0 {
		return p
	}
	same := 0
	for same < len(bare) && bare[same] == p.head[same] {
		same++
	}
	at := strings.LastIndex(p.head[:same+1], "@")
	p = p.copy()
	p.Density, p.head, p.tail = density, bare[:at], bare[at:]
	return p
}

// unmarkedOptions returns those of a picture whose name gives no density.
func (g *groupJob) unmarkedOptions() *spec.Options {
	options := *g.group.Pictures
	options.Density = cmp.Or(options.Density, 1)
	return &options
}

func (g *groupJob) planPictures(all []treatment) {
	unmarked := g.unmarkedOptions()
	twins := make(map[string][]*treatment, len(all)) // such as logo.png and logo@2x.png, which are one asset
	for i := range all {
		if t := &all[i]; slices.Contains(stillPictures, strings.ToLower(t.extension)) {
			t.picture = g.newLoosePicture(t.file.Path, unmarked)
			stem := t.picture.head + t.picture.tail
			twins[stem] = append(twins[stem], t)
		}
	}
	known := recipes{}
	for _, family := range twins {
		shareScales(family)
		assetExtension := family[0].extension
		for _, t := range family {
			p, r := t.picture, known.of(t.picture, strings.ToLower(t.extension))
			p.Options, t.key = r.options, fileKey(r.key, t.file.Hash, "")
			t.extension = p.tail + assetExtension
			t.do = func(ctx context.Context) ([]spec.Output, error) { return g.convert(ctx, t.file, p, g.stash) }
		}
	}
}

// recipe is what a group does to all the pictures that are alike but for their pixels.
type recipe struct {
	options *spec.Options
	key     spec.Key
}

// recipes holds a few for each likeness, which differ in their scales.
type recipes map[likeness][]recipe

type likeness struct {
	density         float64
	tail, extension string
}

func (known recipes) of(p *loosePicture, extension string) recipe {
	like := likeness{p.Density, p.tail, extension}
	for _, r := range known[like] {
		if slices.Equal(r.options.Scales, p.Scales) {
			return r
		}
	}
	options := p.copy().Options
	options.ScaleSuffixes = make([]string, len(p.Scales))
	for i := range p.Scales {
		options.ScaleSuffixes[i] = spec.DensityMark(p.Resolution(i)) + p.tail
	}
	r := recipe{options, stepKey("picture", options, extension)}
	known[like] = append(known[like], r)
	return r
}

// shareScales leaves each density to the twin that has it as drawn, or else is shrunk least to get it, or
// else is enlarged least. Twins of one density both keep it, and are then refused for their names.
func shareScales(family []*treatment) {
	if len(family) == 1 {
		return
	}
	isBetter := func(scale, other float64) bool {
		if scale <= 1 && other <= 1 {
			return scale > other
		}
		return scale < other
	}
	best := map[float64]float64{} // the scale for each density
	for _, t := range family {
		for i, scale := range t.picture.Scales {
			if other, found := best[t.picture.Resolution(i)]; !found || isBetter(scale, other) {
				best[t.picture.Resolution(i)] = scale
			}
		}
	}
	for _, t := range family {
		var kept []float64
		for i, scale := range t.picture.Scales {
			if best[t.picture.Resolution(i)] == scale {
				kept = append(kept, scale)
			}
		}
		t.picture = t.picture.copy()
		t.picture.Scales = kept
	}
}

func (g *groupJob) convert(ctx context.Context, f *graph.File, p *loosePicture, from pack.Store) ([]spec.Output, error) {
	outputs, err := pack.Loose(ctx, p.Options, pack.File{Path: f.Path, Hash: f.Hash}, from)
	problems := spec.ProblemsOf("", err)
	for i := range problems {
		problems[i].File = g.shown(f)
	}
	return outputs, problems.Err()
}

// gatherAdvice gives a result what the steps of its outputs had to say, each message once.
func (g *groupJob) gatherAdvice(r *graph.Result) {
	var all spec.Advice
	var ofSettings spec.Problems
	for i := range r.Outputs {
		o := &r.Outputs[i]
		if o.Advice == nil {
			continue
		}
		source := path.Join(g.Target.ShownRoot, o.Source)
		for _, warning := range o.Advice.Warnings {
			all.Warnings = append(all.Warnings, spec.Problem{File: source, Message: warning.Message})
		}
		for _, note := range o.Advice.Notes {
			if note.File != "" {
				all.Notes = append(all.Notes, spec.Problem{File: source, Message: note.Message})
			} else if note.File = g.Target.ShownRoot; !slices.Contains(ofSettings, note) {
				ofSettings = append(ofSettings, note)
			}
		}
	}
	r.Warnings = append(r.Warnings, pack.Fold(all.Warnings)...)
	r.Notes = slices.Concat(r.Notes, pack.Fold(all.Notes), ofSettings, g.jpegsAsPNGs(r.Outputs))
}

const wayToKeepJPEGs = "move the JPEGs to a group with `image = \"jpeg\"`"

func isFromJPEG(o spec.Output) bool {
	extension := strings.ToLower(path.Ext(o.Source))
	return extension == ".jpg" || extension == ".jpeg"
}

// jpegsAsPNGs returns one note if the group converts JPEGs without having been asked to.
func (g *groupJob) jpegsAsPNGs(outputs []spec.Output) spec.Problems {
	if !g.group.PNGByDefault || !slices.ContainsFunc(outputs, isFromJPEG) {
		return nil
	}
	return spec.Problems{spec.Problemf(g.Target.ShownRoot,
		"JPEGs are written as PNGs, often several times as large, since `image` is \"png\" by default; %s, or set `image` here", wayToKeepJPEGs)}
}
