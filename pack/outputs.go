package pack

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/wire"
	"github.com/packrat-build/packrat/pack/internal/export"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// writer names the pages of a state and makes its manifests.
type writer struct {
	*request
	now *state
}

// written is the files of an atlas.
type written struct {
	outputs   []Output
	views     []View
	manifests [][]Output // by scale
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
	w, o := &writer{r, now}, r.Options
	result := &written{manifests: make([][]Output, len(now.variants))}
	for scale := range now.variants {
		v, first := &now.variants[scale], len(result.views)
		for layer, suffix := range slices.Concat([]string{""}, o.Maps) {
			view := View{Scale: o.Scales[scale], Map: suffix}
			for i, p := range v.layers[layer] {
				view.Pages = append(view.Pages, Output{Name: w.pageName(scale, suffix, i, p.hash), Hash: p.hash, Size: p.bytes})
			}
			result.views = append(result.views, view)
			result.outputs = append(result.outputs, view.Pages...)
		}
		views := result.views[first:]
		var native []byte
		var nativeHash Hash
		if v.unmoved && now.templates == r.old.templates && !o.HashedNames && !r.Repaint {
			result.manifests[scale] = r.old.manifests[scale]
			native, nativeHash = r.Previous.Views[first].Manifest, r.Previous.Views[first].ManifestHash
		} else {
			var files []export.File
			var err error
			files, native, err = w.export(scale, views)
			if err != nil {
				return nil, err
			}
			nativeHash = spec.Sum(native)
			result.manifests[scale] = w.store(files, native, nativeHash)
		}
		for i := range views {
			views[i].Manifest, views[i].ManifestHash = native, nativeHash
		}
	}
	result.outputs = append(result.outputs, slices.Concat(result.manifests...)...)
	return result, checkNames(o, result.outputs)
}

// checkNames refuses two outputs of one name. Letter case is ignored, as it is on Windows and macOS.
func checkNames(o *spec.Options, outputs []Output) error {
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

func (w *writer) pageName(scale int, mapSuffix string, page int, hash spec.Hash) string {
	o := w.Options
	name := o.Basename + scaleSuffix(o.Scales[scale])
	if len(w.now.variants[scale].Pages) > 1 {
		name += "_" + strconv.Itoa(page+1)
	}
	name += mapSuffix
	if o.HashedNames {
		name += "." + hash.String()[:12]
	}
	return name + spec.EncodingNamed(o.Image).Extension
}

// export writes every format of one scale, whose views are the sprites' and then each map's. It
// also returns the native manifest, whether or not that is among the files.
func (w *writer) export(scale int, views []View) (files []export.File, native []byte, err error) {
	o := w.Options
	atlas := &export.Atlas{Options: o, Suffix: scaleSuffix(o.Scales[scale]), Manifest: w.now.manifest(o, scale, views), Grids: w.now.grids(o, scale)}
	var errs spec.Problems
	for _, format := range o.Formats {
		made, err := guard(w.Root, "writing the format "+strconv.Quote(format), func() ([]export.File, error) { return export.Write(format, atlas) })
		files = append(files, made...)
		errs = append(errs, spec.ProblemsOf(w.Root, err)...)
		if format == "packrat" && len(made) == 1 {
			native = made[0].Data
		}
	}
	for i, t := range o.Templates {
		made, err := guard(t.Source, "running it", func() ([]export.File, error) { return export.Template(t, w.Templates[i], atlas) })
		files = append(files, made...)
		errs = append(errs, spec.ProblemsOf(t.Source, err)...)
	}
	if len(errs) > 0 {
		return nil, nil, errs
	}
	if native == nil {
		native = export.Native(atlas.Manifest)
	}
	return files, native, nil
}

// store hands files to the store. The native manifest is large, and is not hashed a second time.
func (w *writer) store(files []export.File, native []byte, nativeHash Hash) []Output {
	outputs := make([]Output, len(files))
	for i, f := range files {
		outputs[i] = Output{Name: f.Name, Hash: nativeHash, Size: int64(len(f.Data))}
		if !bytes.Equal(f.Data, native) {
			outputs[i].Hash = spec.Sum(f.Data)
		}
		w.Store.Put(outputs[i].Hash, f.Data)
	}
	return outputs
}
