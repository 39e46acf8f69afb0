package pack

import (
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/export"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// writer names the pages of a state and makes its manifests.
type writer struct {
	*request
	now *state
}

// output is a file for the output folder, and what it is.
type output struct {
	Output
	role spec.OutputRole
}

// written is the files of an atlas.
type written struct {
	outputs   []output
	views     []View
	manifests []manifests // by scale
}

// manifests is the files that describe one scale.
type manifests struct {
	outputs []output
	trail   hashTrail // of the native manifest that games are shown
}

func templatesDigest(templates [][]byte) raster.Digest {
	return sprite.Sum(wire.Encode(func(c *wire.Codec) {
		for _, text := range templates {
			d := sprite.Sum(text)
			c.Fixed(d[:])
		}
	}))
}

// write names the pages and makes the manifests, unless the previous ones still hold.
func write(r *request, now *state) (*written, error) {
	w := &writer{r, now}
	result := &written{manifests: make([]manifests, len(now.variants))}
	for scale := range now.variants {
		views, pages := w.views(scale)
		result.outputs = append(result.outputs, pages...)
		described, err := w.describeViews(scale, views)
		if err != nil {
			return nil, err
		}
		result.views = append(result.views, views...)
		result.manifests[scale] = described
	}
	for _, described := range result.manifests {
		result.outputs = append(result.outputs, described.outputs...)
	}
	return result, checkNames(r.Options, result.outputs)
}

// views returns those of one scale, still without their manifest, and all the outputs of their pages.
func (w *writer) views(scale int) (views []View, outputs []output) {
	o, v := w.Options, &w.now.variants[scale]
	for layer, suffix := range slices.Concat([]string{""}, o.Maps) {
		view := View{Scale: o.Scales[scale], Map: suffix}
		for i := range v.layers[layer] {
			p := &v.layers[layer][i]
			named := func(f *pageFile) Output {
				return Output{Name: w.pageName(scale, layer, i, f.recipe.encoding, f.hash), Hash: f.hash, Size: f.bytes}
			}
			view.Pages = append(view.Pages, named(&p.working))
			for n := range p.outputs {
				role := spec.OutputRole{Scale: view.Scale, Page: i + 1, Map: suffix, Encoding: p.outputs[n].recipe.encoding}
				outputs = append(outputs, output{named(&p.outputs[n]), role})
			}
			if !w.now.deferred {
				view.Outputs = append(view.Outputs, named(p.fallback()))
			}
		}
		views = append(views, view)
	}
	return views, outputs
}

// describeViews gives the views of one scale their manifest, and returns its manifests for the disk.
func (w *writer) describeViews(scale int, views []View) (described manifests, err error) {
	o, deferred := w.Options, w.now.deferred
	var before manifests
	var shown View
	if w.old.settings == w.settings {
		before, shown = w.old.manifests[scale], w.Previous.Views[scale*len(views)]
	}
	unchanged := w.now.variants[scale].unmoved && w.now.templates == w.old.templates && !o.HashedNames && !w.Repaint
	native, nativeHash := shown.Manifest, shown.ManifestHash
	switch {
	case unchanged && deferred:
		described.trail = before.trail
	case unchanged && !w.old.deferred:
		described = before
	default:
		var files []exported
		files, native, err = w.describe(scale)
		if err != nil {
			return described, err
		}
		nativeHash, described.trail = before.trail.hash(strides(native), strides(shown.Manifest))
		described.outputs = w.store(files, native, nativeHash)
	}
	for i := range views {
		views[i].Manifest, views[i].ManifestHash = native, nativeHash
	}
	return described, nil
}

// describe writes the manifests of one scale: those for the disk, and the one that games are shown.
func (w *writer) describe(scale int) (files []exported, native []byte, err error) {
	o := w.Options
	if !w.now.deferred {
		files, native, err = w.export(scale)
		if err != nil {
			return nil, nil, err
		}
	}
	// Games get their manifest before slow files have hashes, and it must not change when they do.
	if native == nil || o.HashedNames && isSlow(o) {
		native = export.Native(w.manifest(scale, isSlow(o)))
	}
	return files, native, nil
}

// manifest returns the native manifest of one scale. With byWorkingFile, a hashed name holds the
// hash of the page's working file in place of its own.
func (w *writer) manifest(scale int, byWorkingFile bool) *spec.Manifest {
	o, v := w.Options, &w.now.variants[scale]
	pages := make([]spec.Page, len(v.Pages))
	for i, size := range v.Pages {
		pages[i] = spec.Page{Width: size.Width, Height: size.Height}
		for layer := range v.layers {
			p, names := &v.layers[layer][i], map[string]string{}
			for n, encoding := range o.Encodings() {
				hash := p.working.hash
				if !byWorkingFile {
					hash = p.outputs[n].hash
				}
				names[encoding] = w.pageName(scale, layer, i, encoding, hash)
			}
			nameLayer(&pages[i], o, layer, names)
		}
	}
	return w.now.manifest(o, scale, pages)
}

// nameLayer enters in page the file names of one of its layers, which are given by encoding.
func nameLayer(page *spec.Page, o *spec.Options, layer int, names map[string]string) {
	listed := len(o.Preferred) > 0
	if layer == 0 {
		page.Image = names[o.Image]
		if listed {
			page.Images = names
		}
		return
	}
	if page.Maps == nil {
		page.Maps = map[string]string{}
	}
	page.Maps[o.Maps[layer-1]] = names[o.Image]
	if listed {
		if page.MapImages == nil {
			page.MapImages = map[string]map[string]string{}
		}
		page.MapImages[o.Maps[layer-1]] = names
	}
}

// keptFiles lists the files of a's pages, and of the last finished ones, that are not outputs.
func keptFiles(a *Atlas) []Output {
	listed := map[spec.Hash]bool{}
	for _, out := range a.Outputs {
		listed[out.Hash] = true
	}
	var kept []Output
	keep := func(out Output) {
		if !listed[out.Hash] {
			listed[out.Hash] = true
			kept = append(kept, out)
		}
	}
	for _, view := range a.Views {
		for _, page := range view.Pages {
			keep(page)
		}
	}
	for _, v := range a.lastFinished {
		for p := range v.allPages() {
			for _, f := range append([]pageFile{p.working}, p.outputs...) {
				keep(Output{Hash: f.hash, Size: f.bytes})
			}
		}
	}
	return kept
}

// checkNames refuses two outputs of one name. Letter case is ignored, as it is on Windows and macOS.
func checkNames(o *spec.Options, outputs []output) error {
	seen := map[string]bool{}
	for _, out := range outputs {
		name := strings.ToLower(out.Name)
		if seen[name] {
			return spec.Problemf("", "the atlas %q has two outputs named %s; change its `filenames`, `maps` or template", o.Name, out.Name)
		}
		seen[name] = true
	}
	return nil
}

func scaleSuffix(scale float64) string {
	if scale == 1 {
		return ""
	}
	return "@" + strconv.FormatFloat(scale, 'f', -1, 64) + "x"
}

func (w *writer) pageName(scale, layer, page int, encoding string, hash spec.Hash) string {
	o := w.Options
	name := o.Basename + scaleSuffix(o.Scales[scale])
	if len(w.now.variants[scale].Pages) > 1 {
		name += "_" + strconv.Itoa(page+1)
	}
	if layer > 0 {
		name += o.Maps[layer-1]
	}
	if o.HashedNames {
		name += hashMark(hash)
	}
	return name + o.Extension(encoding)
}

// hashMark returns what hashed_names puts before the extension of a file.
func hashMark(h spec.Hash) string { return "." + h.String()[:12] }
